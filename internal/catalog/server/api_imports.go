package server

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/lint"
)

// parallelImports bounds the memory that imports hold. Further ones wait, with their bodies unread.
const parallelImports = 4

// Streamed is embedded in the input of an operation that reads its own body.
type Streamed struct{ ctx huma.Context }

// Resolve keeps the request.
func (b *Streamed) Resolve(ctx huma.Context) []error {
	b.ctx = ctx
	return nil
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
	one.RequestBody = &huma.RequestBody{Required: true, Content: anyJSON()}
	one.Responses = map[string]*huma.Response{"201": {Description: "The agent is new. The body is as for 200."}}
	Register(s, catalog.Write, one, s.importCard)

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

func (s *Server) queueImport(ctx huma.Context, next func(huma.Context)) {
	select {
	case s.importing <- struct{}{}:
		defer func() { <-s.importing }()
		allowLong(ctx) // for the fetches, but not for the body
		_ = ctx.SetReadDeadline(time.Now().Add(time.Minute))
		next(ctx)
	case <-time.After(30 * time.Second):
		ctx.SetHeader("Retry-After", "10")
		_ = huma.WriteErr(s.api, ctx, http.StatusTooManyRequests, "the server is busy with other imports; try again")
	}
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
