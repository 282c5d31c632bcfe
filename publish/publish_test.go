package publish_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/ard"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/testenv"
	"github.com/agentcard/agentcard/publish"
)

const wellKnown = "/.well-known/agent-card.json"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func example(name string) []byte { return must(os.ReadFile(testenv.Repo("examples", name+".json"))) }

// ask sends "METHOD PATH" with header lines.
func ask(h http.Handler, line string, headers ...string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(line, " ")
	request, response := httptest.NewRequest(method, path, nil), httptest.NewRecorder()
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Add(name, value)
	}
	h.ServeHTTP(response, request)
	return response
}

func get(h http.Handler, headers ...string) []byte {
	return ask(h, "GET "+wellKnown, headers...).Body.Bytes()
}

func TestEachRequestGetsItsLayout(t *testing.T) {
	dual := example("invoices-dual")
	pure := must(card.Convert(must(card.Parse(dual)), card.Layout10, card.ConvertOptions{})).Card.Bytes()
	for _, source := range [][]byte{dual, pure} {
		h := must(publish.New(source, publish.Options{}))
		for _, test := range []struct {
			path, version string
			want          card.Layout
		}{
			{wellKnown, "", card.LayoutDual},
			{wellKnown, "0.3", card.LayoutDual},
			{wellKnown, "1.01", card.LayoutDual},
			{wellKnown, "2.0", card.LayoutDual},
			{wellKnown, "1.0", card.Layout10},
			{wellKnown, "1.0.1", card.Layout10},
			{wellKnown + "?A2A-Version=1.0", "", card.Layout10},
			{"/.well-known/agent.json", "", card.LayoutDual},
			{"/.well-known/agent.json", "1.0", card.Layout10},
		} {
			response := ask(h, "GET "+test.path, "A2A-Version: "+test.version)
			c := must(card.Parse(response.Body.Bytes()))
			if c.Layout != test.want || len(c.Interfaces) != 2 || len(c.Security) != 2 || !strings.Contains(response.Header().Get("Vary"), "A2A-Version") {
				t.Errorf("%+v: got the layout %s with %v:\n%s", test, c.Layout, response.Header(), response.Body)
			}
		}
		if notes := h.Notes(); len(notes) > 0 {
			t.Errorf("notes on a card that all can read: %q", notes)
		}
	}
}

func TestACardOfOneGenerationIsServedAsWritten(t *testing.T) {
	for name, leftOut := range map[string]string{"recipe": "go-0.3, js-0.3, python-0.3", "invoices-0.3": "go-1.0, js-1.0"} {
		text := example(name)
		h := must(publish.New(append([]byte(jsondoc.BOM), text...), publish.Options{}))
		if !bytes.Equal(get(h), text) || !bytes.Equal(get(h, "A2A-Version: 1.0"), text) {
			t.Errorf("%s was changed, or kept its byte-order mark", name)
		}
		if notes := h.Notes(); len(notes) != 1 || !strings.Contains(notes[0], leftOut) {
			t.Errorf("%s: the notes %q don't name %s", name, notes, leftOut)
		}
	}
}

func TestOnlyWhatTheHandlerMakesLosesItsWhiteSpace(t *testing.T) {
	for _, padding := range []int{0, 10000} {
		written := bytes.Replace(example("invoices-dual"), []byte("Reads"), bytes.Repeat([]byte("a"), padding), 1)
		h := must(publish.New(written, publish.Options{}))
		if !bytes.Equal(get(h), written) {
			t.Errorf("a dual card of %d bytes is served as %.80q", len(written), get(h))
		}
		pure := must(card.Convert(must(card.Parse(written)), card.Layout10, card.ConvertOptions{})).Card
		if got := get(h, "A2A-Version: 1.0"); !bytes.Equal(got, pure.Doc().Root.Compact()) {
			t.Errorf("its 1.0 layout is %.80q", got)
		}
	}
}

