package route

import (
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/agentcard/agentcard/card"
)

const maxFileBytes = 32 << 20

// A Line is a line of a file, without the space around it.
type Line struct {
	Number int
	Text   string
	// Damaged is set where Text has U+FFFD in place of bytes that are no UTF-8 text.
	Damaged bool
}

// Refusal says why the line can't be read, and is nil if it can.
func (l Line) Refusal() *card.Refusal {
	if !l.Damaged {
		return nil
	}
	return &card.Refusal{Code: card.InputEncodingInvalid, Line: l.Number, Column: 1, Message: "this line is not UTF-8 text; save the file as UTF-8"}
}

// ReadLines returns the lines of a text file that are not empty. One that can't be read is
// among them, and costs no other.
func ReadLines(from io.Reader) ([]Line, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(from, unicode.BOMOverride(transform.Nop)), maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxFileBytes {
		return nil, &card.Refusal{Code: card.InputTooLarge, Message: "the file is larger than 32 MiB; split it"}
	}
	// Files that were joined have a byte-order mark in the middle. A NUL is UTF-8, but no text.
	tidy := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "", "\x00", "\xff")
	var lines []Line
	for i, text := range strings.Split(tidy.Replace(string(data)), "\n") {
		if text = strings.TrimSpace(text); text != "" {
			lines = append(lines, Line{i + 1, strings.ToValidUTF8(text, string(utf8.RuneError)), !utf8.ValidString(text)})
		}
	}
	return lines, nil
}
