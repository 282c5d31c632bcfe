package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/internal/spec"
)

func (s *server) hover(d *document, p *params) any {
	if !d.wantsHelp() {
		return nil
	}
	sk := newSketch(d.text.content, d.text.offset(p.Position))
	at := sk.cursor
	if at.in == nil || at.token.start == at.token.end {
		return nil
	}
	t, field := spec.Describe(at.in)
	if t == nil {
		return nil
	}
	hover := &protocol.Hover{Range: new(d.text.rangeOf(at.token.span))}
	if at.onKey && (namesSchemes(t) || t.Elem == spec.Scheme) {
		if scheme, ok := card.FromDoc(&jsondoc.Doc{Root: sk.root}).Scheme(at.key); ok { // the card's own words, so no Markdown
			hover.Contents = &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: "Callers present " + report.Safe(scheme.Explain()) + "."}
			return hover
		}
	}
	if t.Fields != nil {
		field = t.Field(at.key)
	}
	if field == nil {
		return nil
	}
	hover.Contents = &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: describe(field)}
	return hover
}

func describe(field *spec.Field) string {
	text := "**" + field.Name + "**: " + field.Type.Kind.String() + "\n\n" + field.Help + "\n\nIn A2A " + versionNames(field.In) + "."
	if field.Required != 0 {
		text += " Required in " + versionNames(field.Required&field.In) + "."
	}
	if len(field.Values) > 0 {
		text += "\n\nUsual values: `" + strings.Join(field.Values, "`, `") + "`."
	}
	if field.Example != "" {
		text += "\n\n```json\n" + quoted(field.Name) + ": " + field.Example + "\n```"
	}
	return text
}

func versionNames(versions spec.Versions) string {
	var names []string
	for v := spec.Versions(1); v != 0; v <<= 1 {
		if versions.Has(v) {
			names = append(names, v.String())
		}
	}
	return strings.Join(slices.Compact(names), ", ")
}
