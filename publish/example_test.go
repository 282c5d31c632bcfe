package publish_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/agentcard/agentcard/publish"
)

var cardJSON = []byte(`{"name": "Tides", "url": "https://tides.example.com/a2a", "version": "1.0.0", "skills": []}`)

func Example() {
	mux := http.NewServeMux() // the agent's own

	handler, err := publish.New(cardJSON, publish.Options{})
	if err != nil {
		log.Fatal(err)
	}
	mux.Handle("/.well-known/", handler)

	response := httptest.NewRecorder()
	mux.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/.well-known/agent-card.json", nil))
	fmt.Println(response.Code, response.Header().Get("Content-Type"), response.Header().Get("Cache-Control"))
	// Output: 200 application/json public, max-age=300
}

func ExampleGroup() {
	options := publish.Options{PublicURL: "https://agents.example.com"}
	tides, err := publish.New(cardJSON, options)
	if err != nil {
		log.Fatal(err)
	}
	group, err := publish.Group(map[string]*publish.Handler{"tides": tides}, options)
	if err != nil {
		log.Fatal(err)
	}
	for _, file := range group.Files() {
		fmt.Println(file.Path)
	}
	// Output:
	// /.well-known/ai-catalog.json
	// /.well-known/ard.json
	// /tides/.well-known/agent-card.json
	// /tides/.well-known/agent.json
}
