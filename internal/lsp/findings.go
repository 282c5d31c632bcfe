package lsp

import (
	"context"
	"errors"
	"unicode/utf8"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/internal/settings"
	"github.com/agentcard/agentcard/lint"
)

// source is the name under which editors show the findings.
const source = "agentcard"

// publish sends the findings of each document that has changed.
func (s *server) publish(ctx context.Context) error {
	for _, d := range s.documents {
		if !d.stale {
			continue
		}
		d.stale = false
		p := &protocol.PublishDiagnosticsParams{URI: uri.URI(d.uri), Diagnostics: []protocol.Diagnostic{}}
		if d.closed {
			delete(s.documents, d.uri)
		} else {
			p.Version = protocol.NewOptional(d.version)
			findings, _ := s.check(d)
			for _, f := range findings {
				p.Diagnostics = append(p.Diagnostics, d.diagnostic(f))
			}
		}
		data, err := protocol.Marshal(p)
		if err == nil {
			_, err = s.stream.Write(ctx, jsonrpc2.NewNotification(protocol.MethodTextDocumentPublishDiagnostics, data))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// check returns a document's findings, and the severities that held. It reads the settings
// each time, which is cheap, so that an editor that watches no files never sees old ones.
func (s *server) check(d *document) ([]lint.Finding, map[string]lint.Severity) {
	if !d.isCard() {
		return nil, nil
	}
	finder := settings.Finder{Fixed: s.Settings}
	severities, err := finder.Severities(d.path())
	if err != nil {
		return []lint.Finding{{Rule: "settings", Severity: lint.Error, Message: err.Error()}}, nil
	}
	if excluded, _ := finder.Excludes(d.path()); excluded {
		return nil, nil
	}
	if d.card == nil {
		return []lint.Finding{d.syntaxFinding()}, nil
	}
	return lint.Check(d.card, lint.Options{Severities: severities}).Findings, severities
}

// syntaxFinding marks one character, since editors hardly show an empty range.
func (d *document) syntaxFinding() lint.Finding {
	content, offset := d.text.content, 0
	_, err := jsondoc.Parse([]byte(content))
	if syntax, ok := errors.AsType[*jsondoc.Error](err); ok { // a refusal has lines and columns, but no offset
		offset = syntax.Offset
	}
	f := lint.Finding{Rule: string(d.refusal.Code), Severity: lint.Error, Message: d.refusal.Message, Start: offset, End: offset}
	if r, size := utf8.DecodeRuneInString(content[offset:]); size > 0 && r != '\r' && r != '\n' {
		f.End += size
	} else {
		_, size = utf8.DecodeLastRuneInString(content[:offset])
		f.Start -= size
	}
	return f
}

func (d *document) diagnostic(f lint.Finding) protocol.Diagnostic {
	severities := [...]protocol.DiagnosticSeverity{
		lint.Info: protocol.DiagnosticSeverityInformation, lint.Warning: protocol.DiagnosticSeverityWarning, lint.Error: protocol.DiagnosticSeverityError,
	}
	return protocol.Diagnostic{
		Range: d.text.rangeOf(span{f.Start, f.End}), Severity: severities[f.Severity],
		Code: protocol.String(f.Rule), Source: protocol.NewOptional(source), Message: protocol.String(report.Safe(f.Message)),
	}
}
