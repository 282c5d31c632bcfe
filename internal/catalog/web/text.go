package web

import (
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/internal/secret"
)

// The most characters that a page shows of one text. The card itself has the rest.
const (
	shortLength = 80
	lineLength  = 300
	proseLength = 4000
)

// secretReach is how far past a cut a secret is followed, so that one that spans the cut is still known.
const secretReach = 4096

// shown makes a stranger's text fit to show: cut to a length, its secrets masked, and nothing in it that
// hides or reorders text. The templates then escape it.
func shown(text string, length int) string {
	text = secret.MaskText(text[:min(len(text), length*utf8.UTFMax+secretReach)])
	for at := range text {
		if length--; length < 0 {
			return visible(text[:at]) + "…"
		}
	}
	return visible(text)
}

// visible keeps line breaks, and writes other control characters as escapes.
func visible(text string) string {
	lines := strings.Split(strings.Map(func(r rune) rune {
		switch r {
		case '\t':
			return ' '
		case '\r', '\u200E', '\u200F', '\uFEFF': // right-to-left text is full of direction marks, and they override nothing
			return -1
		}
		return r
	}, text), "\n")
	for i, line := range lines {
		lines[i] = report.Safe(line)
	}
	return strings.Join(lines, "\n")
}

// isPlain reports whether a text may stand as it is in a link, a filter or the clipboard.
func isPlain(text string) bool {
	return len(text) <= 2048 && secret.MaskText(text) == text && report.Safe(text) == text
}

// isLink reports whether a card's URL may be a link.
func isLink(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && u.User == nil && isPlain(text)
}

// A span is a piece of a text, and what to make of it.
type span struct{ Text, Kind string }

// marked cuts a text into spans at the matches of a search. Of a long text it keeps the part around the first.
func marked(text string, ranges [][2]int) []span {
	const lead = 60
	if len(ranges) == 0 {
		return []span{{Text: shown(text, lineLength)}}
	}
	text = secret.MaskText(text) // the offsets stay
	runeStart := func(at int) int {
		for at < len(text) && !utf8.RuneStart(text[at]) {
			at++
		}
		return min(at, len(text))
	}
	var spans []span
	at := 0
	if ranges[0][1] > 2*lead {
		at = runeStart(max(ranges[0][0]-lead, 0))
		at += strings.IndexByte(text[at:ranges[0][0]], ' ') + 1
		spans = append(spans, span{Text: "…"})
	}
	end := runeStart(at + lineLength)
	for _, r := range ranges {
		if r[1] > end {
			break
		}
		spans = append(spans, span{Text: visible(text[at:r[0]])}, span{visible(text[r[0]:r[1]]), "mark"})
		at = r[1]
	}
	if spans = append(spans, span{Text: visible(text[at:end])}); end < len(text) {
		spans = append(spans, span{Text: "…"})
	}
	return spans
}
