package report

import (
	"fmt"
	"strings"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/lint"
)

// AppendRuleList writes one line for each rule.
func AppendRuleList(dst []byte, p Palette, rules []lint.Rule) []byte {
	for _, r := range rules {
		dst = fmt.Appendf(dst, "%s%-33s%s %s%-8s%s %s\n", p.Bold, r.ID, p.Reset, p.severity(r.Severity), r.Severity, p.Reset, r.Summary)
	}
	return dst
}

// AppendRule explains one rule, in text that is also Markdown.
func AppendRule(dst []byte, r lint.Rule) []byte {
	dst = fmt.Appendf(dst, "## %s\n\nSeverity: %s. %s\n\n%s\n", r.ID, r.Severity, r.Summary, r.Why)
	if r.Bad != "" {
		dst = appendExample(appendExample(dst, "Flagged", r.Bad), "Better", r.Good)
	}
	return dst
}

func appendExample(dst []byte, title, members string) []byte {
	doc, err := jsondoc.Parse([]byte("{" + members + "}"))
	if err != nil {
		panic(err) // a test parses every rule's examples
	}
	if omitted := doc.Root.Get("omit"); omitted != nil {
		title += ", without `" + strings.Join(omitted.Strings(), "` and `") + "`"
		omitted.Remove()
	}
	if doc.Root.Len() == 0 {
		return appendAll(dst, "\n", title, ".\n")
	}
	dst = appendAll(dst, "\n", title, ":\n\n")
	lines := strings.Split(string(doc.Root.Pretty()), "\n")
	for _, line := range lines[1 : len(lines)-2] {
		dst = appendAll(dst, "  ", Safe(line), "\n")
	}
	return dst
}

// AppendRuleReference writes the page docs/rules.md.
func AppendRuleReference(dst []byte, rules []lint.Rule) []byte {
	dst = append(dst, "# Lint rules\n\n`agentcard rules --format markdown` writes this page. [lint.md](lint.md) says how to turn a rule off.\n\n| Rule | Severity | Fires when |\n|---|---|---|\n"...)
	for _, r := range rules {
		dst = fmt.Appendf(dst, "| [%s](#%s) | %s | %s |\n", r.ID, strings.ReplaceAll(r.ID, ".", ""), r.Severity, r.Summary)
	}
	for _, r := range rules {
		dst = AppendRule(append(dst, '\n'), r)
	}
	return dst
}
