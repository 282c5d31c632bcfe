package discover_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/discover"
)

const current, legacy = "/.well-known/agent-card.json", "/.well-known/agent.json"

var (
	none     discover.Validators
	loopback = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}
)

type routes map[string]http.HandlerFunc

// A site is a loopback server that remembers what it was asked.
type site struct {
	*httptest.Server
	connections atomic.Int64
	mu          sync.Mutex
	requests    []*http.Request
}

func serve(t *testing.T, r routes) *site {
	s := unstarted(t, r)
	s.Start()
	return s
}

func unstarted(t *testing.T, r routes) *site {
	s := &site{}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, request)
		s.mu.Unlock()
		if handler := r[request.URL.Path]; handler != nil {
			handler(w, request)
		} else {
			http.NotFound(w, request)
		}
	}))
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.connections.Add(1)
		}
	}
	t.Cleanup(s.Close)
	return s
}

func (s *site) host() string { return s.Listener.Addr().String() }

// byName is the same server under another host, which takes a look-up.
func (s *site) byName() string { return strings.Replace(s.URL, "127.0.0.1", "localhost", 1) }

func (s *site) seen() []*http.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *site) paths() (paths []string) {
	for _, r := range s.seen() {
		paths = append(paths, r.URL.Path)
	}
	return paths
}

func text(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }
}

func cardNamed(name string) http.HandlerFunc {
	return text(fmt.Sprintf(`{"name": %q, "skills": []}`, name))
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func redirect(to string) http.HandlerFunc {
	return http.RedirectHandler(to, http.StatusFound).ServeHTTP
}

func newClient(t *testing.T, options discover.Options) *discover.Client {
	t.Helper()
	client, err := discover.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

func onLoopback(t *testing.T) *discover.Client {
	return newClient(t, discover.Options{AllowNets: loopback})
}

func wantRefusal(t *testing.T, err error, code card.Code) {
	t.Helper()
	if refusal, ok := errors.AsType[*card.Refusal](err); !ok || refusal.Code != code {
		t.Errorf("got %v, want %s", err, code)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want an error with %q", err, words)
	}
}
