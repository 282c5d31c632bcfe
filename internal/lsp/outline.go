package lsp

import (
	"cmp"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/report"
)

// outline lists the skills, by id.
func (s *server) outline(d *document, _ *params) any {
	symbols := []protocol.DocumentSymbol{}
	if !d.wantsHelp() {
		return symbols
	}
	sk := newSketch(d.text.content, -1)
	for _, skill := range sk.root.Get("skills").Elements() {
		if skill.Kind() != jsondoc.Object {
			continue
		}
		id, name := skill.Get("id"), skill.Get("name")
		symbols = append(symbols, protocol.DocumentSymbol{
			Name:   report.Safe(cmp.Or(strings.TrimSpace(id.Str()), strings.TrimSpace(name.Str()), "(no id)")), // editors refuse a blank name
			Detail: new(report.Safe(name.Str())), Kind: protocol.SymbolKindFunction,
			Range: d.text.rangeOf(sk.spans[skill]), SelectionRange: d.text.rangeOf(sk.spans[cmp.Or(id, name, skill)]),
		})
	}
	return symbols
}
