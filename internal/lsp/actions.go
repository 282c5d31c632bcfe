package lsp

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/lint"
)

const fixAllKind = protocol.CodeActionKindSourceFixAll + "." + source

// maxQuickFixes bounds the menu. Each entry costs a run of the linter.
const maxQuickFixes = 12

func (s *server) codeActions(d *document, p *params) any {
	actions := []protocol.CodeAction{}
	findings, severities := s.check(d)
	findings = slices.DeleteFunc(findings, func(f lint.Finding) bool { return f.Fix == nil })
	offer := func(action protocol.CodeAction, only func(lint.Finding) bool) {
		// A signed card gives an error, and so no action: any edit would break its signatures.
		if repaired, fixed, err := lint.Repair(d.card, lint.RepairOptions{Severities: severities, Only: only}); err == nil && len(fixed) > 0 {
			action.Title = report.Safe(action.Title)
			action.Edit = &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{uri.URI(d.uri): {d.text.editTo(repaired.Doc().Source)}}}
			actions = append(actions, action)
		}
	}
	if isWanted(protocol.CodeActionKindQuickFix, p.Context.Only) {
		near := d.findingsAt(findings, p.Range)
		for _, f := range near {
			action := protocol.CodeAction{
				Title: f.Fix.Title, Kind: new(protocol.CodeActionKindQuickFix), IsPreferred: new(f.Fix.Safe), Diagnostics: []protocol.Diagnostic{d.diagnostic(f)},
			}
			if !f.Fix.Safe {
				action.Title += " (a guess)"
			}
			offer(action, func(other lint.Finding) bool {
				return other.Rule == f.Rule && other.Start == f.Start && other.Message == f.Message
			})
		}
		for i, f := range near {
			isAlike := func(other lint.Finding) bool { return other.Rule == f.Rule && other.Fix.Safe == f.Fix.Safe }
			if n := count(findings, isAlike); n > 1 && !slices.ContainsFunc(near[:i], isAlike) {
				offer(protocol.CodeAction{Title: fmt.Sprintf("Fix all %d findings of %s", n, f.Rule), Kind: new(protocol.CodeActionKindQuickFix)}, isAlike)
			}
		}
	}
	if isWanted(fixAllKind, p.Context.Only) && slices.ContainsFunc(findings, func(f lint.Finding) bool { return f.Fix.Safe }) {
		offer(protocol.CodeAction{Title: "Make every safe fix in this card", Kind: new(fixAllKind)}, nil)
	}
	return actions
}

func count(findings []lint.Finding, match func(lint.Finding) bool) (n int) {
	for _, f := range findings {
		if match(f) {
			n++
		}
	}
	return n
}

// isWanted reports whether the editor asks for that kind, or for a more general one.
func isWanted(kind protocol.CodeActionKind, only []protocol.CodeActionKind) bool {
	return len(only) == 0 || slices.ContainsFunc(only, func(asked protocol.CodeActionKind) bool {
		return strings.HasPrefix(string(kind)+".", string(asked)+".")
	})
}

// findingsAt returns the findings that touch a range or, if none does, its lines.
func (d *document) findingsAt(findings []lint.Finding, r protocol.Range) []lint.Finding {
	within := func(from, to protocol.Position) []lint.Finding {
		start, end := d.text.offset(from), d.text.offset(to)
		return slices.DeleteFunc(slices.Clone(findings), func(f lint.Finding) bool { return f.End < start || f.Start > end })
	}
	near := within(r.Start, r.End)
	if len(near) == 0 {
		near = within(protocol.Position{Line: r.Start.Line}, protocol.Position{Line: r.End.Line, Character: uint32(len(d.text.content))})
	}
	return near[:min(len(near), maxQuickFixes)]
}

// editTo returns the smallest single edit that gives another text, so that the cursor and marks around it stay.
func (t *text) editTo(next string) protocol.TextEdit {
	old := t.content
	isBoundary := func(i int) bool {
		return i == 0 || i == len(old) || utf8.RuneStart(old[i]) && old[i-1:i+1] != "\r\n"
	}
	head, tail := 0, 0
	for head < min(len(old), len(next)) && old[head] == next[head] {
		head++
	}
	for !isBoundary(head) {
		head--
	}
	for head+tail < min(len(old), len(next)) && old[len(old)-1-tail] == next[len(next)-1-tail] {
		tail++
	}
	for !isBoundary(len(old) - tail) {
		tail--
	}
	return protocol.TextEdit{Range: t.rangeOf(span{head, len(old) - tail}), NewText: next[head : len(next)-tail]}
}
