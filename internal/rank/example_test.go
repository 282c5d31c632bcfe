package rank_test

import (
	"fmt"
	"log"

	"github.com/agentcard/agentcard/internal/rank"
)

func Example() {
	// The data of an agent is whatever filters need: here, its namespace.
	tides := rank.Agent[string]{ID: "acme/tides", Name: "Coast", Data: "acme", Skills: []rank.Skill{
		{Name: "Wave height"},
		{Name: "Next high tide", Tags: []string{"harbour"}},
	}}
	var index rank.Index[string]
	if err := index.Put(tides); err != nil {
		log.Fatal(err)
	}
	result, err := index.Search(rank.Query[string]{
		Text:   "tides in the harb",
		Prefix: true,
		Filter: func(namespace string) bool { return namespace == "acme" },
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, hit := range result.Hits {
		for _, m := range result.Matches(tides, hit.Skill) {
			fmt.Println(hit.Agent, hit.Skill, m.Field, m.Text, m.Kind)
		}
	}
	// Output:
	// acme/tides 1 name tide exact
	// acme/tides 1 tags harbour prefix
}
