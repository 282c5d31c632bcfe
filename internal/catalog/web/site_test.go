package web_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/catalogtest"
	"github.com/agentcard/agentcard/internal/catalog/search"
	"github.com/agentcard/agentcard/internal/catalog/server"
	"github.com/agentcard/agentcard/internal/catalog/web"
)

// A site is a catalog with its pages, and a visitor who has no JavaScript.
type site struct {
	t       testing.TB
	catalog *catalog.Catalog
	server  *server.Server
	url     string
	token   string
	typing  bool
}

func newSite(t testing.TB, options server.Options, cards ...[]byte) *site {
	c := catalogtest.Open(t, catalogtest.SQLite(t), catalog.Options{})
	catalogtest.Import(t, c, cards...)
	s := server.New(c, options)
	for _, mount := range []func(*server.Server) error{search.Mount, web.Mount} {
		if err := mount(s); err != nil {
			t.Fatal(err)
		}
	}
	return &site{t: t, catalog: c, server: s, url: catalogtest.Serve(t, s)}
}

func local(t testing.TB, cards ...[]byte) *site {
	return newSite(t, server.Options{Loopback: true}, cards...)
}

func (s *site) take(items ...catalog.Item) []catalog.ImportResult {
	s.t.Helper()
	results, err := s.catalog.Import(catalogtest.Context(s.t), catalog.ImportRequest{Items: items})
	if err != nil {
		s.t.Fatal(err)
	}
	return results
}

func (s *site) as(role catalog.Role, namespace string) *site {
	token, err := s.catalog.CreateToken(catalogtest.Context(s.t), catalog.TokenRequest{Name: "platform-" + string(role), Role: role, Namespace: namespace})
	if err != nil {
		s.t.Fatal(err)
	}
	return &site{s.t, s.catalog, s.server, s.url, token.Secret, false}
}

// exported is empty for an agent that doesn't exist.
func (s *site) exported(id string) string {
	data, _ := s.catalog.Export(catalogtest.Context(s.t), id, 0)
	return string(data)
}

type answer struct {
	t testing.TB
	*http.Response
	text string
}

func (s *site) send(method, path, contentType string, body io.Reader) answer {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, body)
	if err != nil {
		s.t.Fatal(err)
	}
	request.Header = http.Header{"Accept": {"text/html"}, "Content-Type": {contentType}}
	if s.typing {
		request.Header.Set("Agentcard-Typing", "1")
	}
	if s.token != "" {
		request.Header.Set("Authorization", "Bearer "+s.token)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	return answer{s.t, response, string(data)}
}

func (s *site) get(path string) answer { return s.send(http.MethodGet, path, "", nil) }

func (s *site) post(path string, form url.Values) answer {
	return s.send(http.MethodPost, path, "application/x-www-form-urlencoded", strings.NewReader(form.Encode()))
}

// wizard sends a step's form. The values of "file" go as files.
func (s *site) wizard(from string, form url.Values) answer {
	var body bytes.Buffer
	w := multipart.NewWriter(&body)
	for name, values := range form {
		for i, value := range values {
			if name == "file" {
				part, _ := w.CreateFormFile(name, fmt.Sprintf("card %d.json", i))
				_, _ = io.WriteString(part, value)
			} else {
				_ = w.WriteField(name, value)
			}
		}
	}
	_ = w.Close()
	return s.send(http.MethodPost, "/import?from="+from, w.FormDataContentType(), &body)
}

// press returns the page's hidden fields with more names and values.
func (a answer) press(pairs ...string) url.Values {
	form := url.Values{}
	for _, field := range regexp.MustCompile(`type="hidden" name="(\w+)" value="([^"]*)"`).FindAllStringSubmatch(a.text, -1) {
		form.Add(field[1], html.UnescapeString(field[2]))
	}
	for i := 0; i < len(pairs); i += 2 {
		form.Set(pairs[i], pairs[i+1])
	}
	return form
}

// all returns the first group of each match.
func (a answer) all(pattern string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(a.text, -1) {
		found = append(found, html.UnescapeString(match[1]))
	}
	return found
}

func (a answer) is(status int, texts ...string) answer {
	a.t.Helper()
	if a.StatusCode != status {
		a.t.Fatalf("%s: status %d, want %d\n%.3000s", a.Request.URL, a.StatusCode, status, a.text)
	}
	for _, text := range texts {
		if !strings.Contains(html.UnescapeString(a.text), text) {
			a.t.Errorf("%s lacks %q", a.Request.URL, text)
		}
	}
	return a
}

func (a answer) lacks(texts ...string) answer {
	a.t.Helper()
	for _, text := range texts {
		if at := strings.Index(a.text, text); at >= 0 {
			a.t.Errorf("%s has %q, in %.300q", a.Request.URL, text, a.text[max(at-100, 0):])
		}
	}
	return a
}

func (a answer) leadsTo(address string) {
	a.t.Helper()
	if got := a.is(http.StatusSeeOther).Header.Get("Location"); got != address {
		a.t.Errorf("%s leads to %q, want %q", a.Request.URL, got, address)
	}
}

// A host serves cards by path, as agents do, with no CORS.
type host struct {
	url   string
	cards sync.Map
}

func newHost(t testing.TB) *host {
	h := &host{}
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if data, ok := h.cards.Load(r.URL.Path); ok {
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(data.([]byte))
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(s.Close)
	h.url = s.URL
	return h
}

func (h *host) serve(path string, data []byte) string {
	h.cards.Store(path, data)
	return h.url + path
}

type object = map[string]any

func skill(name string, tags ...string) object {
	return object{"id": strings.ToLower(strings.ReplaceAll(name, " ", "-")), "name": name, "description": "Does one thing: " + name, "tags": tags}
}

func agentCard(organization, name string, skills ...object) object {
	return object{
		"name": name, "description": "An agent of " + organization, "version": "1.0.0", "provider": object{"organization": organization, "url": "https://example.com"},
		"supportedInterfaces": []object{{"url": "https://agents.example.com/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}},
		"capabilities":        object{"streaming": true}, "defaultInputModes": []string{"text/plain"}, "defaultOutputModes": []string{"text/plain"},
		"skills": append([]object{}, skills...),
	}
}

func encode(card object) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(card)
	return out.Bytes()
}

func cardOf(organization, name string, skills ...object) []byte {
	return encode(agentCard(organization, name, skills...))
}
