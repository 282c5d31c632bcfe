package search

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentcard/agentcard/internal/ard"
	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/server"
	"github.com/agentcard/agentcard/internal/rank"
)

// halfRelevant is the score, which has no upper bound, that becomes 50 on ARD's scale to 100.
const halfRelevant = 4

// A registry answers as Agentic Resource Discovery defines it. It knows no other registries to federate with.
type registry struct {
	server *server.Server
	index  *Index
}

func (g registry) mount() {
	// These are mounted as public only so that a caller without a token is refused in ARD's words.
	g.server.HandlePublic("POST "+ard.SearchPath, g.handler("application/json", g.search))
	g.server.HandlePublic("POST "+ard.ExplorePath, g.handler("application/json", func(*http.Request) (any, error) {
		return nil, &catalog.Error{Status: http.StatusNotImplemented, Message: "this registry has no explore; GET " + server.APIPrefix + "/agents?facets=20 counts its agents by filter"}
	}))
	for _, path := range []string{ard.CatalogPath, ard.ARDPath} {
		g.server.Handle("GET "+path, g.handler(ard.ListingType, g.listing))
	}
}

func (g registry) handler(mediaType string, answer func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body any
		_, err := catalog.Require(r.Context(), catalog.Read)
		if err == nil {
			body, err = answer(r)
		}
		if w.Header().Set("Content-Type", mediaType); err != nil {
			problem := g.server.Problem(err)
			if w.Header().Set("Content-Type", "application/json"); problem.Status == http.StatusUnauthorized {
				w.Header().Set("WWW-Authenticate", "Bearer")
			}
			w.WriteHeader(problem.Status)
			body = ard.NewError(problem.Status, problem.Detail)
		}
		_ = json.MarshalWrite(w, body, jsontext.AllowInvalidUTF8(true)) // it fails only if the caller has gone
	}
}

func (g registry) search(r *http.Request) (any, error) {
	var request ard.SearchRequest
	// An unknown member is refused, as the schema says: a misplaced filter would give results that look right.
	if err := json.UnmarshalRead(r.Body, &request, json.RejectUnknownMembers(true)); err != nil {
		return nil, invalid(`the body must be JSON like {"query": {"text": "book a flight"}}: %.300v`, err)
	}
	if err := request.Validate(); err != nil {
		return nil, invalid("%v", err)
	}
	offset, err := strconv.Atoi(cmp.Or(request.PageToken, "0"))
	if err != nil || offset < 0 || offset >= catalog.MaxLimit {
		return nil, invalid("pageToken must be that of the page before")
	}
	at, end := siteOf(r), min(offset+request.Size(), catalog.MaxLimit)
	hits, err := g.rank(r.Context(), request.Query, at, min(end+1, catalog.MaxLimit))
	if err != nil {
		return nil, err
	}
	response := ard.SearchResponse{Results: []ard.SearchResult{}}
	if len(hits) > end {
		hits, response.PageToken = hits[:end], strconv.Itoa(end)
	}
	hits = hits[min(offset, len(hits)):]
	documents, err := documentsOf(r.Context(), g.server.Catalog, hits)
	for _, hit := range hits {
		if d := documents[hit.Agent]; d != nil {
			if entry := at.entry(d); request.Query.Filter.Matches(entry) {
				score := int(math.Ceil(100 * hit.Score / (hit.Score + halfRelevant)))
				response.Results = append(response.Results, ard.SearchResult{Entry: entry, Score: score, Source: at.url("/", nil)})
			}
		}
	}
	return response, err
}

// rank returns the best skill of each of the best agents.
func (g registry) rank(ctx context.Context, query ard.Query, at site, limit int) ([]rank.Hit[traits], error) {
	if err := check(ctx, g.server.Catalog, catalog.SearchQuery{Text: query.Text}); err != nil {
		return nil, err
	}
	needs, possible := entryNeeds(query.Filter, at.host())
	if !possible {
		return nil, nil
	}
	ranked, err := g.index.current(ctx)
	if err != nil {
		return nil, err
	}
	visible, err := g.server.Catalog.Needs(ctx, nil)
	if err != nil {
		return nil, err
	}
	result, err := ranked.Search(rank.Query[traits]{Text: query.Text, Limit: limit, OnePerAgent: true, Filter: admitting(append(visible, needs...))})
	return result.Hits, err
}
