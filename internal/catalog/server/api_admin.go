package server

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/report"
)

const (
	restorePattern = "POST " + APIPrefix + "/restore"
	backupType     = "application/jsonl"
)

type tokenInput struct {
	ID string `path:"id" doc:"The token's id, or its name."`
}

func (s *Server) mountAdmin() {
	c := s.Catalog
	Register(s, catalog.Read, operation(http.MethodGet, "/me", "getPrincipal", "Say who the caller is"),
		func(ctx context.Context, _ *struct{}) (*Body[catalog.Principal], error) {
			return Reply(catalog.PrincipalOf(ctx), nil)
		})
	Register(s, catalog.Admin, operation(http.MethodGet, "/tokens", "listTokens", "List the tokens"),
		func(ctx context.Context, _ *struct{}) (*Body[catalog.TokenList], error) {
			tokens, err := c.Tokens(ctx)
			return Reply(catalog.TokenList{Tokens: tokens}, err)
		})
	create := operation(http.MethodPost, "/tokens", "createToken", "Make a token, whose secret is shown this once")
	create.DefaultStatus = http.StatusCreated
	Register(s, catalog.Admin, create, func(ctx context.Context, in *Body[catalog.TokenRequest]) (*Body[*catalog.NewToken], error) {
		return Reply(c.CreateToken(ctx, in.Body))
	})
	Register(s, catalog.Admin, operation(http.MethodDelete, "/tokens/{id}", "revokeToken", "Revoke a token"),
		func(ctx context.Context, in *tokenInput) (*struct{}, error) { return nil, c.RevokeToken(ctx, in.ID) })

	lines := map[string]*huma.MediaType{backupType: {Schema: &huma.Schema{Type: huma.TypeString}}}
	backup := operation(http.MethodGet, "/backup", "backup", "Get the whole catalog, with its history and its tokens' hashes")
	backup.Responses = map[string]*huma.Response{"200": {Description: "The backup", Content: lines}}
	Register(s, catalog.Admin, backup, s.backup)
	restore := operation(http.MethodPost, "/restore", "restore", "Restore a backup into a catalog that has no agents")
	Register(s, catalog.Admin, restore, func(ctx context.Context, in *Streamed) (*Body[*catalog.Totals], error) {
		allowLong(in.ctx)
		return Reply(c.Restore(ctx, in.ctx.BodyReader()))
	})
	s.describeStream(restore, lines)
}

func (s *Server) backup(ctx context.Context, _ *struct{}) (*huma.StreamResponse, error) {
	if _, err := catalog.RequireWhole(ctx, catalog.Admin); err != nil {
		return nil, err
	}
	return &huma.StreamResponse{Body: func(response huma.Context) {
		allowLong(response)
		response.SetHeader("Content-Type", backupType)
		if err := s.Catalog.Backup(ctx, response.BodyWriter()); err != nil {
			s.Options.Log.Error("backup failed", "error", report.Safe(err.Error()))
			panic(http.ErrAbortHandler) // so that the caller can't take a part for the whole
		}
	}}, nil
}

// allowLong gives a request an hour, in place of the usual minutes.
func allowLong(ctx huma.Context) {
	_, w := humago.Unwrap(ctx)
	setDeadlines(w, time.Hour, time.Hour)
}

func setDeadlines(w http.ResponseWriter, read, write time.Duration) {
	control := http.NewResponseController(w) // it fails only where there is no deadline
	_, _ = control.SetReadDeadline(time.Now().Add(read)), control.SetWriteDeadline(time.Now().Add(write))
}
