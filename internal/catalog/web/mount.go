// Package web serves the catalog's pages. Go renders every one of them, and they work without JavaScript:
// the script only fetches the same pages sooner, and swaps their changed parts in.
package web

import (
	"net/http"

	"github.com/agentcard/agentcard/internal/builder"
	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/server"
)

type site struct{ *server.Server }

// Mount adds the pages to a server.
func Mount(s *server.Server) error {
	pages := site{s}
	for pattern, handle := range map[string]handler{
		"GET /{$}":            pages.browse,
		"GET /agents/{id...}": pages.agent,
		"GET /export/{id...}": pages.export,
		"GET /changes":        pages.feed,
		"GET /import":         pages.startImport,
		"GET /agents":         notFound, // ARD asks for that of a registry that has no list of its kind here
		"/":                   notFound,
	} {
		s.Handle(pattern, pages.serve(handle))
	}
	s.Handle("POST /agents/{id...}", s.Queued(pages.serve(pages.act)))
	s.Handle("POST /import", s.Queued(pages.serve(pages.continueImport)))
	s.Handle("GET /builder/", http.StripPrefix("/builder", builder.Handler()))
	s.HandlePublic("GET "+server.SignInPath, pages.serve(pages.askForToken))
	s.HandlePublic("POST "+server.SignInPath, pages.serve(pages.signIn))
	s.HandlePublic("POST /signout", pages.serve(pages.signOut))
	s.HandlePublic("GET /assets/{name}", http.HandlerFunc(serveAsset))
	return nil
}

func notFound(http.ResponseWriter, *http.Request) error {
	return &catalog.Error{Status: http.StatusNotFound, Message: "the catalog has nothing at this address"}
}

func badRequest(message string) error {
	return &catalog.Error{Status: http.StatusBadRequest, Message: message}
}
