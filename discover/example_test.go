package discover_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"net/netip"

	"github.com/agentcard/agentcard/discover"
)

func Example() {
	mux := http.NewServeMux()
	mux.HandleFunc("/.well-known/agent.json", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"name": "Tides", "skills": []}`)
	})
	agent := httptest.NewServer(mux)
	defer agent.Close()

	// Loopback is not public, so it has to be opened.
	client, err := discover.New(discover.Options{AllowNets: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}})
	if err != nil {
		log.Fatal(err)
	}
	found, err := client.Discover(context.Background(), agent.URL, discover.Validators{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(found.Card.Name, found.Attempts[0].Status(), found.Attempts[1].Status())
	// Output: Tides 404 200
}

func ExampleAllowed() {
	ip := netip.MustParseAddr("10.1.2.3")
	fmt.Println(discover.Allowed(ip), discover.Allowed(ip, netip.MustParsePrefix("10.1.0.0/16")))
	// Output: false true
}
