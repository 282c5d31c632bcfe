// Package text writes the catalog's results for a terminal.
package text

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/internal/secret"
	"github.com/agentcard/agentcard/lint"
)

// AppendResult writes what became of one card, with its findings and its diff.
func AppendResult(dst []byte, p report.Palette, r catalog.ImportResult) []byte {
	if r.Error != nil {
		dst = report.AppendError(fmt.Appendf(dst, "%s%-9s%s ", p.Red, report.Safe(string(r.Outcome)), p.Reset), p, r.Source, r.Error)
	} else {
		colour := map[catalog.Outcome]string{catalog.Created: p.Green, catalog.Updated: p.Yellow, catalog.Unchanged: p.Dim}[r.Outcome]
		facts := fmt.Sprintf("revision %d, %s %s, grade %s", r.Revision, r.Format, r.Spec, r.Grade)
		if r.Format == "" {
			facts = "changed meanwhile by another writer"
		} else if r.Undeleted {
			facts += ", undeleted"
		}
		dst = fmt.Appendf(dst, "%s%-9s%s %s (%s) from %s\n", colour, report.Safe(string(r.Outcome)), p.Reset, report.Safe(r.ID), report.Safe(facts), report.Safe(r.Source))
	}
	if dst = appendFindings(dst, p, r.Findings); r.Diff != nil {
		for line := range bytes.Lines(report.AppendChanges(nil, p, *r.Diff)) {
			dst = append(append(dst, "  "...), line...)
		}
	}
	return dst
}

func appendFindings(dst []byte, p report.Palette, findings []lint.Finding) []byte {
	for _, f := range findings {
		colour := map[lint.Severity]string{lint.Error: p.Red, lint.Warning: p.Yellow, lint.Info: p.Blue}[f.Severity]
		dst = fmt.Appendf(dst, "  %d:%d %s%s%s %s %s[%s]%s\n", f.Line, f.Column, colour, f.Severity, p.Reset, report.Safe(f.Message), p.Dim, report.Safe(f.Rule), p.Reset)
	}
	return dst
}

// AppendTotals sums up an import.
func AppendTotals(dst []byte, counts map[catalog.Outcome]int, dryRun bool) []byte {
	dst = fmt.Appendf(dst, "%d created, %d updated, %d unchanged, %d refused.", counts[catalog.Created], counts[catalog.Updated], counts[catalog.Unchanged], counts[catalog.Refused])
	if dryRun {
		dst = append(dst, " This was a dry run: nothing was saved."...)
	}
	return append(dst, '\n')
}

// Detail describes an agent: first what the catalog knows of it, and then its card.
func Detail(p report.Palette, d *catalog.Detail) []byte {
	dst := fmt.Appendf(nil, "%s%s%s, revision %d of %d\n", p.Bold, report.Safe(d.ID), p.Reset, d.Revision, d.LatestRevision)
	row := func(label, value string) {
		dst = fmt.Appendf(dst, "  %s%-10s%s %s\n", p.Dim, label, p.Reset, report.Safe(value))
	}
	if d.IsRemoved() {
		row("Removed", when(d.RemovedAt)+"; `agentcard catalog undelete` brings it back")
	}
	row("Namespace", d.Namespace)
	row("Source", d.Source.String())
	row("Imported", when(d.UpdatedAt)+" by "+d.UpdatedBy)
	if h := d.Health; h.Status != catalog.Unwatched {
		row("Health", strings.TrimSuffix(fmt.Sprintf("%s at %s: %s", h.Status, when(h.CheckedAt), h.Message), ": "))
	}
	row("Signature", strings.TrimSpace(d.Signature.Status+" "+d.Signature.KeyID))
	row("Grade", fmt.Sprintf("%s (%d)", d.Grade, d.Score))
	if masked, err := card.Parse([]byte(secret.Masked(d.Card.Doc()))); err == nil {
		dst = report.AppendCard(append(dst, '\n'), p, masked)
	}
	if len(d.Findings) > 0 {
		dst = appendFindings(fmt.Appendf(dst, "\n%sFindings%s\n", p.Bold, p.Reset), p, d.Findings)
	}
	return dst
}

// Agents lists agents.
func Agents(agents []*catalog.Agent) []byte {
	return table("No agents.", "ID\tNAME\tVERSION\tREVISION\tSKILLS\tGRADE\tHEALTH", agents, func(a *catalog.Agent) []string {
		return []string{a.ID, short(a.Name), short(a.Version), strconv.Itoa(a.Revision), strconv.Itoa(len(a.Skills)), a.Grade, string(a.Health.Status)}
	})
}

// History lists revisions.
func History(revisions []catalog.Revision) []byte {
	return table("No revisions.", "REVISION\tVERSION\tWHEN\tBY\tCHANGE", revisions, func(r catalog.Revision) []string {
		return []string{strconv.Itoa(r.Revision), short(r.Version), when(r.CreatedAt), r.CreatedBy, marked(r.Breaking, r.Summary)}
	})
}

// Changes lists the feed.
func Changes(changes []catalog.Change) []byte {
	return table("No changes.", "WHEN\tAGENT\tWHAT\tBY\tCHANGE", changes, func(c catalog.Change) []string {
		return []string{when(c.At), c.Agent, string(c.Kind), c.By, marked(c.Breaking, c.Summary)}
	})
}

// Tokens lists tokens.
func Tokens(tokens []catalog.Token) []byte {
	return table("No tokens.", "ID\tNAME\tROLE\tNAMESPACE\tCREATED\tREVOKED", tokens, func(t catalog.Token) []string {
		return []string{t.ID, t.Name, string(t.Role), t.Namespace, when(t.CreatedAt), when(t.RevokedAt)}
	})
}

func table[T any](none, heading string, rows []T, cells func(T) []string) []byte {
	if len(rows) == 0 {
		return []byte(none + "\n")
	}
	var out bytes.Buffer
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, heading)
	for _, row := range rows {
		line := cells(row)
		for i, cell := range line {
			line[i] = report.Safe(cell)
		}
		fmt.Fprintln(w, strings.Join(line, "\t"))
	}
	_ = w.Flush() // a buffer doesn't fail
	return out.Bytes()
}

// short keeps one long text from widening every row.
func short(text string) string {
	if cut := fmt.Sprintf("%.40s", text); cut != text {
		return cut + "…"
	}
	return text
}

func marked(breaking bool, summary string) string {
	if breaking {
		return strings.TrimSpace("BREAKING " + summary)
	}
	return summary
}

func when(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format(time.DateTime)
}