func TestALayoutThatWouldLoseAnEndpointIsNotServed(t *testing.T) {
	const text = `{"name": "n", "supportedInterfaces": [{"url": "https://a.example.com/1", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"},
		{"url": "https://a.example.com/0", "protocolBinding": "JSONRPC", "protocolVersion": "0.3", "tenant": "t"}]}`
	h := must(publish.New([]byte(text), publish.Options{}))
	if string(get(h)) != text || !strings.Contains(h.Notes()[0], "tenant") {
		t.Errorf("served %s with the notes %q", get(h), h.Notes())
	}
}

func signedByOthers() []byte {
	return bytes.Replace(example("invoices-dual"), []byte("{"), []byte(`{"signatures": [{"protected": "e30", "signature": "AA"}],`+strings.Repeat(" ", 4000)), 1)
}

func TestASignedCardIsServedByteForByte(t *testing.T) {
	text := signedByOthers()
	if h := must(publish.New(text, publish.Options{})); !bytes.Equal(get(h), text) || !bytes.Equal(get(h, "A2A-Version: 1.0"), text) {
		t.Error("the card was changed")
	}
	if _, err := publish.New(text, publish.Options{BaseURL: "https://b.example.com"}); !errors.Is(err, publish.ErrSigned) {
		t.Errorf("moving it gave %v", err)
	}
}

func TestBaseURLMovesEveryVariant(t *testing.T) {
	h := must(publish.New(example("invoices-dual"), publish.Options{BaseURL: "https://staging.example.com"}))
	for _, body := range [][]byte{get(h), get(h, "A2A-Version: 1.0")} {
		if bytes.Contains(body, []byte("invoices.example.com")) || !bytes.Contains(body, []byte("https://staging.example.com/a2a/v1")) {
			t.Errorf("not moved: %s", body)
		}
	}
}

func TestConditionalRequests(t *testing.T) {
	h := must(publish.New(example("invoices-dual"), publish.Options{MaxAge: -1}))
	var seen []string
	for _, headers := range [][]string{nil, {"A2A-Version: 1.0"}, {"Accept-Encoding: gzip"}, {"A2A-Version: 1.0", "Accept-Encoding: gzip"}} {
		etag := ask(h, "GET "+wellKnown, headers...).Header().Get("ETag")
		if !strings.HasPrefix(etag, `"`) || slices.Contains(seen, etag) {
			t.Errorf("%q: the ETag %s is weak, or another body's", headers, etag)
		}
		others := strings.Join(append(seen, `"x"`), ", ")
		for condition, want := range map[string]int{etag: 304, "W/" + etag: 304, others + ", " + etag: 304, "*": 304, others: 200} {
			response := ask(h, "GET "+wellKnown, append(headers, "If-None-Match: "+condition)...)
			header := response.Header()
			if response.Code != want || (response.Body.Len() == 0) != (want == 304) || header.Get("ETag") != etag || header.Get("Cache-Control") != "no-cache" || header.Get("Vary") == "" {
				t.Errorf("%q, If-None-Match %s: %d %v, want %d", headers, condition, response.Code, header, want)
			}
		}
		seen = append(seen, etag)
	}
}

func TestGzipOnlyWhereAccepted(t *testing.T) {
	text := example("recipe")
	h := must(publish.New(text, publish.Options{}))
	for accept, want := range map[string]bool{"": false, "br": false, "gzip;q=0": false, "br, gzip; q=0.000": false, "gzip": true, "br, GZIP;q=0.5": true} {
		response := ask(h, "GET "+wellKnown, "Accept-Encoding: "+accept)
		body := response.Body.Bytes()
		if (response.Header().Get("Content-Encoding") == "gzip") != want || response.Header().Get("Content-Length") != strconv.Itoa(len(body)) {
			t.Fatalf("%q: %v", accept, response.Header())
		}
		if want {
			body = must(io.ReadAll(must(gzip.NewReader(response.Body))))
		}
		if !bytes.Equal(body, text) {
			t.Errorf("%q: got %s", accept, body)
		}
	}
}

