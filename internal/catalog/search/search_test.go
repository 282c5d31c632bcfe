package search_test

import (
	"context"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/catalogtest"
	"github.com/agentcard/agentcard/internal/catalog/client"
	"github.com/agentcard/agentcard/internal/catalog/search"
	"github.com/agentcard/agentcard/internal/catalog/server"
)

func TestMain(m *testing.M) { catalogtest.Main(m) }

type skill = catalog.SkillText

func agent(namespace, name, version string, skills ...skill) []byte {
	type object = map[string]any
	data, _ := json.Marshal(object{
		"name": name, "description": "The " + name + " agent.", "version": version, "provider": object{"organization": namespace},
		"supportedInterfaces": []object{{"url": "https://agent.example.com/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}},
		"skills":              skills,
	})
	return data
}

const key = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2"

func harbour() [][]byte {
	return [][]byte{
		agent("Acme", "Coast", "1.0.0",
			skill{ID: "waves", Name: "Wave height", Tags: []string{"sea"}},
			skill{ID: "high", Name: "Next high tide", Description: "Marée: when the tide peaks.", Tags: []string{"sea"}, Examples: []string{"Tides in Dover?", "Log in with " + key + " for tides"}}),
		agent("Globex", "Almanac", "2.0.0", skill{ID: "moon", Name: "Moon phase", Description: "Phases of the moon, which move the tide.", Tags: []string{"sky"}}),
		agent("Globex", "Lighthouse", "1.0.0"),
	}
}

type fixture struct {
	catalog *catalog.Catalog
	index   catalog.Searcher
	url     string
}

func serve(t *testing.T, address string, cards ...[]byte) fixture {
	t.Helper()
	c := catalogtest.Open(t, address, catalog.Options{})
	catalogtest.Import(t, c, cards...)
	s := server.New(c, server.Options{Loopback: true})
	if err := search.Mount(s); err != nil {
		t.Fatal(err)
	}
	return fixture{c, s.Searcher, catalogtest.Serve(t, s)}
}

func (f fixture) token(t *testing.T, namespace string) string {
	t.Helper()
	return must(f.catalog.CreateToken(catalogtest.Context(t), catalog.TokenRequest{Name: "reader", Role: catalog.Read, Namespace: namespace})).Secret
}

// searchers returns every way to search, for a principal with this namespace limit.
func (f fixture) searchers(t *testing.T, namespace string) (context.Context, map[string]catalog.Searcher) {
	t.Helper()
	token := f.token(t, namespace)
	return catalog.WithPrincipal(t.Context(), must(f.catalog.Authenticate(t.Context(), token))),
		map[string]catalog.Searcher{"index": f.index, "once": search.Once{Catalog: f.catalog}, "remote": search.Remote{Client: must(client.New(f.url, token))}}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func found(ctx context.Context, s catalog.Searcher, query catalog.SearchQuery) string {
	var keys []string
	for _, hit := range must(s.Search(ctx, query)).Results {
		keys = append(keys, hit.Agent+"."+hit.Skill)
	}
	return strings.Join(keys, " ")
}

func TestRanksWithinFiltersAndTheNamespaceLimit(t *testing.T) {
	catalogtest.Each(t, func(t *testing.T, address string) {
		f := serve(t, address, harbour()...)
		for _, test := range []struct {
			limit string
			query catalog.SearchQuery
			want  string
		}{
			{"", catalog.SearchQuery{Text: "tides"}, "acme/coast.high globex/almanac.moon"},
			{"", catalog.SearchQuery{Text: "tides", Limit: 1}, "acme/coast.high"},
			{"", catalog.SearchQuery{Text: "tides", Limit: 1, Filter: catalog.Filter{"tag": {"SKY"}}}, "globex/almanac.moon"},
			{"", catalog.SearchQuery{Text: "tides", Filter: catalog.Filter{"tag": {"unheard of"}}}, ""},
			{"", catalog.SearchQuery{Text: "hei", Prefix: true}, "acme/coast.waves"},
			{"", catalog.SearchQuery{Text: "hei"}, ""},
			{"", catalog.SearchQuery{Text: "lighthouse"}, "globex/lighthouse."},
			{"", catalog.SearchQuery{Text: " "}, ""},
			{"globex", catalog.SearchQuery{Text: "tides", Limit: 1}, "globex/almanac.moon"},
			{"globex", catalog.SearchQuery{Text: "tides", Filter: catalog.Filter{"namespace": {"acme"}}}, ""},
			{"nobody", catalog.SearchQuery{Text: "tides"}, ""},
		} {
			ctx, searchers := f.searchers(t, test.limit)
			for name, s := range searchers {
				if got := found(ctx, s, test.query); got != test.want {
					t.Errorf("%s, limited to %q: %+v found %q, want %q", name, test.limit, test.query, got, test.want)
				}
			}
		}
	})
}

func TestSaysWhatMatchedWhereWithoutSecrets(t *testing.T) {
	ctx, searchers := serve(t, catalogtest.SQLite(t), harbour()...).searchers(t, "")
	want := []catalog.SearchMatch{
		{Field: "name", Text: "Next high tide", Ranges: [][2]int{{10, 14}}},
		{Field: "description", Text: "Marée: when the tide peaks.", Ranges: [][2]int{{0, 6}, {17, 21}}},
		{Field: "examples", Text: "Tides in Dover?", Ranges: [][2]int{{0, 5}}},
		{Field: "examples", Text: "Log in with ghp_" + strings.Repeat("*", 24) + " for tides", Ranges: [][2]int{{45, 50}}},
	}
	for name, s := range searchers {
		hit := must(s.Search(ctx, catalog.SearchQuery{Text: "maree tides"})).Results[0]
		if !reflect.DeepEqual(hit.Matches, want) || !slices.Equal(hit.Matched, []string{"tides", "maree"}) {
			t.Errorf("%s: matched %q in %+v", name, hit.Matched, hit.Matches)
		}
	}
}

func TestRefusesWhatItCannotAnswer(t *testing.T) {
	f := serve(t, catalogtest.SQLite(t), harbour()...)
	ctx, searchers := f.searchers(t, "")
	for name, s := range searchers {
		for _, query := range []catalog.SearchQuery{
			{Text: strings.Repeat("tide ", 1000)}, {Text: "tide", Limit: -1}, {Text: "tide", Limit: 1001}, {Text: "tide", Filter: catalog.Filter{"colour": {"red"}}},
		} {
			if _, err := s.Search(ctx, query); catalog.StatusOf(err) >= http.StatusInternalServerError {
				t.Errorf("%s: %.60s gave %v", name, fmt.Sprint(query), err)
			}
		}
	}
	searchers["remote"] = search.Remote{Client: must(client.New(f.url, ""))}
	for name, s := range searchers {
		if _, err := s.Search(t.Context(), catalog.SearchQuery{Text: "tide"}); catalog.StatusOf(err) != http.StatusUnauthorized {
			t.Errorf("%s without a token gave %v", name, err)
		}
	}
}
