// Package mcp offers the catalog to models through the Model Context Protocol. Its tools only read,
// and they act for the principal of the context, as the catalog does.
package mcp

import (
	"errors"
	"net/http"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentcard/agentcard/internal/catalog/server"
)

// Path is where a server speaks streamable HTTP.
const Path = "/mcp"

const maxRequestBytes = 1 << 20

// Mount adds the MCP endpoint to a server that has its Searcher.
func Mount(s *server.Server) error {
	if s.Searcher == nil {
		return errors.New("the MCP endpoint needs search to be mounted first")
	}
	offered := newServer(tools{s.Catalog, s.Searcher, func(err error) error { return s.Problem(err) }}, s.Options.Version)
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return offered }, &sdk.StreamableHTTPOptions{
		// Without sessions, each request acts for its own token, and any replica can take it.
		Stateless: true, JSONResponse: true, MaxRequestBodyBytes: maxRequestBytes,
		// The catalog's server checks the host where no token is needed. This check would also refuse a proxy on the same machine.
		DisableLocalhostProtection: true,
	})
	s.Handle(Path, handler)
	return nil
}
