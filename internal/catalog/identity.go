package catalog

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/agentcard/agentcard/card"
)

const (
	maxIDBytes   = 300
	maxSlugBytes = 120
	// noNamespace is for a card that names neither a provider nor a host.
	noNamespace = "default"
)

// NamespaceKey returns the form in which namespaces are compared: "Acme Corp." gives "acme-corp".
func NamespaceKey(namespace string) string { return slug(namespace) }

// slug keeps names apart even where it must cut them short, or where they have no letters.
func slug(name string) string {
	s := card.Slug(norm.NFC.String(name))
	switch {
	case s == "":
		return digest(name)[:12]
	case len(s) > maxSlugBytes:
		return strings.TrimRight(clip(s, maxSlugBytes-13), "-") + "-" + digest(s)[:12]
	}
	return s
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// clip cuts text to a number of bytes at most, between two characters.
func clip(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "")
}

// hostOf returns the host of the preferred endpoint, or "".
func hostOf(c *card.Card) string {
	if len(c.Interfaces) > 0 {
		if address, err := c.Interfaces[0].Address(); err == nil {
			return strings.ToLower(address.Hostname())
		}
	}
	return ""
}

func namespaceOf(c *card.Card) string {
	return cmp.Or(strings.TrimSpace(c.Provider.Organization), hostOf(c), noNamespace)
}

func idOf(namespace, name string) string { return NamespaceKey(namespace) + "/" + slug(name) }

// isID reports whether text can be an id. One that can is safe in a terminal, a query and the path of a URL.
func isID(id string) bool {
	for part := range strings.SplitSeq(id, "/") {
		if part == "" || part == "." || part == ".." {
			return false
		}
	}
	return len(id) <= maxIDBytes && utf8.ValidString(id) && !strings.ContainsFunc(id, func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.N, unicode.M) && !strings.ContainsRune("/-_.~@+:=,", r)
	})
}
