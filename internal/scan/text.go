package scan

import (
	"fmt"
	"strings"

	"github.com/agentcard/agentcard/internal/report"
)

const (
	idWidth      = len("required-fields")
	briefDetails = 2
)

func (s Status) coloured(p report.Palette) string {
	return map[Status]string{Pass: p.Green, Warn: p.Yellow, Fail: p.Red, Skip: p.Dim}[s] + string(s) + p.Reset
}

// AppendTarget writes every attempt and every check, for a person.
func AppendTarget(dst []byte, p report.Palette, t Target) []byte {
	dst = fmt.Appendf(dst, "%s%s%s%s\n", p.Bold, report.Safe(t.Address), p.Reset, t.nameSuffix())
	for _, attempt := range t.Attempts {
		dst = fmt.Appendf(dst, "  %s%s%s\n", p.Dim, report.Safe(attempt.String()), p.Reset)
	}
	dst = append(dst, '\n')
	var probed string
	counts := map[Status]int{}
	for _, c := range t.Checks {
		if counts[c.Status]++; c.Status == Skip && t.CardURL == "" {
			continue // they would all say that there is no card
		}
		if c.Interface != probed && c.Interface != "" {
			probed = c.Interface
			dst = fmt.Appendf(dst, "\n  %s%s%s\n", p.Bold, report.Safe(probed), p.Reset)
		}
		dst = appendCheck(dst, p, c)
	}
	return fmt.Appendf(dst, "\nResult: %s. %d passed, %d warned, %d failed, %d skipped (the four basic checks: %s).\n",
		t.Status.coloured(p), counts[Pass], counts[Warn], counts[Fail], counts[Skip], t.Basic)
}

func (t Target) nameSuffix() string {
	if t.Name == "" {
		return ""
	}
	return " (" + report.Safe(t.Name) + ")"
}

func appendCheck(dst []byte, p report.Palette, c Check) []byte {
	indent := strings.Repeat(" ", len("  pass  ")+idWidth+2)
	dst = fmt.Appendf(dst, "  %s  %-*s  %s\n", c.Status.coloured(p), idWidth, c.ID, report.Safe(c.Message))
	for _, detail := range c.Details {
		dst = fmt.Appendf(dst, "%s%s- %s%s\n", indent, p.Dim, report.Safe(detail), p.Reset)
	}
	if c.Remedy != "" {
		dst = fmt.Appendf(dst, "%s%sfix:%s %s\n", indent, p.Blue, p.Reset, report.Safe(c.Remedy))
	}
	return dst
}

// AppendBrief writes one target among many: a line that names its warnings, and its failures with their first details.
func AppendBrief(dst []byte, p report.Palette, t Target) []byte {
	var warnings []string
	for _, problem := range t.Problems() {
		if problem.Status == Warn {
			warnings = append(warnings, problem.ID)
		}
	}
	dst = fmt.Appendf(dst, "%s  %s%s%s%s", t.Status.coloured(p), p.Bold, report.Safe(t.Address), p.Reset, t.nameSuffix())
	if warnings != nil {
		dst = fmt.Appendf(dst, "  %swarnings: %s%s", p.Dim, strings.Join(warnings, ", "), p.Reset)
	}
	dst = append(dst, '\n')
	for _, c := range t.Checks {
		if c.Status == Fail {
			if c.Details = c.Details[:min(len(c.Details), briefDetails)]; c.Interface != "" {
				c.Message = c.Interface + ": " + c.Message
			}
			dst = appendCheck(dst, p, c)
		}
	}
	return dst
}

// AppendSummary writes the totals of many targets.
func AppendSummary(dst []byte, p report.Palette, s Summary) []byte {
	dst = fmt.Appendf(dst, "\n%s: %d passed, %d warned, %d failed. The basic verdict passes for %d.\n", report.Count(s.Targets, "site"), s.Pass, s.Warn, s.Fail, s.BasicPass)
	for _, problem := range s.Problems {
		dst = fmt.Appendf(dst, "  %s  %-*s  %s\n", problem.Status.coloured(p), idWidth, problem.ID, report.Count(problem.Targets, "site"))
	}
	return dst
}

// AppendProgress writes a bar without a line end.
func AppendProgress(dst []byte, done, total int) []byte {
	const width = 24
	filled := width * done / total
	return fmt.Appendf(dst, "%s%s %d/%d", strings.Repeat("█", filled), strings.Repeat("░", width-filled), done, total)
}
