// Command serve runs the Go servers that run.sh loads. It prints two URLs: the Go SDK's static
// handler and package publish, each with the same card on a bare net/http server.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"github.com/agentcard/agentcard/publish"
)

func main() {
	data, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	var card a2a.AgentCard
	if err := json.Unmarshal(data, &card); err != nil {
		log.Fatal(err)
	}
	ours, err := publish.New(data, publish.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, handler := range []http.Handler{a2asrv.NewStaticAgentCardHandler(&card), ours} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			log.Fatal(err)
		}
		mux := http.NewServeMux()
		mux.Handle(a2asrv.WellKnownAgentCardPath, handler)
		fmt.Println("http://" + listener.Addr().String())
		go func() { log.Fatal(http.Serve(listener, mux)) }()
	}
	select {}
}
