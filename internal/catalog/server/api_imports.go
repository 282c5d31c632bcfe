package server

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/lint"
)

// parallelImports bounds the memory that imports hold. Further ones wait, with their bodies unread.
const (
	parallelImports = 8
	queuePatience   = 30 * time.Second
)

// Streamed is embedded in the input of an operation that reads its own body.
type Streamed struct{ ctx huma.Context }

// Resolve keeps the request.
func (b *Streamed) Resolve(ctx huma.Context) []error {
	b.ctx = ctx
	return nil
}

// describeStream documents a POST's body once it is registered. Before, huma would read the body itself.
func (s *Server) describeStream(op huma.Operation, content map[string]*huma.MediaType) {
	s.api.OpenAPI().Paths[APIPrefix+op.Path].Post.RequestBody = &huma.RequestBody{Required: true, Content: content}
}

type cardInput struct {
	Streamed
	ID      string        `query:"id" doc:"In place of namespace/name."`
	DryRun  bool          `query:"dryRun" doc:"Save nothing."`
	Replace bool          `query:"replace" doc:"Take the id from another source."`
	FailOn  lint.Severity `query:"failOn" doc:"Refuse a card with a finding of this severity or above: info, warning or error."`
}

type cardImported struct {
	Status int
	Body   catalog.ImportResult
}

func (s *Server) mountImports() {
	queued := func(op huma.Operation) huma.Operation {
		op.MaxBodyBytes, op.BodyReadTimeout, op.Middlewares = MaxBodyBytes, time.Minute, huma.Middlewares{s.queueImport}
		return op
	}
	one := queued(operation(http.MethodPost, "/agents", "importCard", "Import the card that is the request's body"))
	one.Responses = map[string]*huma.Response{"201": {Description: "The agent is new", Content: map[string]*huma.MediaType{"application/json": {Schema: schemaOf[catalog.ImportResult](s)}}}}
	Register(s, catalog.Write, one, s.importCard)
	s.describeStream(one, anyJSON())

	batch := queued(operation(http.MethodPost, "/imports", "importBatch", "Import cards, URLs and discovered sites"))
	batch.Description = fmt.Sprintf("Takes up to %d items. A card is in base64, so that its bytes survive. A refusal is a result, and stops no other.", catalog.MaxLimit)
	Register(s, catalog.Write, batch, func(ctx context.Context, in *Body[catalog.ImportRequest]) (*Body[catalog.ResultList], error) {
		if len(in.Body.Items) > catalog.MaxLimit {
			return nil, &catalog.Error{Status: http.StatusRequestEntityTooLarge, Message: fmt.Sprintf("send %d items at most in one request", catalog.MaxLimit)}
		}
		results, err := s.Catalog.Import(ctx, in.Body)
		return Reply(catalog.ResultList{Results: results}, err)
	})

	Register(s, catalog.Write, queued(operation(http.MethodPost, "/refreshes", "refreshAgents", "Fetch some agents' cards again now, or with no ids those of all")),
		func(ctx context.Context, in *Body[catalog.RefreshRequest]) (*Body[catalog.ResultList], error) {
			results, err := s.Catalog.Refresh(ctx, in.Body.IDs)
			return Reply(catalog.ResultList{Results: results}, err)
		})
}

// Queued makes a handler that imports or fetches wait for its turn, and gives it time for slow hosts.
func (s *Server) Queued(handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := catalog.Require(r.Context(), catalog.Write); err != nil { // a reader holds up no writer
			s.turnAway(w, r, err)
			return
		}
		select {
		case s.importing <- struct{}{}:
			defer func() { <-s.importing }()
			setDeadlines(w, time.Minute, time.Hour)
			handler.ServeHTTP(w, r)
		case <-time.After(queuePatience):
			w.Header().Set("Retry-After", "10")
			s.WriteProblem(w, &catalog.Error{Status: http.StatusTooManyRequests, Message: "the server is busy with other imports; try again"})
		}
	})
}

func (s *Server) queueImport(ctx huma.Context, next func(huma.Context)) {
	r, w := humago.Unwrap(ctx)
	s.Queued(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { next(ctx) })).ServeHTTP(w, r)
}

func (s *Server) importCard(ctx context.Context, in *cardInput) (*cardImported, error) {
	data, err := io.ReadAll(io.LimitReader(in.ctx.BodyReader(), card.MaxBytes+1))
	if err != nil {
		return nil, &catalog.Error{Status: http.StatusBadRequest, Message: "the card didn't arrive whole; send it again"}
	}
	results, err := s.Catalog.Import(ctx, catalog.ImportRequest{Items: []catalog.Item{{Card: data, ID: in.ID}}, DryRun: in.DryRun, Replace: in.Replace, FailOn: in.FailOn})
	switch {
	case err != nil:
		return nil, err
	case results[0].Error != nil:
		return nil, results[0].Error
	case results[0].Outcome == catalog.Created && !in.DryRun:
		return &cardImported{http.StatusCreated, results[0]}, nil
	}
	return &cardImported{http.StatusOK, results[0]}, nil
}
