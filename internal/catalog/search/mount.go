package search

import (
	"context"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/client"
	"github.com/agentcard/agentcard/internal/catalog/server"
)

const apiPath = "/search"

type searchInput struct {
	server.Filtered
	Text   string `query:"q" required:"true" doc:"The request, in words."`
	Limit  int    `query:"limit" minimum:"0" maximum:"1000" doc:"10 if left out."`
	Prefix bool   `query:"prefix" doc:"Let the last word match the words that it begins, for a search while typing."`
}

// Mount sets the server's Searcher, and adds the search operations. It runs before the other packages' Mount.
func Mount(s *server.Server) error {
	index := New(s.Catalog, s.Options.Log)
	s.Searcher = index
	s.Go(index.Run)
	s.NotReadyWhile(index.Ready)
	operation := huma.Operation{
		Method: http.MethodGet, Path: apiPath, OperationID: "searchSkills", Summary: "Rank the skills that fit a request",
		Description: "A match's ranges are offsets in the UTF-8 bytes of its text.", Parameters: server.FilterParameters(),
	}
	server.Register(s, catalog.Read, operation, func(ctx context.Context, in *searchInput) (*server.Body[*catalog.SearchResults], error) {
		return server.Reply(index.Search(ctx, catalog.SearchQuery{Text: in.Text, Filter: in.Filter, Limit: in.Limit, Prefix: in.Prefix}))
	})
	registry{s, index}.mount()
	return nil
}

// Remote is a [catalog.Searcher] that asks a server.
type Remote struct{ Client *client.Client }

// Search is [Index.Search].
func (r Remote) Search(ctx context.Context, query catalog.SearchQuery) (*catalog.SearchResults, error) {
	parameters := client.Query(query.Filter, "q", query.Text, "limit", strconv.Itoa(query.Limit), "prefix", strconv.FormatBool(query.Prefix))
	return client.Call[catalog.SearchResults](ctx, r.Client, http.MethodGet, apiPath, parameters, nil)
}
