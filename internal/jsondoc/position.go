package jsondoc

import (
	"strings"
	"unicode/utf8"
)

// A Position is a place in a text. Both numbers start at 1, and columns count code points.
type Position struct{ Line, Column int }

// A Locator turns byte offsets into positions. It carries on from its last answer,
// so rising offsets cost one pass over the text in all. A copy carries on by itself.
type Locator struct {
	src     string
	lineEnd string
	offset  int
	at      Position
}

// NewLocator returns a locator for src. A byte-order mark takes no column.
func NewLocator(src string) *Locator {
	l := &Locator{src: src, lineEnd: "\n"}
	if !strings.Contains(src, "\n") {
		l.lineEnd = "\r"
	}
	l.rewind()
	return l
}

func (l *Locator) rewind() {
	l.offset, l.at = len(l.src)-len(strings.TrimPrefix(l.src, BOM)), Position{1, 1}
}

// At returns the position of a byte offset.
func (l *Locator) At(offset int) Position {
	if offset < l.offset {
		l.rewind()
	}
	offset = min(max(offset, l.offset), len(l.src))
	passed := l.src[l.offset:offset]
	if last := strings.LastIndex(passed, l.lineEnd); last >= 0 {
		l.at = Position{l.at.Line + strings.Count(passed, l.lineEnd), 1}
		passed = passed[last+1:]
	}
	l.at.Column += utf8.RuneCountInString(passed)
	l.offset = offset
	return l.at
}
