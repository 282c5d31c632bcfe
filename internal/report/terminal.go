// Package report writes results for people and for programs.
package report

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agentcard/agentcard/internal/ascii"
	"github.com/agentcard/agentcard/internal/jsondoc"
)

// Safe makes a stranger's text fit for one line of a terminal or a log: whatever could move the
// cursor, start a new line, reorder the text or hide in it is written as an escape.
func Safe(text string) string {
	plain := ascii.PrintablePrefix(text)
	if plain == len(text) || !strings.ContainsFunc(text[plain:], isUnsafe) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if isUnsafe(r) {
			quoted := strconv.QuoteRuneToASCII(r)
			b.WriteString(quoted[1 : len(quoted)-1])
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func isUnsafe(r rune) bool { return r == utf8.RuneError || jsondoc.IsHidden(r) }

// A Palette holds a terminal's escape codes. In the zero value they are empty, for plain text.
type Palette struct{ Bold, Dim, Red, Yellow, Green, Blue, Reset string }

// Colours is the palette for a terminal.
var Colours = Palette{"\x1b[1m", "\x1b[2m", "\x1b[31m", "\x1b[33m", "\x1b[32m", "\x1b[34m", "\x1b[0m"}

// Count writes a number with its noun: "1 card", "2 cards".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

func appendAll(dst []byte, parts ...string) []byte {
	for _, part := range parts {
		dst = append(dst, part...)
	}
	return dst
}
