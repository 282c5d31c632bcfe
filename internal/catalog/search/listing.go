package search

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/ard"
	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/server"
	"github.com/agentcard/agentcard/internal/report"
)

const (
	// listingSize is the most agents in one listing. Its last entry is a listing of the next ones.
	listingSize      = 500
	entryDescription = 1000 // characters
)

// A site is the address at which a caller reached the server.
type site struct{ scheme, authority string }

// siteOf may trust a proxy's headers, since the answer goes to their sender and no cache keeps it.
func siteOf(r *http.Request) site {
	forwarded := func(name string) string {
		first, _, _ := strings.Cut(r.Header.Get(name), ",")
		return strings.TrimSpace(first)
	}
	at := site{"http", cmp.Or(forwarded("X-Forwarded-Host"), r.Host)}
	if r.TLS != nil || forwarded("X-Forwarded-Proto") == "https" {
		at.scheme = "https"
	}
	return at
}

func (s site) host() string { return strings.ToLower((&url.URL{Host: s.authority}).Hostname()) }

func (s site) url(path string, query url.Values) string {
	return (&url.URL{Scheme: s.scheme, Host: s.authority, Path: path, RawQuery: query.Encode()}).String()
}

// identifier has the catalog as the publisher. The domain that a card names is only its own claim.
func identifier(host, id string) string { return ard.Identifier(host, strings.Split(id, "/")...) }

// entry points to the catalog's copy of the card. A source's URL may hold a key, or be out of the caller's reach.
func (s site) entry(d *catalog.Document) ard.Entry {
	c := &card.Card{Name: d.Name, Description: report.Clip(d.Description, entryDescription), Version: d.Version, Skills: make([]card.Skill, len(d.Skills))}
	for i, skill := range d.Skills {
		c.Skills[i] = card.Skill{ID: skill.ID, Tags: skill.Tags, Examples: skill.Examples}
	}
	return ard.NewEntry(c, identifier(s.host(), d.ID), s.url(server.APIPrefix+"/cards/"+d.ID, nil))
}

func (g registry) listing(r *http.Request) (any, error) {
	at, after := siteOf(r), r.URL.Query().Get("after")
	page, err := g.server.Catalog.List(r.Context(), catalog.ListQuery{After: after, Limit: listingSize})
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(page.Agents))
	for i, agent := range page.Agents {
		ids[i] = agent.ID
	}
	documents, err := g.server.Catalog.Documents(r.Context(), ids)
	var entries []ard.Entry
	// No agent's identifier has a lower-case word after an underscore, so these two can't clash with one.
	if after == "" {
		entries = append(entries, ard.Entry{Identifier: ard.Identifier(at.host()) + ":_registry", DisplayName: "Search of this catalog", Type: ard.RegistryType, URL: at.url("/", nil)})
	}
	for _, id := range ids {
		if d := documents[id]; d != nil {
			entries = append(entries, at.entry(d))
		}
	}
	if page.Next != "" {
		entries = append(entries, ard.Entry{
			Identifier: identifier(at.host(), page.Next) + ":_next", DisplayName: "More agents", Type: ard.ListingType,
			URL: at.url(r.URL.Path, url.Values{"after": {page.Next}}),
		})
	}
	return ard.NewListing(entries), err
}
