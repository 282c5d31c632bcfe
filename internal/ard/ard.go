// Package ard holds the shapes of AI Catalog and Agentic Resource Discovery: the listing with which
// one host names its agents, and the search of a registry. Both are drafts, so only this file knows them.
package ard

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
)

// A host serves the same listing at both paths, and a reader tries both.
const (
	CatalogPath = "/.well-known/ai-catalog.json"
	ARDPath     = "/.well-known/ard.json"
)

// The types of entry.
const (
	CardType    = "application/a2a-agent-card+json"
	ListingType = "application/ai-catalog+json"
)

const (
	specVersion = "1.0"
	urnPrefix   = "urn:air:"
)

// A Listing names the agents of one host.
type Listing struct {
	SpecVersion string  `json:"specVersion"`
	Entries     []Entry `json:"entries"`
}

// NewListing returns a listing of the entries.
func NewListing(entries []Entry) Listing {
	return Listing{SpecVersion: specVersion, Entries: append([]Entry{}, entries...)}
}

// An Entry is one listed thing. It has either a URL or, inline, its Data.
type Entry struct {
	Identifier            string         `json:"identifier"`
	DisplayName           string         `json:"displayName"`
	Type                  string         `json:"type"`
	URL                   string         `json:"url,omitempty"`
	Data                  jsontext.Value `json:"data,omitempty"`
	Description           string         `json:"description,omitempty"`
	Tags                  []string       `json:"tags,omitempty"`
	Capabilities          []string       `json:"capabilities,omitempty"`
	RepresentativeQueries []string       `json:"representativeQueries,omitempty"`
	Version               string         `json:"version,omitempty"`
}

// Identifier returns urn:air:PUBLISHER:NAME, where the publisher is a domain, and several names nest.
// The grammar allows little beyond ASCII letters, so any other byte of a name is written as _XX.
func Identifier(publisher string, names ...string) string {
	if ip, _ := netip.ParseAddr(publisher); publisher == "" || publisher == "localhost" || ip.IsLoopback() {
		publisher = "agent.localhost" // the placeholder of ARD's naming guide
	}
	id := []byte(urnPrefix)
	for _, b := range []byte(publisher) {
		if !isDomainByte(b) {
			b = '-'
		}
		id = append(id, b)
	}
	for _, name := range names {
		id = append(id, ':')
		for _, b := range []byte(cmp.Or(name, "agent")) {
			if isDomainByte(b) {
				id = append(id, b)
			} else {
				id = fmt.Appendf(id, "_%02X", b)
			}
		}
	}
	return string(id)
}

func isDomainByte(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || b == '.' || b == '-'
}

// NewEntry describes a card that is served at url. Without a url, the entry holds the card itself.
func NewEntry(c *card.Card, identifier, url string) Entry {
	e := Entry{Identifier: identifier, DisplayName: cmp.Or(c.Name, identifier), Type: CardType, URL: url, Description: c.Description, Version: c.Version}
	if url == "" {
		e.Data = c.Doc().Root.Compact()
	}
	var firstExamples, otherExamples []string
	for _, skill := range c.Skills {
		e.Capabilities, e.Tags = append(e.Capabilities, skill.ID), append(e.Tags, skill.Tags...)
		if len(skill.Examples) > 0 {
			firstExamples, otherExamples = append(firstExamples, skill.Examples[0]), append(otherExamples, skill.Examples[1:]...)
		}
	}
	e.Capabilities, e.Tags = distinct(e.Capabilities), distinct(e.Tags)
	if queries := distinct(append(firstExamples, otherExamples...)); len(queries) >= 2 { // the schema wants two to five
		e.RepresentativeQueries = queries[:min(len(queries), 5)]
	}
	return e
}

func distinct(list []string) []string {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(list, func(s string) bool {
		repeated := seen[s]
		seen[s] = true
		return repeated
	})
}

// IsCard reports whether the entry stands for an A2A Agent Card.
func (e Entry) IsCard() bool { return e.is(CardType) || e.is("application/agent-card+json") }

// IsListing reports whether the entry stands for another listing.
func (e Entry) IsListing() bool { return e.is(ListingType) }

func (e Entry) is(mediaType string) bool {
	name, _, _ := strings.Cut(e.Type, ";")
	return strings.EqualFold(strings.TrimSpace(name), mediaType)
}

// Publisher returns the domain in the entry's identifier.
func (e Entry) Publisher() string {
	if rest, ok := strings.CutPrefix(e.Identifier, urnPrefix); ok {
		publisher, _, _ := strings.Cut(rest, ":")
		return publisher
	}
	return ""
}

// Parse reads a listing, under today's `type` or the earlier `mediaType`. An inline listing gives way
// to its entries. Entries of other types, and those with neither URL nor Data, are the caller's to
// pass over, and a URL may be relative to the listing's. The error is always a [*card.Refusal].
func Parse(data []byte) (Listing, error) {
	doc, err := jsondoc.Parse(data)
	if syntax, ok := errors.AsType[*jsondoc.Error](err); ok {
		return Listing{}, &card.Refusal{Code: card.Code(syntax.Code), Message: syntax.Message, Line: syntax.Line, Column: syntax.Column}
	}
	if doc.Root.Get("entries").Kind() != jsondoc.Array {
		return Listing{}, &card.Refusal{Code: card.FormatMismatch, Message: `this JSON is no AI Catalog listing, which has a list named "entries"`}
	}
	return Listing{SpecVersion: doc.Root.Get("specVersion").Text(), Entries: appendEntries(nil, doc.Root, doc.Source)}, nil
}

