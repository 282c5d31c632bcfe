package discover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/ard"
)

// The bounds of [Client.List]. A site past one of them is refused.
const (
	MaxListed   = 10000
	MaxListings = 20
)

// ErrNoListing says that a site has no AI Catalog listing.
var ErrNoListing = errors.New("the site has no AI Catalog listing")

// A Listed is one card that a listing names. Exactly one of URL, Card and Err is set.
type Listed struct {
	// Listing is the URL of the listing, and Identifier the entry's name there.
	Listing, Identifier string
	// URL is for [Client.Fetch].
	URL string
	// Card stood in the listing itself.
	Card *card.Card
	// Err says why the entry, or a listing that it points to, can't be read.
	Err error
}

// List reads a site's AI Catalog listing, and the listings that it points to, and returns the cards that they name.
//
// It asks for /.well-known/ai-catalog.json and /.well-known/ard.json: under the address's path, or at the origin
// if it has none. A URL that ends in .json is fetched as it is. Where no answer is a listing, the error is
// [ErrNoListing], and the site may well have a card for [Client.Discover].
func (c *Client) List(ctx context.Context, address string) ([]Listed, error) {
	a, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	listed, err := c.list(ctx, a)
	if a.retriesPlain(err) {
		return c.list(ctx, a.plain())
	}
	return listed, err
}

func (c *Client) list(ctx context.Context, a address) ([]Listed, error) {
	path, isFile := a.base()
	urls := []string{a.at(path + ard.CatalogPath), a.at(path + ard.ARDPath)}
	if isFile {
		urls = []string{a.String()}
	}
	for _, url := range urls {
		r, err := c.Do(ctx, Request{URL: url})
		switch {
		case r == nil:
			return nil, err
		case r.Status != http.StatusOK: // many sites answer 401 or a login page to whatever they don't know
			continue
		case err != nil:
			return nil, err
		}
		listing, err := ard.Parse(r.Body)
		if err == nil {
			w := &listingWalk{client: c, seen: map[string]bool{url: true}}
			return w.all(ctx, r.URL, listing)
		}
		if strings.Contains(string(r.Body), `"entries"`) && !isMismatch(err) && !strings.Contains(r.Header.Get("Content-Type"), "html") {
			return nil, err // a damaged listing must not pass for none
		}
	}
	return nil, ErrNoListing
}

func isMismatch(err error) bool {
	refusal, ok := errors.AsType[*card.Refusal](err)
	return ok && refusal.Code == card.FormatMismatch
}

type listingWalk struct {
	client        *Client
	seen          map[string]bool
	cards, nested []Listed
}

func (w *listingWalk) all(ctx context.Context, url string, first ard.Listing) ([]Listed, error) {
	w.add(url, first)
	for i := 0; ; i++ {
		if len(w.cards) > MaxListed || 1+len(w.nested) > MaxListings {
			return nil, &card.Refusal{Code: card.InputTooLarge, Message: fmt.Sprintf(
				"%s leads to more than %d cards or %d listings; give the address of a smaller listing", url, MaxListed, MaxListings)}
		}
		if i == len(w.nested) {
			return w.cards, nil
		}
		entry := w.nested[i]
		if err := w.open(ctx, entry.URL); err != nil {
			w.cards = append(w.cards, Listed{Listing: entry.Listing, Identifier: entry.Identifier, Err: err})
		}
	}
}

func (w *listingWalk) open(ctx context.Context, url string) error {
	r, err := w.client.get(ctx, url)
	if err != nil {
		return err
	}
	listing, err := ard.Parse(r.Body)
	w.add(r.URL, listing)
	return err
}

func (w *listingWalk) add(from string, listing ard.Listing) {
	for _, entry := range listing.Entries {
		if !entry.IsCard() && !entry.IsListing() || len(w.cards) > MaxListed {
			continue
		}
		listed := Listed{Listing: from, Identifier: cmp.Or(entry.Identifier, entry.DisplayName)}
		if entry.URL == "" && entry.Data != nil {
			listed.Card, listed.Err = card.Parse(entry.Data)
		} else {
			listed.URL, listed.Err = resolve(from, entry.URL)
		}
		switch {
		case listed.URL == "":
			w.cards = append(w.cards, listed)
		case w.seen[listed.URL]:
		case entry.IsListing():
			w.nested = append(w.nested, listed)
		default:
			w.cards = append(w.cards, listed)
		}
		w.seen[listed.URL] = true
	}
}

func resolve(listing, reference string) (string, error) {
	base, err := url.Parse(listing)
	if err == nil {
		base, err = base.Parse(reference)
	}
	if err != nil || reference == "" {
		return "", &card.Refusal{Code: card.FormatMismatch, Message: `the listing's entry has neither a valid "url" nor "data"; give it one of them`}
	}
	if base.Scheme != "http" && base.Scheme != "https" {
		return "", notAllowed("only http and https addresses are fetched, not %.20s:", base.Scheme)
	}
	base.User = nil
	return base.String(), nil
}
