package catalog

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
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

func namespaceOf(c *card.Card) string {
	host := ""
	if len(c.Interfaces) > 0 {
		if address, err := c.Interfaces[0].Address(); err == nil {
			host = strings.ToLower(address.Hostname())
		}
	}
	return cmp.Or(strings.TrimSpace(c.Provider.Organization), host, noNamespace)
}

func idOf(c *card.Card) string { return NamespaceKey(namespaceOf(c)) + "/" + slug(c.Name) }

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

// checkMeaning refuses a card that can't be made into entries.
func checkMeaning(c *card.Card) *card.Refusal {
	root := c.Doc().Root
	refuse := func(at *jsondoc.Value, format string, args ...any) *card.Refusal {
		start, _ := at.Span()
		position := jsondoc.NewLocator(c.Doc().Source).At(start)
		return &card.Refusal{Code: card.InputSemanticInvalid, Message: fmt.Sprintf(format, args...), Line: position.Line, Column: position.Column}
	}
	if strings.TrimSpace(c.Name) == "" {
		return refuse(root, `the card has no name; give it one, as in "name": "Tides"`)
	}
	skills := root.Get("skills")
	if skills == nil {
		return nil
	}
	if skills.Kind() != jsondoc.Array {
		return refuse(skills, `"skills" is %s; write a list of skills, each with an id and a name`, skills.Kind())
	}
	for i, skill := range skills.Children() {
		for _, key := range []string{"id", "name"} {
			if strings.TrimSpace(skill.Get(key).Str()) == "" {
				return refuse(skill, "skill %d has no %s; write each skill as an object with a string for \"id\" and for \"name\"", i+1, key)
			}
		}
	}
	return nil
}
