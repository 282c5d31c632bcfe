package web

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/secret"
	"github.com/agentcard/agentcard/lint"
)

const (
	linesPerPage = 1000
	// deepestHang leaves a wrapped line some room on a narrow screen.
	deepestHang = 16
)

// A rawCard is a page of a card's own text.
type rawCard struct {
	Lines []rawLine
	// Secrets counts what is masked. Indented is set for a card that came on one line.
	Secrets  int
	Indented bool
}

type rawLine struct {
	Number, Indent int
	Spans          []span
	// Severity is that of the worst finding that starts on the line.
	Severity lint.Severity
}

var jsonString = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"?(\s*:)?`) })

func rawCardOf(c *card.Card, findings []lint.Finding, here address) (*rawCard, pager) {
	secrets := secret.Find(c.Doc())
	raw := &rawCard{Secrets: len(secrets)}
	text := strings.TrimRight(strings.TrimPrefix(secret.Mask(c.Doc().Source, secrets), jsondoc.BOM), " \r\n")
	if !strings.Contains(text, "\n") {
		if value := jsontext.Value(text); value.Indent(jsontext.WithIndent("  ")) == nil {
			text, findings, raw.Indented = string(value), nil, true
		}
	}
	lines, place := pageOf(strings.Split(text, "\n"), linesPerPage, here)
	for i, line := range lines {
		line = shown(strings.ReplaceAll(line, "\t", "  "), proseLength)
		indent := min(len(line)-len(strings.TrimLeft(line, " ")), deepestHang)
		raw.Lines = append(raw.Lines, rawLine{Number: place.From + i, Indent: indent, Spans: coloured(line)})
	}
	for _, f := range findings {
		if f.Line >= place.From && f.Line <= place.To {
			line := &raw.Lines[f.Line-place.From]
			line.Severity = max(line.Severity, f.Severity)
		}
	}
	return raw, place
}

// coloured picks out the keys and the strings in a line of JSON.
func coloured(line string) []span {
	var spans []span
	at := 0
	for _, found := range jsonString().FindAllStringSubmatchIndex(line, -1) {
		end, kind := found[1], "string"
		if colon := found[2]; colon >= 0 {
			end, kind = colon, "key"
		}
		spans, at = append(spans, span{Text: line[at:found[0]]}, span{line[found[0]:end], kind}), end
	}
	return slices.DeleteFunc(append(spans, span{Text: line[at:]}), func(s span) bool { return s.Text == "" })
}
