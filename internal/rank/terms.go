package rank

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// maxWordBytes keeps hashes and encoded blobs out of the vocabulary.
const maxWordBytes = 96

// termOf returns the form in which a word is indexed, or "" if it is not.
func termOf(spelling string) string {
	if len(spelling) > maxWordBytes || isStopWord(spelling) {
		return ""
	}
	return stem(fold(spelling))
}

func isStopWord(spelling string) bool {
	if spelling == "" || !stopOutlines()[outline(spelling)] && isASCII(spelling) {
		return false
	}
	return stopWords()[fold(spelling)] && !isAcronym(spelling)
}

// stopOutlines spares most words the lookup. An index for one query makes it for every word of a catalog.
var stopOutlines = sync.OnceValue(func() *[1 << 14]bool {
	var outlines [1 << 14]bool
	for word := range stopWords() {
		outlines[outline(word)] = true
	}
	return &outlines
})

// outline is a word's length with its first and last letter, in either case.
func outline(word string) int {
	return len(word)%16<<10 | int(word[0]%32)<<5 | int(word[len(word)-1]%32)
}

// isAcronym tells "IT", "US" and "WHO" from the stop words.
func isAcronym(s string) bool {
	return len(s) > 1 && strings.ToUpper(s) == s
}

func stem(folded string) string {
	// The stemmer leaves the plural on a word without vowels, such as "pdfs".
	if singular, ok := strings.CutSuffix(folded, "s"); ok && len(singular) >= 3 && !strings.ContainsAny(singular, "aeiouy'") {
		return singular
	}
	env := snowballstem.NewEnv(folded)
	english.Stem(env)
	return env.Current()
}

// fold removes the differences of case, width and accent.
func fold(s string) string {
	if isASCII(s) {
		return strings.ToLower(s)
	}
	var b strings.Builder
	for _, r := range norm.NFKD.String(s) {
		r = unicode.ToLower(r)
		if plain := unaccented(r); plain != "" {
			b.WriteString(plain)
		} else if !isDecoration(r) {
			b.WriteRune(r)
		}
	}
	return norm.NFC.String(b.String())
}

// isDecoration reports what writers may leave out: accents, Hebrew and Arabic
// vowel points, and invisible characters. Other scripts' marks are letters.
func isDecoration(r rune) bool {
	return (r < 0x0700 && unicode.Is(unicode.Mn, r)) || unicode.In(r, unicode.Cf, unicode.Variation_Selector)
}

// unaccented covers the letters that Unicode doesn't decompose.
func unaccented(r rune) string {
	switch r {
	case 'ß':
		return "ss"
	case 'æ':
		return "ae"
	case 'œ':
		return "oe"
	case 'ø':
		return "o"
	case 'ł':
		return "l"
	case 'đ':
		return "d"
	case 'ı':
		return "i"
	case 'ς':
		return "σ"
	case '’':
		return "'"
	}
	return ""
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
