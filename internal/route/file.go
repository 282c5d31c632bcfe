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
}

// ReadLines returns the lines of a text file that are not empty.
func ReadLines(from io.Reader) ([]Line, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(from, unicode.BOMOverride(transform.Nop)), maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxFileBytes {
		return nil, &card.Refusal{Code: card.InputTooLarge, Message: "the file is larger than 32 MiB; split it"}
	}
	var lines []Line
	for i, text := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n") {
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			return nil, &card.Refusal{Code: card.InputEncodingInvalid, Line: i + 1, Column: 1, Message: "this line is not UTF-8 text; save the file as UTF-8"}
		}
		if text = strings.TrimSpace(text); text != "" {
			lines = append(lines, Line{i + 1, text})
		}
	}
	return lines, nil
}
