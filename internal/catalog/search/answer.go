package search

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"slices"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/rank"
)

func invalid(format string, args ...any) error {
	return &catalog.Error{Status: http.StatusBadRequest, Message: fmt.Sprintf(format, args...)}
}

// check refuses a query before any index is waited for.
func check(ctx context.Context, c *catalog.Catalog, query catalog.SearchQuery) error {
	switch _, err := c.Needs(ctx, query.Filter); {
	case err != nil:
		return err
	case len(query.Text) > rank.MaxQueryBytes:
		return invalid("%v", rank.ErrQueryTooLong)
	case query.Limit < 0 || query.Limit > catalog.MaxLimit:
		return invalid("the number of results must be from 1 to %d", catalog.MaxLimit)
	}
	return nil
}

func answer(ctx context.Context, c *catalog.Catalog, ranked *rank.Index[traits], query catalog.SearchQuery) (*catalog.SearchResults, error) {
	needs, err := c.Needs(ctx, query.Filter)
	if err != nil {
		return nil, err
	}
	result, err := ranked.Search(rank.Query[traits]{Text: query.Text, Limit: query.Limit, Prefix: query.Prefix, Filter: admitting(needs)})
	if err != nil {
		return nil, err
	}
	documents, err := documentsOf(ctx, c, result.Hits)
	if err != nil {
		return nil, err
	}
	results := &catalog.SearchResults{Query: query.Text, Results: make([]catalog.SearchHit, 0, len(result.Hits))}
	indexed := make(map[string]rank.Agent[traits], len(documents)) // with no more of an agent's own text than counts
	for id, d := range documents {
		indexed[id] = textOf(d)
	}
	for _, hit := range result.Hits {
		// The index may be a moment behind the text. A hit that the latest text doesn't bear out is left out.
		d := documents[hit.Agent]
		if d == nil || hit.Skill >= max(len(d.Skills), 1) || !needs.MetBy(d.Terms) {
			continue
		}
		if described := describe(d, indexed[d.ID], hit, result); len(described.Matches) > 0 {
			results.Results = append(results.Results, described)
		}
	}
	return results, nil
}

func documentsOf(ctx context.Context, c *catalog.Catalog, hits []rank.Hit[traits]) (map[string]*catalog.Document, error) {
	ids := make([]string, len(hits))
	for i, hit := range hits {
		ids[i] = hit.Agent
	}
	slices.Sort(ids)
	return c.Documents(ctx, slices.Compact(ids))
}

func describe(d *catalog.Document, agent rank.Agent[traits], hit rank.Hit[traits], result rank.Result[traits]) catalog.SearchHit {
	var skill catalog.SkillText
	if len(d.Skills) > 0 {
		skill = d.Skills[hit.Skill]
	}
	described := catalog.SearchHit{
		Agent: d.ID, AgentName: agent.Name, Skill: skill.ID, Name: skill.Name, Description: skill.Description, Tags: skill.Tags,
		Score: math.Round(hit.Score*1000) / 1000,
	}
	mark := func(field rank.Field, texts ...string) {
		for _, text := range texts {
			var ranges [][2]int
			for _, m := range result.Mark(text) {
				if ranges = append(ranges, [2]int{m.Start, m.End}); !slices.Contains(described.Matched, m.Word) {
					described.Matched = append(described.Matched, m.Word)
				}
			}
			if ranges != nil {
				described.Matches = append(described.Matches, catalog.SearchMatch{Field: string(field), Text: text, Ranges: ranges})
			}
		}
	}
	mark(rank.Name, skill.Name)
	mark(rank.Description, skill.Description)
	mark(rank.Tags, skill.Tags...)
	mark(rank.Examples, skill.Examples...)
	mark(rank.AgentName, agent.Name)
	mark(rank.AgentDescription, agent.Description)
	return described
}
