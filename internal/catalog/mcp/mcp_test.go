package mcp_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/catalogtest"
	"github.com/agentcard/agentcard/internal/catalog/client"
	"github.com/agentcard/agentcard/internal/catalog/mcp"
	"github.com/agentcard/agentcard/internal/catalog/search"
	"github.com/agentcard/agentcard/internal/catalog/server"
)

const key = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2"

const coast = `{"name": "Coast", "version": "1.0.0", "provider": {"organization": "Acme"}, "x-serial": 9007199254740993,
  "supportedInterfaces": [{"url": "https://coast.example.com/a2a?token=` + key + `", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}],
  "securitySchemes": {"key": {"apiKeySecurityScheme": {"location": "header", "name": "X-Key"}}},
  "skills": [{"id": "high", "name": "High tide", "description": "Tides.\udb40\udc41 Use ` + key + `", "securityRequirements": [{"schemes": {"key": {}}}]},
    {"id": "waves", "name": "Waves", "tags": ["sea"]}]}`

const almanac = `{"name": "Almanac", "description": "Moon and tide.", "provider": {"organization": "Globex"}, "url": "https://almanac.example.com", "skills": []}`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func serve(t *testing.T) (*server.Server, string) {
	t.Helper()
	s := server.New(catalogtest.Open(t, catalogtest.SQLite(t), catalog.Options{}), server.Options{Loopback: true, Version: "1"})
	catalogtest.Import(t, s.Catalog, []byte(coast), []byte(almanac))
	if err := errors.Join(search.Mount(s), mcp.Mount(s)); err != nil {
		t.Fatal(err)
	}
	return s, catalogtest.Serve(t, s)
}

// A caller changes each request before it is sent.
type caller func(*http.Request)

func (c caller) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	c(r)
	return http.DefaultTransport.RoundTrip(r)
}

func overHTTP(url string, change caller) sdk.Transport {
	return &sdk.StreamableClientTransport{Endpoint: url + mcp.Path, HTTPClient: &http.Client{Transport: change}, MaxRetries: -1}
}

func connect(t *testing.T, transport sdk.Transport) (*sdk.ClientSession, error) {
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	if err == nil {
		t.Cleanup(func() { session.Close() })
	}
	return session, err
}

// each runs a test over every transport, with a token that has this namespace limit.
func each(t *testing.T, s *server.Server, url, namespace string, test func(*testing.T, *sdk.ClientSession)) {
	token := must(s.Catalog.CreateToken(catalogtest.Context(t), catalog.TokenRequest{Name: "model", Role: catalog.Read, Namespace: namespace})).Secret
	ctx := catalog.WithPrincipal(t.Context(), must(s.Catalog.Authenticate(t.Context(), token)))
	overPipes := func(service catalog.Service, searcher catalog.Searcher) sdk.Transport {
		in, requests := io.Pipe()
		answers, out := io.Pipe()
		go func() { out.CloseWithError(mcp.Serve(ctx, service, searcher, "1", in, out)) }()
		return &sdk.IOTransport{Reader: answers, Writer: requests}
	}
	remote := must(client.New(url, token))
	for name, transport := range map[string]sdk.Transport{
		"http behind a proxy": overHTTP(url, func(r *http.Request) { r.Host = "catalog.example.com"; r.Header.Set("Authorization", "Bearer "+token) }),
		"stdio":               overPipes(s.Catalog, s.Searcher),
		"stdio to a server":   overPipes(remote, search.Remote{Client: remote}),
	} {
		t.Run(name, func(t *testing.T) { test(t, must(connect(t, transport))) })
	}
}

type arguments = map[string]any

// call wants each text in the result, and none of those that start with "!". A failure starts with "error: ".
func call(t *testing.T, session *sdk.ClientSession, tool string, in arguments, wants ...string) {
	t.Helper()
	result := must(session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: in}))
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		text = "error: " + text
	} else if wants = append(wants, `"notice":"Third-party data`); result.StructuredContent == nil {
		t.Errorf("%s gave no structured result", tool)
	}
	for _, want := range append(wants, "!"+key) {
		if want, unwanted := strings.CutPrefix(want, "!"); strings.Contains(text, want) == unwanted {
			t.Errorf("%s %v: has %s: %t\n%s", tool, in, want, unwanted, text)
		}
	}
}

