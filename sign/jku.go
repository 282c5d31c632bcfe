package sign

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
)

// MayFollow reports whether keys may be taken from jku for a card that was fetched from cardURL:
// both must be https, with one host and port. Such a key proves that the card is that host's, and no more.
//
// Pass the URL that answered with the card, and ask again about the one that answered with the keys,
// since a redirect can leave the origin.
func MayFollow(cardURL, jku string) bool {
	origin := func(address string) string {
		u, err := url.Parse(address)
		if err != nil || u.Scheme != "https" || u.Hostname() == "" {
			return ""
		}
		return strings.ToLower(u.Hostname()) + " " + cmp.Or(u.Port(), "443")
	}
	u, err := url.Parse(jku)
	return err == nil && u.User == nil && origin(jku) != "" && origin(jku) == origin(cardURL)
}

// maxKeySetURLs bounds the requests that one card can cause.
const maxKeySetURLs = 4

// KeySetURLs returns the first few distinct "jku" of the card's signatures that [MayFollow] allows.
// cardURL is empty for a card that was not fetched, and then there are none.
func KeySetURLs(c *card.Card, cardURL string) []string {
	var urls []string
	for _, signature := range c.Signatures[:min(len(c.Signatures), MaxSignatures)] {
		h, err := readHeader(signature.Node())
		if err == nil && h.check() == nil && MayFollow(cardURL, h.JKU) && !slices.Contains(urls, h.JKU) {
			urls = append(urls, h.JKU)
		}
	}
	return urls[:min(len(urls), maxKeySetURLs)]
}
