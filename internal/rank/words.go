package rank

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/words"
)

// shape says how a word was cut from its text.
type shape uint8

const (
	plain     shape = iota
	compound        // a whole camelCase word, whose parts follow
	part            // a part of the compound before it
	pair            // two neighbouring characters of a script without spaces
	character       // a Han character that is also in a pair
)

// word is a range of bytes in a text. Words may overlap.
type word struct {
	start, end int
	shape      shape
}

// addsLength is false for the words that only repeat others in another cut.
func (w word) addsLength() bool { return w.shape != compound && w.shape != character }

// appendWords adds the words of text. Most are plain English between spaces,
// and need none of the rules in appendSegments.
func appendWords(out []word, text string) []word {
	for start := 0; start < len(text); {
		end := start
		if (text[end]|0x20)-'a' < 26 {
			end++
			for end < len(text) && text[end]-'a' < 26 {
				end++
			}
		}
		next := end
		if next < len(text) && text[next] != ' ' && strings.IndexByte(".,?!", text[next]) >= 0 {
			next++
		}
		if next == len(text) || text[next] == ' ' {
			if end > start {
				out = append(out, word{start, end, plain})
			}
		} else {
			chunk, _, _ := strings.Cut(text[next:], " ")
			next += len(chunk)
			out = appendSegments(out, text[:next], start)
		}
		start = next + 1
	}
	return out
}

// appendSegments cuts text from an offset on at Unicode's word boundaries, and
// then further, since those leave identifiers whole and Chinese and Japanese in
// single characters.
func appendSegments(out []word, text string, offset int) []word {
	var run unspacedRun
	for segments := words.FromString(text[offset:]); segments.Next(); {
		start, end := offset+segments.Start(), offset+segments.End()
		if first, _ := utf8.DecodeRuneInString(text[start:]); scriptOf(first) != spaced {
			out = run.extend(out, text, start, end)
		} else {
			out = appendIdentifier(run.flush(out), text, start, end)
		}
	}
	return run.flush(out)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// appendIdentifier cuts at underscores and dots. An apostrophe or an invisible
// character stays inside its word.
func appendIdentifier(out []word, text string, start, end int) []word {
	from := -1
	for i, r := range text[start:end] {
		switch {
		case isWordRune(r):
			if from < 0 {
				from = start + i
			}
		case from >= 0 && r != '\'' && r != '’' && !unicode.In(r, unicode.M, unicode.Cf):
			out, from = appendCamel(out, text, from, start+i), -1
		}
	}
	if from < 0 {
		return out
	}
	out = appendCamel(out, text, from, end)
	if end-from > 1 {
		return out
	}
	// C, C++ and C# are three things.
	for _, sign := range []string{"++", "#"} {
		if strings.HasPrefix(text[end:], sign) {
			out[len(out)-1].end += len(sign)
		}
	}
	return out
}

// appendCamel keeps the whole beside the parts, so that "youtube" finds
// "YouTube" and "weather" finds "getWeather".
func appendCamel(out []word, text string, start, end int) []word {
	whole, from := len(out), start
	out = append(out, word{start, end, plain})
	var previous rune
	for i, r := range text[start:end] {
		if at := start + i; i > 0 && startsPart(previous, r, text[at+utf8.RuneLen(r):end], at-from) {
			out, from = append(out, word{from, at, part}), at
		}
		if !unicode.IsMark(r) {
			previous = r
		}
	}
	if from > start {
		out[whole].shape = compound
		out = append(out, word{from, end, part})
	}
	return out
}

// startsPart reports whether r, followed by rest, begins a new part of a word
// whose current part is partBytes long.
func startsPart(previous, r rune, rest string, partBytes int) bool {
	if unicode.IsDigit(r) {
		return unicode.IsLetter(previous) && partBytes > 3 // "oauth2", but not "mp3"
	}
	if !unicode.IsUpper(r) {
		return false
	}
	if unicode.IsLower(previous) {
		return true
	}
	next, _ := utf8.DecodeRuneInString(rest)
	return unicode.IsLower(next) && rest != "s" // "PDFReader", but not "PDFs"
}