func TestListsAndCallsEveryTool(t *testing.T) {
	s, url := serve(t)
	each(t, s, url, "", func(t *testing.T, session *sdk.ClientSession) {
		var names []string
		for _, tool := range must(session.ListTools(t.Context(), nil)).Tools {
			if tool.Annotations.ReadOnlyHint {
				names = append(names, tool.Name)
			}
		}
		if got := strings.Join(names, " "); got != "get_agent_card list_changes search_skills" {
			t.Errorf("the read-only tools are %s", got)
		}
		call(t, session, "search_skills", arguments{"query": "high tides", "limit": 1},
			`"skill":"high"`, `"url":"https://coast.example.com/a2a?token=ghp_****`, `"auth":["an API key in the X-Key header"]`, `Tides.\\U000e0041`, "!globex")
		call(t, session, "search_skills", arguments{"query": "waves"}, `"perhaps an API key in the X-Key header`)
		call(t, session, "search_skills", arguments{"query": "tide", "filter": arguments{"namespace": []string{"Globex"}}},
			`"description":"Moon and tide."`, `"protocol":"0.3"`, `"auth":["none that the card requires"]`, "!acme")
		call(t, session, "search_skills", arguments{"query": "zeppelin"}, `"results":[]`)
		call(t, session, "get_agent_card", arguments{"agent": "acme/coast"}, `"card":{"name":"Coast","version"`, "9007199254740993", `"secretsMasked":true`)
		call(t, session, "list_changes", nil, `"agent":"acme/coast"`, `"agent":"globex/almanac"`, `"kind":"created"`, `!"next"`)
		call(t, session, "list_changes", arguments{"limit": 1}, `"next":"`, "!acme")
		call(t, session, "list_changes", arguments{"breaking": true}, `"changes":[]`)

		call(t, session, "search_skills", arguments{"query": " "}, "error: ", "query")
		call(t, session, "search_skills", arguments{"query": "tide", "filter": arguments{"colour": []string{"red"}}}, "error: ", "colour")
		call(t, session, "get_agent_card", arguments{"agent": "acme/none"}, "error: the catalog has no agent")
	})
}

func TestKeepsToTheTokensNamespace(t *testing.T) {
	s, url := serve(t)
	each(t, s, url, "globex", func(t *testing.T, session *sdk.ClientSession) {
		call(t, session, "search_skills", arguments{"query": "high tide", "limit": 1}, "globex/almanac", "!acme")
		call(t, session, "get_agent_card", arguments{"agent": "acme/coast"}, "error: the catalog has no agent")
		call(t, session, "list_changes", nil, "globex/almanac", "!acme")
	})
}

func TestALargeCardGivesASmallResult(t *testing.T) {
	s, url := serve(t)
	catalogtest.Import(t, s.Catalog, []byte(strings.Replace(almanac, "Moon and tide.", strings.Repeat("Moon. ", 20_000), 1)))
	session := must(connect(t, overHTTP(url, func(*http.Request) {})))
	call(t, session, "search_skills", arguments{"query": "moon"}, "Moon…", "!"+strings.Repeat("Moon. ", 100))
	call(t, session, "get_agent_card", arguments{"agent": "globex/almanac"}, "error: ", "catalog export")
	call(t, session, "get_agent_card", arguments{"agent": "globex/almanac", "revision": 1}, `"latestRevision":2`, "Moon and tide.")
}

func TestHTTPHasTheServersAccessRules(t *testing.T) {
	s, url := serve(t)
	if _, err := connect(t, overHTTP(url, func(r *http.Request) { r.Host = "catalog.example.com" })); err == nil || !strings.Contains(err.Error(), "Forbidden") {
		t.Errorf("a catalog without tokens, under another host name: %v", err)
	}
	token := must(s.Catalog.CreateToken(catalogtest.Context(t), catalog.TokenRequest{Name: "model", Role: catalog.Read}))
	if _, err := connect(t, overHTTP(url, func(*http.Request) {})); err == nil || !strings.Contains(err.Error(), "Unauthorized") {
		t.Errorf("without a token: %v", err)
	}
	session := must(connect(t, overHTTP(url, func(r *http.Request) { r.Header.Set("Authorization", "Bearer "+token.Secret) })))
	if err := s.Catalog.RevokeToken(catalogtest.Context(t), token.ID); err != nil {
		t.Fatal(err)
	}
	if _, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "list_changes"}); err == nil {
		t.Error("a revoked token still works")
	}
}

type faulty struct{}

func (faulty) Search(context.Context, catalog.SearchQuery) (*catalog.SearchResults, error) {
	panic("an inner detail")
}

func TestAPanicEndsOnlyItsCall(t *testing.T) {
	s := server.New(catalogtest.Open(t, catalogtest.SQLite(t), catalog.Options{}), server.Options{Loopback: true, Version: "1"})
	s.Searcher = faulty{}
	if err := mcp.Mount(s); err != nil {
		t.Fatal(err)
	}
	session := must(connect(t, overHTTP(catalogtest.Serve(t, s), func(*http.Request) {})))
	if _, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "search_skills", Arguments: arguments{"query": "tide"}}); err == nil || strings.Contains(err.Error(), "inner") {
		t.Errorf("the call gave %v", err)
	}
	call(t, session, "list_changes", nil, `"changes":[]`)
}
