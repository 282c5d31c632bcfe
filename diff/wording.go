package diff

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/ascii"
	"github.com/agentcard/agentcard/internal/secret"
)

const (
	maxExcerpt = 160 // bytes of one value in a message
	maxListed  = 5   // values in a message
	// maxMasked bounds the search for secrets in one value, which a message for each skill may repeat.
	maxMasked = 16 << 10
)

// secretsOf returns what masks the cards' secrets in each form that a message can hold, or nil if there are none.
func secretsOf(cards ...*card.Card) *strings.Replacer {
	var forms []string
	for _, c := range cards {
		if c == nil {
			continue
		}
		for _, s := range secret.Find(c.Doc()) {
			written := c.Doc().Source[s.Start:s.End]
			// On an error, this is the text up to the escape that the secret's end cuts in two.
			plain, _ := jsontext.AppendUnquote(nil, `"`+written+`"`)
			quoted, _ := jsontext.AppendQuote(nil, plain)
			forms = append(forms, written, string(plain), strings.ToLower(string(plain)), string(quoted[1:len(quoted)-1]))
		}
	}
	if len(forms) == 0 {
		return nil
	}
	var replacements []string
	for _, form := range slices.Backward(setOf(forms)) { // a secret before those that it starts with
		if form != "" {
			replacements = append(replacements, form, "****")
		}
	}
	return strings.NewReplacer(replacements...)
}

func (c *comparison) mask(text string) string {
	if c.secrets == nil {
		return text
	}
	return c.secrets.Replace(text)
}

// excerpt masks first, since half a secret is no longer recognised.
func (c *comparison) excerpt(text string) string {
	if c.secrets != nil && len(text) > maxMasked {
		return "…"
	}
	return clip(c.mask(text))
}

// step returns a name for use in a path. One of absurd length, which every path below it would repeat, is hashed.
func step(name string) string {
	if len(name) <= 256 {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return "#" + hex.EncodeToString(sum[:8])
}

func clip(text string) string {
	if len(text) <= maxExcerpt {
		return text
	}
	return ascii.Prefix(text, maxExcerpt) + "…"
}

func (c *comparison) quote(text string) string { return `"` + c.excerpt(text) + `"` }

func (c *comparison) quoteAll(texts []string) string { return listOf(texts, ", ", c.quote) }

func listOf[T any](items []T, separator string, word func(T) string) string {
	var words []string
	for _, item := range items[:min(len(items), maxListed)] {
		words = append(words, word(item))
	}
	if len(items) > maxListed {
		words = append(words, strconv.Itoa(len(items)-maxListed)+" more")
	}
	return strings.Join(words, separator)
}

// contrast returns excerpts of two texts that show where they first differ, and a note if the eye could miss that.
func (c *comparison) contrast(old, next string) (a, b, note string) {
	if a, b = c.mask(old), c.mask(next); a == b && old != next {
		return clip(a), clip(b), " (a secret in it differs)"
	}
	common := 0
	for common < min(len(a), len(b)) && a[common] == b[common] {
		common++
	}
	common = ascii.RuneStart(a, common)
	note = lookAlikeNote(a[common:], b[common:])
	if common > maxExcerpt/2 && max(len(a), len(b)) > maxExcerpt {
		from := ascii.RuneStart(a, common-maxExcerpt/4)
		a, b = "…"+a[from:], "…"+b[from:]
	}
	return clip(a), clip(b), note
}

// lookAlikeNote names the first characters of two texts, where one may pass for the other or for nothing:
// a no-break space, a Cyrillic letter among Latin ones, a combining accent.
func lookAlikeNote(a, b string) string {
	first := func(text string) (name string, isASCII, isPlainLetter bool) {
		if text == "" {
			return "the end", true, true
		}
		r, _ := utf8.DecodeRuneInString(text)
		return fmt.Sprintf("%U", r), r < utf8.RuneSelf, r >= utf8.RuneSelf && unicode.IsLetter(r) && !unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r)
	}
	was, wasASCII, wasLetter := first(a)
	is, isASCII, isLetter := first(b)
	if wasASCII && isASCII || wasLetter && isLetter {
		return ""
	}
	return " (" + is + " in place of " + was + ")"
}
