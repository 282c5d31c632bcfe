package sign_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/sign"
)

const tides = `{
  "name": "Tides", "description": "Answers tide questions.", "version": "1.0.0",
  "supportedInterfaces": [{"url": "https://tides.example.com/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}],
  "capabilities": {"streaming": true}, "defaultInputModes": ["text/plain"], "defaultOutputModes": ["text/plain"],
  "skills": [{"id": "next", "name": "Next tide", "description": "The next high tide at a port.", "tags": ["sea"]}]
}`

func Example() {
	key, err := sign.GenerateKey("ES256")
	if err != nil {
		log.Fatal(err)
	}
	c, _ := card.Parse([]byte(tides))
	signed, err := sign.Sign(c, key, sign.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, rejection := range signed.Rejections {
		fmt.Println(rejection.Client, "will reject it:", rejection.Reason)
	}

	trusted, _ := sign.ParseKeySet(key.JWKS())
	fmt.Println(sign.Verify(signed.Card, trusted).Status)

	moved, _ := card.Parse(bytes.Replace(signed.Card.Bytes(), []byte("tides.example.com"), []byte("other.example.com"), 1))
	fmt.Println(sign.Verify(moved, trusted).Status)
	// Output:
	// python-0.3 will reject it: it can't parse a card without the 0.3 fields
	// valid
	// invalid
}

func ExampleMayFollow() {
	const cardURL = "https://tides.example.com/.well-known/agent-card.json"
	fmt.Println(sign.MayFollow(cardURL, "https://tides.example.com/.well-known/jwks.json"))
	fmt.Println(sign.MayFollow(cardURL, "https://keys.example.com/jwks.json"))
	// Output:
	// true
	// false
}
