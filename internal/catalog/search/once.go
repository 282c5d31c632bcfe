package search

import (
	"context"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/rank"
)

// ManyAgents is the size of catalog beyond which [Once] is slow, and a server is the better way.
const ManyAgents = 20_000

// Once is a [catalog.Searcher] for a process that searches once. It reads every agent for each
// search, and ranks as an [Index] does.
type Once struct {
	Catalog *catalog.Catalog
	// Slow, if set, is called as soon as a search has read more than [ManyAgents].
	Slow func()
}

// Search is [Index.Search].
func (o Once) Search(ctx context.Context, query catalog.SearchQuery) (*catalog.SearchResults, error) {
	if err := check(ctx, o.Catalog, query); err != nil {
		return nil, err
	}
	ranked, read := rank.ForQuery[traits](query.Text), 0
	_, err := follow(ctx, o.Catalog, ranked, 0, func(d *catalog.Document) catalog.Terms {
		if read++; read == ManyAgents+1 && o.Slow != nil {
			o.Slow()
		}
		return d.Terms
	})
	if err != nil {
		return nil, err
	}
	return answer(ctx, o.Catalog, ranked, query)
}
