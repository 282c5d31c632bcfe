package card

import (
	"strings"
	"unicode"
)

// Slug turns a name in any script into an id: lower case, with a hyphen between words.
func Slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) || unicode.Is(unicode.Variation_Selector, r)
	})
	return strings.Join(words, "-")
}

// SplitList splits what a person typed into items, trimmed and without blanks: "a, b, " gives a and b.
func SplitList(text, separator string) []string {
	items := []string{}
	for item := range strings.SplitSeq(text, separator) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
