package search_test

import (
	"fmt"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/agentcard/agentcard/internal/ard"
	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/catalogtest"
)

// ask sends a POST if there is a body. Headers are pairs of name and value.
func ask[Out any](t *testing.T, url, body string, wantStatus int, headers ...string) (out Out) {
	t.Helper()
	r := must(http.NewRequest(map[bool]string{true: http.MethodGet, false: http.MethodPost}[body == ""], url, strings.NewReader(body)))
	for pair := range slices.Chunk(headers, 2) {
		r.Header.Set(pair[0], pair[1])
	}
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	data := must(io.ReadAll(response.Body))
	if err := json.Unmarshal(data, &out); err != nil || response.StatusCode != wantStatus || strings.Contains(string(data), key) {
		t.Fatalf("%s %s gave %s: %s", url, body, response.Status, data)
	}
	return out
}

func names(response ard.SearchResponse) (list string) {
	for _, result := range response.Results {
		list += result.DisplayName + " "
	}
	return strings.TrimSpace(list)
}

func TestARDFiltersBeforeTheLimit(t *testing.T) {
	f := serve(t, catalogtest.SQLite(t), harbour()...)
	for filter, want := range map[string]string{
		`{}`: "Coast",
		`{"type": ["application/a2a-agent-card+json"], "publisher": "agent.localhost"}`: "Coast",
		`{"type": ["application/mcp-server-card+json"]}`:                                "",
		`{"publisher": "acme.com"}`:                                                     "",
		`{"tags": ["sky", "land"]}`:                                                     "Almanac",
		`{"tags": "sky", "capabilities": "high"}`:                                       "",
		`{"tags": "moon"}`:                                                              "",
		`{"capabilities": "moon"}`:                                                      "Almanac",
		`{"version": "2.0.0"}`:                                                          "Almanac",
		`{"displayName": "Almanac"}`:                                                    "Almanac",
		`{"identifier": "urn:air:agent.localhost:globex:almanac"}`:                      "Almanac",
		`{"identifier": "urn:air:acme.com:globex:almanac"}`:                             "",
	} {
		if got := names(ask[ard.SearchResponse](t, f.url+"/search", `{"query": {"text": "tides", "filter": `+filter+`}, "pageSize": 1}`, http.StatusOK)); got != want {
			t.Errorf("%s found %q, want %q", filter, got, want)
		}
	}
}

func TestARDGivesEachAgentOnceOverPages(t *testing.T) {
	f := serve(t, catalogtest.SQLite(t), harbour()...)
	page := func(token string) ard.SearchResponse {
		return ask[ard.SearchResponse](t, f.url+"/search", `{"query": {"text": "tide wave"}, "federation": "referrals", "pageSize": 1, "pageToken": "`+token+`"}`, http.StatusOK)
	}
	first := page("")
	second := page(first.PageToken)
	if names(first) != "Coast" || names(second) != "Almanac" || second.PageToken != "" {
		t.Fatalf("the pages are %+v and %+v", first, second)
	}
	got := second.Results[0]
	want := ard.SearchResult{Source: f.url + "/", Score: got.Score, Entry: ard.Entry{
		Identifier: "urn:air:agent.localhost:globex:almanac", DisplayName: "Almanac", Type: ard.CardType, URL: f.url + "/api/v1/cards/globex/almanac",
		Description: "The Almanac agent.", Tags: []string{"sky"}, Capabilities: []string{"moon"}, Version: "2.0.0",
	}}
	if best := first.Results[0].Score; !reflect.DeepEqual(got, want) || got.Score < 1 || got.Score >= best || best > 100 {
		t.Errorf("after a score of %d came %+v", best, got)
	}
}

func TestARDRefusesInItsOwnWords(t *testing.T) {
	f := serve(t, catalogtest.SQLite(t), harbour()...)
	for _, body := range []string{
		`{`, `{"query": "tide"}`, `{"query": {}}`, `{"query": {"text": "tide"}, "filter": {"tags": "sky"}}`, `{"query": {"text": "tide"}, "pageToken": "-1"}`,
		`{"query": {"text": "tide", "filter": {"colour": "red"}}}`, `{"query": {"text": "` + strings.Repeat("tide ", 1000) + `"}}`,
	} {
		if got := ask[ard.Error](t, f.url+"/search", body, http.StatusBadRequest); got.ErrorCode != ard.InvalidArgument || got.Message == "" {
			t.Errorf("%.80s gave %+v", body, got)
		}
	}
	ask[ard.Error](t, f.url+"/explore", `{}`, http.StatusNotImplemented)
}

func TestARDKeepsToTheTokensNamespace(t *testing.T) {
	f := serve(t, catalogtest.SQLite(t), harbour()...)
	const request = `{"query": {"text": "tides"}, "pageSize": 1}`
	bearer := "Bearer " + f.token(t, "globex")
	for _, wrong := range []string{"", "Bearer wrong"} {
		if got := ask[ard.Error](t, f.url+"/search", request, http.StatusUnauthorized, "Authorization", wrong); got.ErrorCode != ard.Unauthenticated {
			t.Errorf("%q gave %+v", wrong, got)
		}
		ask[any](t, f.url+ard.CatalogPath, "", http.StatusUnauthorized, "Authorization", wrong)
	}
	if got := ask[ard.SearchResponse](t, f.url+"/search", request, http.StatusOK, "Authorization", bearer); names(got) != "Almanac" || got.PageToken != "" {
		t.Errorf("found %+v", got)
	}
	var listed []string
	for _, e := range ask[ard.Listing](t, f.url+ard.ARDPath, "", http.StatusOK, "Authorization", bearer, "X-Forwarded-Host", "agents.example.com", "X-Forwarded-Proto", "https").Entries {
		listed = append(listed, e.Identifier+" "+e.URL)
	}
	if want := []string{
		"urn:air:agents.example.com:_registry https://agents.example.com/",
		"urn:air:agents.example.com:globex:almanac https://agents.example.com/api/v1/cards/globex/almanac",
		"urn:air:agents.example.com:globex:lighthouse https://agents.example.com/api/v1/cards/globex/lighthouse",
	}; !slices.Equal(listed, want) {
		t.Errorf("listed %q", listed)
	}
}

func TestAnotherCatalogReadsTheWholeListing(t *testing.T) {
	cards := harbour()
	for i := range 500 {
		cards = append(cards, agent("Société", fmt.Sprint("Agent ", i), "1.0.0"))
	}
	f := serve(t, catalogtest.SQLite(t), cards...)
	if entries := ask[ard.Listing](t, f.url+ard.CatalogPath, "", http.StatusOK).Entries; len(entries) != 502 || !entries[501].IsListing() {
		t.Fatalf("the first listing has %d entries", len(entries))
	}
	mirror := catalogtest.Open(t, catalogtest.SQLite(t), catalog.Options{})
	results := must(mirror.Import(catalogtest.Context(t), catalog.ImportRequest{Items: []catalog.Item{{Discover: f.url}}, DryRun: true}))
	if i := slices.IndexFunc(results, func(r catalog.ImportResult) bool { return r.Outcome != catalog.Created }); i >= 0 {
		t.Fatalf("%+v: %v", results[i], results[i].Error)
	}
	if len(results) != len(cards) {
		t.Errorf("read %d cards of %d", len(results), len(cards))
	}
}
