package discover_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/ard"
)

func listing(entries ...string) http.HandlerFunc {
	return text(`{"specVersion": "1.0", "entries": [` + strings.Join(entries, ",") + `]}`)
}

func entry(mediaType, url string) string {
	return fmt.Sprintf(`{"type": %q, "url": %q}`, mediaType, url)
}

func TestListFollowsListings(t *testing.T) {
	site := serve(t, routes{
		ard.ARDPath: listing(
			entry(ard.CardType, "/a.json"), entry(ard.CardType, "/a.json"), entry("text/html", "/page"), entry(ard.CardType, "file:///b.json"), entry(ard.CardType, ""),
			`{"mediaType": "`+ard.CardType+`", "data": {"name": "Inline", "skills": []}}`, entry(ard.ListingType, "/team/list.json"), entry(ard.ListingType, "/gone.json")),
		"/team/list.json": listing(entry(ard.CardType, "c.json"), entry(ard.ListingType, ard.ARDPath)),
	})
	listed, err := onLoopback(t).List(t.Context(), site.URL)
	var got []string
	for _, l := range listed {
		switch {
		case l.Err != nil:
			got = append(got, "error")
		case l.Card != nil:
			got = append(got, l.Card.Name)
		default:
			got = append(got, strings.TrimPrefix(l.URL, site.URL))
		}
	}
	if want := []string{"/a.json", "error", "error", "Inline", "/team/c.json", "error"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestListTellsNoListingFromABrokenOne(t *testing.T) {
	for _, handler := range []http.HandlerFunc{status(404), status(401), text("<html>Hello"), cardNamed("Any path")} {
		if _, err := onLoopback(t).List(t.Context(), serve(t, routes{ard.CatalogPath: handler}).URL); !errors.Is(err, discover.ErrNoListing) {
			t.Errorf("got %v", err)
		}
	}
	_, err := onLoopback(t).List(t.Context(), serve(t, routes{ard.CatalogPath: text(`{"entries": [`)}).URL)
	wantRefusal(t, err, card.InputTruncated)
}

func TestListIsBounded(t *testing.T) {
	var entries []string
	for i := range discover.MaxListed + 1 {
		entries = append(entries, entry(ard.CardType, fmt.Sprint("/", i)))
	}
	site := serve(t, routes{"/wide.json": listing(entries...), "/deep.json": func(w http.ResponseWriter, r *http.Request) {
		listing(entry(ard.ListingType, "?"+r.URL.RawQuery+"x"))(w, r)
	}})
	for _, path := range []string{"/wide.json", "/deep.json"} {
		_, err := onLoopback(t).List(t.Context(), site.URL+path)
		wantRefusal(t, err, card.InputTooLarge)
	}
	if n := len(site.seen()); n != 1+discover.MaxListings {
		t.Errorf("%d requests", n)
	}
}
