package lsp

import (
	"slices"
	"unicode/utf16"

	"go.lsp.dev/protocol"
)

// A text converts between byte offsets and the protocol's positions, which count UTF-16 units
// on lines that end in LF, CRLF or CR.
type text struct {
	content    string
	lineStarts []int
	// The last answer, from which the next on the same line carries on: a minified card is all one line.
	lastOffset int
	last       protocol.Position
}

func newText(content string) *text {
	t := &text{content: content, lineStarts: []int{0}}
	for i := range len(content) {
		if content[i] == '\n' || content[i] == '\r' && (i+1 == len(content) || content[i+1] != '\n') {
			t.lineStarts = append(t.lineStarts, i+1)
		}
	}
	return t
}

func units(s string) (n uint32) {
	for _, r := range s {
		n += uint32(utf16.RuneLen(r))
	}
	return n
}

func (t *text) position(offset int) protocol.Position {
	next, _ := slices.BinarySearch(t.lineStarts, offset+1)
	if line := uint32(next - 1); line != t.last.Line {
		t.lastOffset, t.last = t.lineStarts[line], protocol.Position{Line: line}
	}
	if offset >= t.lastOffset {
		t.last.Character += units(t.content[t.lastOffset:offset])
	} else {
		t.last.Character -= units(t.content[offset:t.lastOffset])
	}
	t.lastOffset = offset
	return t.last
}

// A span is a range of bytes.
type span struct{ start, end int }

func (t *text) rangeOf(s span) protocol.Range {
	return protocol.Range{Start: t.position(s.start), End: t.position(s.end)}
}

// offset takes a position past the end of its line, or of the text, to mean that end.
func (t *text) offset(p protocol.Position) int {
	if int(p.Line) >= len(t.lineStarts) {
		return len(t.content)
	}
	start, passed := t.lineStarts[p.Line], uint32(0)
	for i, r := range t.content[start:] {
		if passed >= p.Character || r == '\n' || r == '\r' {
			return start + i
		}
		passed += uint32(utf16.RuneLen(r))
	}
	return len(t.content)
}
