package ard_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/ard"
)

func TestIdentifiersFitTheGrammarAndStayApart(t *testing.T) {
	for want, parts := range map[string][]string{
		"urn:air:acme.com:sea:tides-2.0": {"acme.com", "sea", "tides-2.0"},
		"urn:air:agent.localhost:_C3_A9": {"::1", "é"},
		"urn:air:a-b:_5FC3_5FA9":         {"a_b", "_C3_A9"},
		"urn:air:acme.com:a_3Ab:agent":   {"acme.com", "a:b", ""},
	} {
		if got := ard.Identifier(parts[0], parts[1:]...); got != want {
			t.Errorf("Identifier(%q) = %s, want %s", parts, got, want)
		}
	}
}

func TestAnEntryDescribesItsCardAndReadsBack(t *testing.T) {
	const text = `{"name":"Tides","version":"1.0.0","skills":[{"id":"high","tags":["sea"],"examples":["a","b","c","d","e"]},{"id":"low","tags":["sea","ebb"],"examples":["f","a"]}]}`
	c, err := card.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	linked := ard.Entry{
		Identifier: "urn:air:acme.com:tides", DisplayName: "Tides", Type: ard.CardType, URL: "https://acme.com/tides", Version: "1.0.0",
		Tags: []string{"sea", "ebb"}, Capabilities: []string{"high", "low"}, RepresentativeQueries: []string{"a", "f", "b", "c", "d"},
	}
	inline := linked
	inline.URL, inline.Data = "", []byte(text)
	data, err := json.Marshal(ard.NewListing([]ard.Entry{ard.NewEntry(c, linked.Identifier, linked.URL), ard.NewEntry(c, linked.Identifier, "")}))
	if err != nil {
		t.Fatal(err)
	}
	got, err := ard.Parse(data)
	if want := (ard.Listing{SpecVersion: "1.0", Entries: []ard.Entry{linked, inline}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("read back %+v, %v; want %+v", got, err, want)
	}
}

func TestParseFindsCardsUnderEverySpelling(t *testing.T) {
	listing, err := ard.Parse([]byte("\uFEFF" + `{"entries": [
		{"mediaType": "application/a2a-agent-card+json", "url": "old", "tags": 7},
		{"type": "application/mcp-server-card+json", "url": "tool"},
		null,
		{"type": "application/ai-catalog+json", "data": {"entries": [{"type": "Application/A2A-Agent-Card+JSON; v=1", "data": { "name": "n" }}]}}]}`))
	var cards []string
	for _, e := range listing.Entries {
		if e.IsCard() {
			cards = append(cards, e.URL+string(e.Data))
		}
	}
	if want := []string{"old", `{ "name": "n" }`}; err != nil || !slices.Equal(cards, want) {
		t.Errorf("got %q, %v; want %q", cards, err, want)
	}
}

func TestParseRefusesWhatIsNoListing(t *testing.T) {
	for text, want := range map[string]card.Code{`{}`: card.FormatMismatch, `<html>`: card.InputMalformed, `{"entries":[`: card.InputTruncated} {
		_, err := ard.Parse([]byte(text))
		if refusal, ok := errors.AsType[*card.Refusal](err); !ok || refusal.Code != want {
			t.Errorf("%s: %v, want %s", text, err, want)
		}
	}
}

func TestSearchRequests(t *testing.T) {
	entry := ard.Entry{Identifier: "urn:air:acme.com:tides", Type: ard.CardType, Tags: []string{"sea", "ebb"}}
	for text, want := range map[string]struct {
		valid, matches bool
		size           int
	}{
		`{"query":{"text":"x"}}`: {true, true, 10},
		`{"query":{"text":"x","filter":{"publisher":"acme.com","tags":["sky","ebb"]}},"pageSize":500}`: {true, true, 100},
		`{"query":{"text":"x","filter":{"publisher":"acme.com","tags":"sky"}},"pageSize":2}`:           {true, false, 2},
		`{"query":{"text":"x","filter":{"metadata.price":"0"}}}`:                                       {false, false, 10},
		`{"query":{"text":" "}}`:                    {false, true, 10},
		`{"query":{"text":"x"},"federation":"all"}`: {false, true, 10},
	} {
		var r ard.SearchRequest
		if err := json.Unmarshal([]byte(text), &r); err != nil {
			t.Fatal(err)
		}
		if err, matches := r.Validate(), r.Query.Filter.Matches(entry); (err == nil) != want.valid || matches != want.matches || r.Size() != want.size {
			t.Errorf("%s: %v, matches %v, size %d; want %+v", text, err, matches, r.Size(), want)
		}
	}
}
