package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// The sizes of a page, of agents or of changes.
const (
	DefaultLimit = 50
	MaxLimit     = 1000
)

// A ListQuery asks for a page of agents, in the order of their ids.
type ListQuery struct {
	Filter Filter
	// Removed lists the removed agents in place of the others.
	Removed bool
	// After is the Next of the page before. Before is the Previous of the page after. Set one at most.
	After, Before string
	// Limit is [DefaultLimit] if zero.
	Limit int
	// FacetValues asks for [Page.Facets], with that many of each facet's commonest values.
	FacetValues int
}

// A Page is a part of a list.
type Page struct {
	Agents []*Agent `json:"agents"`
	// Total counts the agents that match, on all pages, and Offset those on earlier pages.
	Total  int `json:"total"`
	Offset int `json:"offset"`
	// Next and Previous are cursors, and empty at the ends.
	Next     string `json:"next,omitempty"`
	Previous string `json:"previous,omitempty"`
	// Facets holds the values among the agents that match, by [Facet.Name], the commonest first.
	Facets map[string][]FacetCount `json:"facets,omitempty"`
}

// A FacetCount is a value for a [Filter], and the number of agents that have it.
type FacetCount struct {
	Value string `json:"value"`
	Count int    `json:"count"`
}

// List returns a page of agents. It sees every write that was done before the call.
func (c *Catalog) List(ctx context.Context, query ListQuery) (*Page, error) {
	if _, err := Require(ctx, Read); err != nil {
		return nil, err
	}
	limit, err := pageLimit(query.Limit)
	if err != nil {
		return nil, err
	}
	entries, err := c.entries(ctx)
	if err != nil {
		return nil, err
	}
	matches, err := c.Matcher(ctx, query.Filter)
	if err != nil {
		return nil, err
	}
	found := make([]int32, 0, len(entries))
	for i := range entries {
		if entries[i].removed == query.Removed && (matches == nil || matches(entries[i].terms)) {
			found = append(found, int32(i))
		}
	}
	start, atCursor := slices.BinarySearchFunc(found, cmp.Or(query.Before, query.After), func(i int32, id string) int { return strings.Compare(entries[i].id, id) })
	if query.Before != "" {
		start = max(start-limit, 0)
	} else if atCursor {
		start++
	}
	ids := mapped(found[start:min(start+limit, len(found))], func(i int32) string { return entries[i].id })
	page := &Page{Agents: []*Agent{}, Total: len(found), Offset: start}
	if start+len(ids) < len(found) {
		page.Next = ids[len(ids)-1]
	}
	if start > 0 && len(ids) > 0 {
		page.Previous = ids[0]
	}
	if query.FacetValues > 0 {
		page.Facets = c.countFacets(entries, found, query.FacetValues)
	}
	agents, err := c.Agents(ctx, ids)
	for _, id := range ids {
		if agent := agents[id]; agent != nil {
			page.Agents = append(page.Agents, agent)
		}
	}
	return page, err
}

func pageLimit(limit int) (int, error) {
	if limit < 0 || limit > MaxLimit {
		return 0, invalidf("the limit must be from 1 to %d", MaxLimit)
	}
	return cmp.Or(limit, DefaultLimit), nil
}

func (c *Catalog) countFacets(entries []entry, found []int32, most int) map[string][]FacetCount {
	lines := c.terms.all()
	counts := make([]int32, len(lines))
	for _, i := range found {
		for _, term := range entries[i].terms {
			counts[term]++
		}
	}
	order := func(a, b FacetCount) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Value, b.Value)) }
	facets := map[string][]FacetCount{}
	for term, count := range counts {
		if count == 0 {
			continue
		}
		name, value, _ := strings.Cut(lines[term], "\t")
		best, candidate := facets[name], FacetCount{value, int(count)}
		if len(best) < most || order(candidate, best[most-1]) < 0 {
			at, _ := slices.BinarySearchFunc(best, candidate, order)
			facets[name] = slices.Insert(best[:min(len(best), most-1)], at, candidate)
		}
	}
	return facets
}
