package web

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/internal/catalog"
)

const (
	agentsPerPage = 25
	// A facet lists its commonest values, and suggests more in a box that takes any.
	listedValues    = 6
	suggestedValues = 60
)

// typingHeader comes with a search at each key. The script then keeps the filters that it has,
// which saves counting their values over the whole catalog.
const typingHeader = "Agentcard-Typing"

type browsePage struct {
	frame
	Done    string
	Removed bool
	Facets  []facet
	Chosen  []choice
	Agents  []*catalog.Agent
	Pager   pager
	// CanSearch shows the box. With a Query, Found takes the place of Agents.
	CanSearch bool
	Query     string
	Found     *found
}

type facet struct {
	catalog.Facet
	Choices     []choice
	Suggestions []string
	Open        bool
}

type choice struct {
	Facet catalog.Facet
	catalog.FacetCount
	On bool
}

func (s site) browse(w http.ResponseWriter, r *http.Request) error {
	page := browsePage{frame: frameOf(r, "agents", "Agents"), Done: doneWith(r)}
	asked := page.Here.Query
	page.Removed = asked.Get("removed") != ""
	query := catalog.ListQuery{
		Filter: catalog.FilterOf(asked), Removed: page.Removed, After: asked.Get("after"), Before: asked.Get("before"),
		Limit: agentsPerPage, FacetValues: suggestedValues,
	}
	if page.CanSearch = s.Searcher != nil && !page.Removed; page.CanSearch && strings.TrimSpace(asked.Get("q")) != "" {
		page.Query, query.Limit = asked.Get("q"), 1
		var err error
		if page.Found, err = s.search(r.Context(), page.Here, query.Filter); err != nil {
			return err
		}
		if r.Header.Get(typingHeader) != "" {
			for _, kind := range catalog.Facets() {
				page.Chosen = append(page.Chosen, facetOf(kind, nil, query.Filter[kind.Name]).Choices...)
			}
			return render(w, http.StatusOK, "browse", page)
		}
	}
	list, err := s.Catalog.List(r.Context(), query)
	if err != nil {
		return err
	}
	if len(list.Agents) == 0 && list.Total > 0 && query.After != "" { // the agents of the last page have gone
		return redirect(w, page.Here.First().String())
	}
	page.Agents, page.Pager = list.Agents, pager{From: list.Offset + 1, To: list.Offset + len(list.Agents), Total: list.Total}
	if list.Previous != "" {
		page.Pager.Previous = page.Here.First().With("before", list.Previous).String()
	}
	if list.Next != "" {
		page.Pager.Next = page.Here.First().With("after", list.Next).String()
	}
	for _, kind := range catalog.Facets() {
		counts, err := s.alternatives(r.Context(), query, kind, list)
		if err != nil {
			return err
		}
		f := facetOf(kind, counts, query.Filter[kind.Name])
		if len(f.Choices) > 0 {
			f.Open = f.Open || len(page.Facets) < 2
			page.Facets = append(page.Facets, f)
		}
		page.Chosen = append(page.Chosen, slices.DeleteFunc(slices.Clone(f.Choices), func(c choice) bool { return !c.On })...)
	}
	return render(w, http.StatusOK, "browse", page)
}

// alternatives counts a facet's values. Where any one value is enough, choosing one must not hide the others.
func (s site) alternatives(ctx context.Context, query catalog.ListQuery, kind catalog.Facet, list *catalog.Page) ([]catalog.FacetCount, error) {
	if kind.NeedsAll || len(query.Filter[kind.Name]) == 0 {
		return list.Facets[kind.Name], nil
	}
	query.Limit, query.Filter = 1, catalog.FilterOf(address{Query: url.Values(query.Filter)}.With(kind.Name, "").Query)
	wider, err := s.Catalog.List(ctx, query)
	if err != nil {
		return nil, err
	}
	return wider.Facets[kind.Name], nil
}

func facetOf(kind catalog.Facet, counts []catalog.FacetCount, chosen []string) facet {
	f, unlisted := facet{Facet: kind, Open: len(chosen) > 0}, slices.Clone(chosen)
	for i, count := range counts {
		isIt := func(value string) bool { return strings.EqualFold(value, count.Value) }
		switch on := slices.ContainsFunc(unlisted, isIt); {
		case !isPlain(count.Value):
		case on || i < listedValues || len(counts) == listedValues+1:
			f.Choices, unlisted = append(f.Choices, choice{kind, count, on}), slices.DeleteFunc(unlisted, isIt)
		default:
			f.Suggestions = append(f.Suggestions, count.Value)
		}
	}
	for _, value := range unlisted {
		f.Choices = append(f.Choices, choice{kind, catalog.FacetCount{Value: value}, true})
	}
	return f
}
