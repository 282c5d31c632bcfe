package search

import (
	"github.com/agentcard/agentcard/internal/catalog"
)

// traits are what filters need of an agent.
type traits struct {
	terms catalog.Terms
}

func withKeys(d *catalog.Document) traits { return traits{terms: d.Terms} }
