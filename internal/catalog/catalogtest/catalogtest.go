// Package catalogtest gives tests a catalog, on either database, and a server for it.
package catalogtest

import (
	"context"
	"net/http/httptest"
	"net/netip"
	"path/filepath"
	"sync"
	"testing"

	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/server"
)

// SQLite returns the address of a new database.
func SQLite(t testing.TB) string { return filepath.Join(t.TempDir(), "catalog.db") }

// Each runs a test on a new database of each kind. The package's TestMain must call [Main].
func Each(t *testing.T, test func(t *testing.T, address string)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
}

// Context returns the test's context, with every right.
func Context(t testing.TB) context.Context { return catalog.AsOperator(t.Context(), "tester") }

// Open opens a catalog until the test ends. Unless the options have a fetcher, it may fetch from loopback.
func Open(t testing.TB, address string, options catalog.Options) *catalog.Catalog {
	t.Helper()
	var err error
	if options.Fetcher == nil {
		if options.Fetcher, err = discover.New(discover.Options{AllowNets: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}}); err != nil {
			t.Fatal(err)
		}
	}
	c, err := catalog.Open(t.Context(), address, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	return c
}

// Import imports cards as pasted text, and fails the test if one is refused.
func Import(t testing.TB, c catalog.Service, cards ...[]byte) []catalog.ImportResult {
	t.Helper()
	var request catalog.ImportRequest
	for _, data := range cards {
		request.Items = append(request.Items, catalog.Item{Card: data})
	}
	results, err := c.Import(Context(t), request)
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range results {
		if result.Error != nil {
			t.Fatal(result.Error)
		}
	}
	return results
}

// Serve runs a server and its jobs until the test ends, and returns its URL.
func Serve(t testing.TB, s *server.Server) string {
	t.Helper()
	jobs, err := s.Jobs(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	for _, job := range jobs {
		running.Go(func() { job(t.Context()) })
	}
	web := httptest.NewServer(s)
	t.Cleanup(running.Wait)
	t.Cleanup(web.Close)
	return web.URL
}
