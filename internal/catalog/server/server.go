// Package server serves a catalog over HTTP: access control, the REST API, health, metrics, and
// the scheduled refreshes and webhook.
//
// Other packages add to a [Server] between [New] and [Server.Jobs]: handlers with [Server.Handle],
// API operations with [Register], and work of their own with [Server.Go]. A handler finds its
// principal with [catalog.PrincipalOf], and passes the request's context to the catalog, which
// enforces roles and namespace limits itself.
package server

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"sync/atomic"

	"github.com/danielgtaylor/huma/v2"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/agentcard/agentcard/internal/catalog"
)

// Options adjust a server. The zero value needs a token for everything.
type Options struct {
	// Loopback says that only this machine can connect. With SQLite, and until the first token, that needs no token.
	Loopback bool
	// OpenReading lets anyone read.
	OpenReading bool
	// Version is the program's.
	Version string
	Log     *slog.Logger
}

// A Server is an [http.Handler] for one catalog.
type Server struct {
	Catalog *catalog.Catalog
	Options Options
	// Searcher is set by package search, and is nil without it.
	Searcher catalog.Searcher
	// Metrics is what /metrics serves.
	Metrics *prometheus.Registry

	mux    *http.ServeMux
	api    huma.API
	public map[string]bool
	jobs   []func(context.Context)
	checks []func() error
	counts counts
	// locked is set once a token is needed, which is for good.
	locked    atomic.Bool
	importing chan struct{}
}

// New returns a server with the REST API mounted.
func New(c *catalog.Catalog, options Options) *Server {
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	s := &Server{Catalog: c, Options: options, mux: http.NewServeMux(), public: map[string]bool{}, importing: make(chan struct{}, parallelImports)}
	s.locked.Store(!options.Loopback || c.IsShared())
	s.mountMonitoring()
	s.mountAPI()
	return s
}

// Handle mounts a handler at a pattern of [http.ServeMux]. It is reached only by a principal who can read,
// and by no cross-site request but a link's GET. A body is cut off at [MaxBodyBytes].
func (s *Server) Handle(pattern string, handler http.Handler) { s.mux.Handle(pattern, handler) }

// HandlePublic is Handle for what must be reached without a token: the sign-in page at [SignInPath]
// and the files that it needs. The principal may be the zero value.
func (s *Server) HandlePublic(pattern string, handler http.Handler) {
	s.public[pattern] = true
	s.Handle(pattern, handler)
}

// Go adds a job that runs while the server does. It must return when its context ends. That context has every right.
func (s *Server) Go(job func(context.Context)) {
	s.jobs = append(s.jobs, func(ctx context.Context) { job(catalog.AsOperator(ctx, "server")) })
}

// NotReadyWhile makes /readyz answer 503 for as long as check returns an error.
func (s *Server) NotReadyWhile(check func() error) { s.checks = append(s.checks, check) }

// Jobs returns all that must run beside the handler, each on a goroutine of its own, until the server stops.
// Call it once, before the first request.
func (s *Server) Jobs(ctx context.Context) ([]func(context.Context), error) {
	err := s.addSchedules(ctx)
	return s.jobs, err
}
