// Package ard holds the shapes of AI Catalog and Agentic Resource Discovery: the listing with which
// one host names its agents, and the search of a registry. Both are drafts, so only this package knows them.
package ard

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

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
	CardType     = "application/a2a-agent-card+json"
	ListingType  = "application/ai-catalog+json"
	RegistryType = "application/ai-registry+json"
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