func TestMethodsAndPaths(t *testing.T) {
	h := must(publish.New(example("recipe"), publish.Options{}))
	for line, want := range map[string]int{"HEAD " + wellKnown: 200, "OPTIONS " + wellKnown: 204, "POST " + wellKnown: 405, "GET /": 404, "GET /x" + wellKnown: 404, "GET /.well-known/jwks.json": 404} {
		response := ask(h, line)
		if response.Code != want || response.Header().Get("Access-Control-Allow-Origin") != "*" || (response.Body.Len() == 0) != (want < 400) {
			t.Errorf("%s: %d %v %q, want %d", line, response.Code, response.Header(), response.Body, want)
		}
	}
	if allowed := ask(h, "OPTIONS "+wellKnown).Header().Get("Access-Control-Allow-Headers"); !strings.Contains(allowed, "A2A-Version") {
		t.Errorf("a page may send only %s", allowed)
	}
	prefixed := must(publish.New(example("recipe"), publish.Options{PublicURL: "https://example.com/agents/recipe/"}))
	for path, want := range map[string]int{wellKnown: 200, "/agents/recipe" + wellKnown: 200, "/agents/recipe": 200, "/": 200, "/agents/recipes": 404} {
		if got := ask(prefixed, "GET "+path).Code; got != want {
			t.Errorf("under a public path, %s gives %d, want %d", path, got, want)
		}
	}
}

func TestMiddlewareKeepsItsVary(t *testing.T) {
	response := httptest.NewRecorder()
	response.Header().Set("Vary", "Cookie")
	must(publish.New(example("recipe"), publish.Options{})).ServeHTTP(response, httptest.NewRequest(http.MethodGet, wellKnown, nil))
	if got := strings.Join(response.Header().Values("Vary"), ", "); got != "Cookie, A2A-Version, Accept-Encoding" {
		t.Errorf("Vary: %s", got)
	}
}

func TestAGroupListsItsAgentsWhateverTheRequestClaims(t *testing.T) {
	recipe := must(publish.New(example("recipe"), publish.Options{}))
	agents := map[string]*publish.Handler{"food/café 1": recipe}
	group := must(publish.Group(agents, publish.Options{PublicURL: "https://example.com/agents"}))
	for _, path := range []string{ard.CatalogPath, ard.ARDPath} {
		entries := must(ard.Parse(ask(group, "GET http://other.example"+path, "X-Forwarded-Host: other.example").Body.Bytes())).Entries
		if len(entries) != 1 || entries[0].URL != "https://example.com/agents/food/caf%C3%A9%201"+wellKnown || entries[0].Identifier != "urn:air:example.com:agents:food:caf_C3_A9_201" {
			t.Errorf("%s lists %+v", path, entries)
		}
	}
	for _, suffix := range []string{"", "/", wellKnown, "/.well-known/agent.json"} {
		if got := ask(group, "GET /food/caf%C3%A9%201"+suffix).Body.Bytes(); !bytes.Equal(got, get(recipe)) {
			t.Errorf("at %q: %s", suffix, got)
		}
	}
	if got := ask(group, "GET "+wellKnown).Code; got != http.StatusNotFound {
		t.Errorf("the root gave %d, and so some agent's card to a client that asked for another", got)
	}
	inline := must(ard.Parse(ask(must(publish.Group(agents, publish.Options{})), "GET "+ard.CatalogPath).Body.Bytes())).Entries[0]
	if inline.URL != "" || must(card.Parse(inline.Data)).Name != inline.DisplayName {
		t.Errorf("without a public URL: %+v", inline)
	}
	for name, agent := range map[string]*publish.Handler{"": recipe, "a/../b": recipe, ".well-known": recipe, "\xff": recipe, "nil": nil, "group": group} {
		if _, err := publish.Group(map[string]*publish.Handler{name: agent}, publish.Options{}); err == nil {
			t.Errorf("%q was taken", name)
		}
	}
}

func TestNoClientFaresWorseThanWithTheSource(t *testing.T) {
	for _, file := range testenv.Cards(t) {
		h := must(publish.New(file.Data, publish.Options{}))
		for i, source := range must(card.Parse(file.Data)).Clients() {
			version := map[card.Client]string{card.JS10: "1.0"}[source.Client]
			if served := must(card.Parse(get(h, "A2A-Version: "+version))).Clients()[i]; source.Verdict == card.OK && served.Verdict != card.OK {
				t.Errorf("%s: %+v", file.Name(), served)
			}
		}
	}
}
