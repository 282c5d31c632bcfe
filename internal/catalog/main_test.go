package catalog_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/catalogtest"
	"github.com/agentcard/agentcard/internal/catalog/client"
	"github.com/agentcard/agentcard/internal/catalog/server"
)

func TestMain(m *testing.M) { catalogtest.Main(m) }

// everywhere runs a test on each database, directly and through a server.
func everywhere(t *testing.T, options catalog.Options, test func(*testing.T, catalog.Service)) {
	catalogtest.Each(t, func(t *testing.T, address string) { test(t, catalogtest.Open(t, address, options)) })
	t.Run("server", func(t *testing.T) {
		catalogtest.Each(t, func(t *testing.T, address string) { test(t, served(t, catalogtest.Open(t, address, options))) })
	})
}

func served(t *testing.T, c *catalog.Catalog) *client.Client {
	token := must(c.CreateToken(catalogtest.Context(t), catalog.TokenRequest{Name: "tester", Role: catalog.Admin}))
	web := httptest.NewServer(server.New(c, server.Options{}))
	t.Cleanup(web.Close)
	return must(client.New(web.URL, token.Secret))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %.2000s\nwant %.2000s", what, fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want))
	}
}

func hasStatus(t *testing.T, what string, err error, status int) {
	t.Helper()
	if err == nil || catalog.StatusOf(err) != status {
		t.Errorf("%s: got %v, want the status %d", what, err, status)
	}
}

func failure[T any](_ T, err error) error { return err }

type object = map[string]any

// agentCard returns a card of Acme with one skill for each id. edits replace its members, and nil deletes one.
func agentCard(name string, skills string, edits ...object) []byte {
	list := []object{}
	for id := range strings.FieldsSeq(skills) {
		list = append(list, object{"id": id, "name": "Skill " + id, "description": "Does " + id + ".", "tags": []string{id}})
	}
	c := object{
		"name": name, "description": "An agent.", "version": "1.0.0", "provider": object{"organization": "Acme", "url": "https://acme.example"},
		"supportedInterfaces": endpoint(fmt.Sprintf("https://acme.example/%.4x", sha256.Sum256([]byte(name))))["supportedInterfaces"],
		"capabilities":        object{}, "defaultInputModes": []string{"text/plain"}, "defaultOutputModes": []string{"text/plain"}, "skills": list,
	}
	for _, edit := range edits {
		for key, value := range edit {
			if c[key] = value; value == nil {
				delete(c, key)
			}
		}
	}
	return must(json.Marshal(c))
}

func endpoint(url string) object {
	return object{"supportedInterfaces": []object{{"url": url, "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}}}
}

func provider(name string) object { return object{"provider": object{"organization": name}} }

// outcomes puts each result on a line: "created acme/tides 1", or "refused SOURCE_CONFLICT".
func outcomes(results []catalog.ImportResult, err error) string {
	var lines []string
	for _, r := range must(results, err) {
		if r.Error != nil {
			lines = append(lines, fmt.Sprint(r.Outcome, " ", r.Error.Code))
		} else {
			lines = append(lines, fmt.Sprint(r.Outcome, " ", r.ID, " ", r.Revision))
		}
	}
	return strings.Join(lines, "; ")
}

func items(list ...catalog.Item) catalog.ImportRequest { return catalog.ImportRequest{Items: list} }

func imports(t *testing.T, s catalog.Service, want string, list ...catalog.Item) {
	t.Helper()
	equal(t, "import", outcomes(s.Import(catalogtest.Context(t), items(list...))), want)
}

func ids(page *catalog.Page, err error) string {
	var list []string
	for _, agent := range must(page, err).Agents {
		list = append(list, agent.ID)
	}
	return strings.Join(list, " ")
}

// kinds lists a feed from the oldest change, with a ! for each that breaks.
func kinds(feed *catalog.Feed, err error) string {
	text := ""
	for _, change := range must(feed, err).Changes {
		text = string(change.Kind) + map[bool]string{true: "! ", false: " "}[change.Breaking] + text
	}
	return strings.TrimSpace(text)
}

// A site serves documents with ETags, and counts its answers.
type site struct {
	URL       string
	mu        sync.Mutex
	documents map[string][]byte
	answers   map[string]int
}

func newSite(t *testing.T) *site {
	s := &site{documents: map[string][]byte{}, answers: map[string]int{}}
	web := httptest.NewServer(s)
	t.Cleanup(web.Close)
	s.URL = web.URL
	return s
}

func (s *site) put(path string, document []byte) (url string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.documents[path] = document
	return s.URL + path
}

func (s *site) count(path string, status int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.answers[fmt.Sprint(path, status)]
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	document, status := s.documents[r.URL.Path], http.StatusOK
	tag := fmt.Sprintf(`"%x"`, sha256.Sum256(document))
	if w.Header().Set("ETag", tag); document == nil {
		status = http.StatusNotFound
	} else if r.Header.Get("If-None-Match") == tag {
		status = http.StatusNotModified
	}
	s.answers[fmt.Sprint(r.URL.Path, status)]++
	w.WriteHeader(status)
	_, _ = w.Write(document)
}