func appendEntries(entries []Entry, listing *jsondoc.Value, source string) []Entry {
	for _, v := range listing.Get("entries").Elements() {
		e := Entry{
			Identifier: v.Get("identifier").Str(), DisplayName: v.Get("displayName").Str(),
			Type: cmp.Or(v.Get("type").Str(), v.Get("mediaType").Str()), URL: v.Get("url").Str(),
			Description: v.Get("description").Str(), Version: v.Get("version").Str(), Tags: v.Get("tags").Strings(),
			Capabilities: v.Get("capabilities").Strings(), RepresentativeQueries: v.Get("representativeQueries").Strings(),
		}
		if data := v.Get("data"); data.Kind() == jsondoc.Object {
			if e.IsListing() {
				entries = appendEntries(entries, data, source)
				continue
			}
			start, end := data.Span()
			e.Data = jsontext.Value(source[start:end])
		}
		entries = append(entries, e)
	}
	return entries
}

// SearchPath is where a registry takes a [SearchRequest] by POST, below its base URL.
const SearchPath = "/search"

// The sizes of a page of results.
const (
	DefaultPageSize = 10
	MaxPageSize     = 100
)

// A SearchRequest asks a registry for entries.
type SearchRequest struct {
	Query Query `json:"query"`
	// Federation is auto, referrals or none.
	Federation string `json:"federation,omitempty"`
	PageSize   int    `json:"pageSize,omitempty"`
	PageToken  string `json:"pageToken,omitempty"`
}

// A Query is a need in words, and constraints on the entries.
type Query struct {
	Text   string `json:"text"`
	Filter Filter `json:"filter,omitempty"`
}

// Size returns how many results the page is to hold.
func (r SearchRequest) Size() int { return min(cmp.Or(r.PageSize, DefaultPageSize), MaxPageSize) }

// Validate says why a registry must answer 400 with [InvalidArgument], or returns nil.
func (r SearchRequest) Validate() error {
	switch {
	case strings.TrimSpace(r.Query.Text) == "":
		return errors.New("query.text is required")
	case !slices.Contains([]string{"", "auto", "referrals", "none"}, r.Federation):
		return errors.New("federation must be auto, referrals or none")
	case r.PageSize < 0:
		return errors.New("pageSize can't be negative")
	}
	for field := range r.Query.Filter {
		if _, ok := (Entry{}).field(field); !ok {
			return fmt.Errorf("can't filter on %.80q: choose type, tags, capabilities, publisher, version, identifier or displayName", field)
		}
	}
	return nil
}

// A Filter gives, for each field of an entry, the values that it may have.
type Filter map[string]Values

// Matches reports whether each of the filter's fields has one of its values in the entry.
func (f Filter) Matches(e Entry) bool {
	for name, wanted := range f {
		values, _ := e.field(name)
		if !slices.ContainsFunc(values, func(value string) bool { return slices.Contains(wanted, value) }) {
			return false
		}
	}
	return true
}

func (e Entry) field(name string) (values []string, known bool) {
	switch name {
	case "tags":
		return e.Tags, true
	case "capabilities":
		return e.Capabilities, true
	}
	value, known := map[string]string{
		"type": e.Type, "publisher": e.Publisher(), "version": e.Version, "identifier": e.Identifier, "displayName": e.DisplayName,
	}[name]
	return []string{value}, known
}

// Values are alternatives. In JSON they are a list of strings, or one string.
type Values []string

// UnmarshalJSON reads either spelling.
func (v *Values) UnmarshalJSON(data []byte) error {
	if jsontext.Value(data).Kind() == '"' {
		*v = Values{""}
		return json.Unmarshal(data, &(*v)[0])
	}
	return json.Unmarshal(data, (*[]string)(v))
}

// A SearchResponse is one page of results, the best first. Results must not be nil.
type SearchResponse struct {
	Results   []SearchResult `json:"results"`
	PageToken string         `json:"pageToken,omitempty"`
}

// A SearchResult is an entry with its relevance, from 0 to 100, and the URL of the registry that found it.
type SearchResult struct {
	Entry
	Score  int    `json:"score"`
	Source string `json:"source"`
}

// An Error is the body of a registry's answer when the status is not 200.
type Error struct {
	ErrorCode string `json:"errorCode"`
	Message   string `json:"message"`
}

// The codes of an [Error], for the statuses 400, 401, 404, 429 and 500.
const (
	InvalidArgument   = "INVALID_ARGUMENT"
	Unauthenticated   = "UNAUTHENTICATED"
	NotFound          = "NOT_FOUND"
	RateLimitExceeded = "RATE_LIMIT_EXCEEDED"
	InternalError     = "INTERNAL_ERROR"
)
