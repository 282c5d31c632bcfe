package diff_test

import (
	"fmt"
	"log"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/diff"
)

func mustParse(text string) *card.Card {
	c, err := card.Parse([]byte(text))
	if err != nil {
		log.Fatal(err)
	}
	return c
}

func ExampleCompare() {
	before := mustParse(`{"name": "Tides", "skills": [{"id": "chart", "outputModes": ["image/png", "text/plain"]}]}`)
	after := mustParse(`{"name": "Tides", "skills": [{"id": "chart", "outputModes": ["text/plain"]}]}`)
	result := diff.Compare(before, after)
	fmt.Println("breaking:", result.Breaking)
	for _, change := range result.Changes {
		for _, detail := range change.Details {
			fmt.Println(change.Kind, change.Skill, detail.Field, detail.Message)
		}
	}
	// Output:
	// breaking: true
	// skill-changed chart outputModes no longer answers in "image/png"
}

func ExampleSameMeaning() {
	legacy := mustParse(`{"name": "Tides", "url": "https://tides.example.com/a2a", "protocolVersion": "0.3.0", "skills": []}`)
	current := mustParse(`{"name": "Tides", "skills": [],
		"supportedInterfaces": [{"url": "https://tides.example.com/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "0.3"}]}`)
	fmt.Println(diff.SameMeaning(legacy, current), diff.Compare(legacy, current).Empty())
	// Output: true false
}
