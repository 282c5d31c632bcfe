package card_test

import (
	"fmt"
	"log"

	"github.com/agentcard/agentcard/card"
)

const legacyCard = `{
  "name": "Tides", "description": "Predicts tides for Atlantic ports.", "version": "1.0.0",
  "url": "https://tides.dev/a2a", "protocolVersion": "0.3.0", "capabilities": {},
  "defaultInputModes": ["text/plain"], "defaultOutputModes": ["text/plain"], "skills": []
}`

func ExampleCard_Clients() {
	c, err := card.Parse([]byte(legacyCard))
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range c.Clients() {
		if p.Verdict != card.OK {
			fmt.Printf("%s: %s\n", p.Client, p.Reason)
		}
	}
	// Output:
	// go-1.0: it finds endpoints only in supportedInterfaces
	// go-0.3: it needs preferredTransport
	// js-1.0: it finds endpoints only in supportedInterfaces
}

func ExampleConvert() {
	c, err := card.Parse([]byte(legacyCard))
	if err != nil {
		log.Fatal(err)
	}
	conversion, err := card.Convert(c, card.LayoutDual, card.ConvertOptions{
		Add: []card.Interface{{URL: "https://tides.dev/a2a/v1", ProtocolVersion: "1.0"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, i := range conversion.Card.Interfaces {
		fmt.Println(i.URL, i.Binding, i.Speaks())
	}
	// Output:
	// https://tides.dev/a2a/v1 JSONRPC 1.0
	// https://tides.dev/a2a JSONRPC 0.3
}

func ExampleBuild() {
	c, err := card.Build(card.Card{
		Name: "Tides", Description: "Predicts tides for Atlantic ports.", Version: "1.0.0",
		Interfaces: []card.Interface{{URL: "https://tides.dev/a2a"}},
		Schemes:    []card.Scheme{{Name: "token", Type: card.HTTP, HTTPScheme: "Bearer"}},
		Security:   []card.Requirement{{{Scheme: "token"}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Layout, c.Explain(c.Security))
	// Output: 1.0 [a bearer token]
}
