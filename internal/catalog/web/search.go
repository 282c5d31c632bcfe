package web

import (
	"context"
	"slices"

	"github.com/agentcard/agentcard/internal/catalog"
)

const (
	fewHits  = 20
	manyHits = 100
)

type found struct {
	Hits []hit
	// IsCut is set if more skills may fit. More is then the address that shows some of them, if any does.
	IsCut bool
	More  string
}

// A hit is a skill that fits a search, with the matching words marked.
type hit struct {
	Agent                        *catalog.Agent
	Link                         string
	Name, AgentName, Description []span
	Tags                         [][]span
	// Also holds the matches in the texts that a hit doesn't otherwise show.
	Also []quote
}

type quote struct {
	Label string
	Text  []span
}

func (s site) search(ctx context.Context, here address, filter catalog.Filter) (*found, error) {
	query := catalog.SearchQuery{Text: here.Query.Get("q"), Filter: filter, Limit: fewHits, Prefix: true}
	if here.Query.Get("more") != "" {
		query.Limit = manyHits
	}
	results, err := s.Searcher.Search(ctx, query)
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(results.Results))
	for i, result := range results.Results {
		ids[i] = result.Agent
	}
	agents, err := s.Catalog.Agents(ctx, ids)
	if err != nil {
		return nil, err
	}
	f := &found{IsCut: len(ids) == query.Limit}
	if f.IsCut && query.Limit < manyHits {
		f.More = here.With("more", 1).String()
	}
	for _, result := range results.Results {
		if agent := agents[result.Agent]; agent != nil && !agent.IsRemoved() {
			f.Hits = append(f.Hits, hitOf(result, agent))
		}
	}
	return f, nil
}

func hitOf(result catalog.SearchHit, agent *catalog.Agent) hit {
	const mostTags = 6
	rangesIn := func(field, text string) [][2]int {
		if i := slices.IndexFunc(result.Matches, func(m catalog.SearchMatch) bool { return m.Field == field && m.Text == text }); i >= 0 {
			return result.Matches[i].Ranges
		}
		return nil
	}
	mark := func(field, text string) []span { return marked(text, rangesIn(field, text)) }
	h := hit{Agent: agent, Link: agentAddress(agent.ID).String(), AgentName: mark("agentName", result.AgentName)}
	if result.Skill == "" {
		h.Name, h.Description = h.AgentName, mark("agentDescription", agent.Description)
		return h
	}
	if isPlain(result.Skill) {
		h.Link = agentAddress(agent.ID).With("open", result.Skill).String() + "#" + skillAnchor(result.Skill)
	}
	h.Name, h.Description = mark("name", result.Name), mark("description", result.Description)
	for i, tag := range result.Tags {
		if i < mostTags || len(h.Tags) < 2*mostTags && rangesIn("tags", tag) != nil {
			h.Tags = append(h.Tags, mark("tags", tag))
		}
	}
	for _, also := range [][2]string{{"examples", "Example"}, {"agentDescription", "The agent"}} {
		if i := slices.IndexFunc(result.Matches, func(m catalog.SearchMatch) bool { return m.Field == also[0] }); i >= 0 {
			h.Also = append(h.Also, quote{also[1], marked(result.Matches[i].Text, result.Matches[i].Ranges)})
		}
	}
	return h
}
