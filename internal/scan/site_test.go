package scan

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/internal/spec"
	"github.com/agentcard/agentcard/publish"
)

const current, legacy = spec.WellKnownPath, spec.LegacyWellKnownPath

// tides is a card without fault. A site writes its own URL in place of ORIGIN.
const tides = `{
  "name": "Tides", "description": "Predicts the tides of Atlantic ports, a week ahead.", "version": "1.0.0",
  "provider": {"organization": "Harbour Office", "url": "https://harbour.dev"},
  "supportedInterfaces": [{"url": "ORIGIN/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}],
  "capabilities": {}, "securityRequirements": [{}], "defaultInputModes": ["text/plain"], "defaultOutputModes": ["text/plain"],
  "skills": [{"id": "next-tide", "name": "Next tide", "description": "Takes the name of a port, and returns the time of its next high tide.", "tags": ["tides"], "examples": ["When is high tide in Brest?"]}]
}`

// edited returns tides with each old text replaced by the new one after it.
func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(tides) }

type routes map[string]http.Handler

func (r routes) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	for _, key := range []string{request.URL.Path, "*"} {
		if handler := r[key]; handler != nil {
			handler.ServeHTTP(w, request)
			return
		}
	}
	http.NotFound(w, request)
}

func originOf(r *http.Request) string {
	if r.TLS != nil {
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

// published serves a card as `agentcard serve` does, whatever the path.
func published(text string, options ...publish.Options) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler, err := publish.New([]byte(strings.ReplaceAll(text, "ORIGIN", originOf(r))), append(options, publish.Options{})[0])
		if err != nil {
			panic(err)
		}
		if r.URL.Path != publish.JWKSPath {
			r.URL.Path = current
		}
		handler.ServeHTTP(w, r)
	})
}

func atBoth(h http.Handler) routes { return routes{current: h, legacy: h} }

// plain serves a body with just the given headers, as name and value.
func plain(status int, body string, header ...string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Add(header[i], header[i+1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, strings.ReplaceAll(body, "ORIGIN", originOf(r)))
	})
}

// when chooses a handler by whether the request has a header.
func when(header string, with, without http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get(header) != "" {
			with.ServeHTTP(w, r)
		} else {
			without.ServeHTTP(w, r)
		}
	})
}

func serve(t testing.TB, h http.Handler) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

// closedPort returns the URL of a port that the test holds, and on which nothing listens.
func closedPort(t *testing.T) string {
	conn, err := net.Dial("tcp", strings.TrimPrefix(serve(t, nil), "http://"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return "http://" + conn.LocalAddr().String()
}

// serveTLS also returns a scanner that trusts the server.
func serveTLS(t *testing.T, h http.Handler) (string, *Scanner) {
	server := httptest.NewUnstartedServer(h)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	file := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	return server.URL, scannerWith(t, discover.Options{CAFile: file})
}

func newScanner(t *testing.T) *Scanner { return scannerWith(t, discover.Options{}) }

func scannerWith(t *testing.T, options discover.Options) *Scanner {
	client, err := discover.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return &Scanner{Client: client}
}

func parse(t *testing.T, text string) *card.Card {
	t.Helper()
	c, err := card.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// want holds every check of an id to an expectation such as "cors warn Access-Control": a verdict, and words of its text.
func want(t *testing.T, target Target, expectations ...string) {
	t.Helper()
	for _, expectation := range expectations {
		parts, found := append(strings.SplitN(expectation, " ", 3), ""), false
		for _, c := range target.Checks {
			if c.isProblem() && (c.Message == "" || c.Remedy == "") {
				t.Errorf("%s lacks a message or a remedy", c.ID)
			}
			if c.ID == parts[0] {
				if found = string(c.Status) == parts[1] && strings.Contains(fmt.Sprint(c.Message, c.Remedy, c.Details), parts[2]); !found {
					break
				}
			}
		}
		if !found {
			t.Errorf("want %s, got\n%s", expectation, AppendTarget(nil, report.Palette{}, target))
		}
	}
}
