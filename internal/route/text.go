package route

import (
	"fmt"
	"strings"

	"github.com/agentcard/agentcard/internal/rank"
	"github.com/agentcard/agentcard/internal/report"
)

// Caveat ends every report for a person.
const Caveat = "This goes by words alone: it is a lexical stand-in for the choice of a calling model, which also knows what they mean."

// maxListed is the most conflicts or untested skills that a report for a person lists.
const maxListed = 20

// AppendResults writes the skills that fit a request, and why each does.
func AppendResults(dst []byte, p report.Palette, request string, results []Result) []byte {
	dst = fmt.Appendf(dst, "%s%s%s\n", p.Bold, report.Safe(request), p.Reset)
	if len(results) == 0 {
		dst = append(dst, "  No skill fits.\n"...)
	}
	for i, r := range results {
		dst = fmt.Appendf(dst, "  %d. %s  %.2f  %s\n     %s\n", i+1, report.Safe(r.String()), r.Score, place(p, r.Ref), report.Safe(r.why()))
	}
	return append(dst, '\n')
}

func place(p report.Palette, r Ref) string { return p.Dim + report.Safe(r.Path) + p.Reset }

// why reads like: tide (name, tags), wether → weather (typo; description).
func (r Result) why() string {
	var reasons []string
	for _, reason := range r.Reasons() {
		var fields []string
		for _, field := range reason.Fields {
			fields = append(fields, fieldName(field))
		}
		if where := strings.Join(fields, ", "); reason.Kind == rank.Exact {
			reasons = append(reasons, fmt.Sprintf("%s (%s)", reason.Text, where))
		} else {
			reasons = append(reasons, fmt.Sprintf("%s → %s (%s; %s)", reason.Word, reason.Text, reason.Kind, where))
		}
	}
	return strings.Join(reasons, ", ")
}

func fieldName(field rank.Field) string {
	switch field {
	case rank.AgentName:
		return "agent's name"
	case rank.AgentDescription:
		return "agent's description"
	}
	return string(field)
}

// AppendReport writes each miss, the conflicts and a total. noun is what a request is called.
func AppendReport(dst []byte, p report.Palette, r Report, noun string) []byte {
	for _, m := range r.Misses {
		dst = appendMiss(dst, p, m)
	}
	if len(r.Conflicts) > 0 {
		dst = fmt.Appendf(dst, "%sSkills that take each other's requests%s\n", p.Bold, p.Reset)
		dst = appendList(dst, r.Conflicts, func(c Conflict) string {
			line := fmt.Sprintf("%s loses %d to %s", c.Skill, c.Lost, c.Rival)
			if c.Took > 0 {
				line += fmt.Sprintf(", and takes %d from it", c.Took)
			}
			if c.Skill.String() == c.Rival.String() {
				line += fmt.Sprintf(" (%s, %s)", c.Skill.Path, c.Rival.Path)
			}
			return report.Safe(line) + "\n    " + report.Safe(c.Advice)
		})
	}
	if len(r.Untested) > 0 {
		dst = fmt.Appendf(dst, "%sNot tested, for want of examples%s\n", p.Bold, p.Reset)
		dst = appendList(dst, r.Untested, func(r Ref) string { return report.Safe(r.String()) + "  " + place(p, r) })
	}
	colour := p.Green
	if len(r.Misses) > 0 {
		colour = p.Red
	}
	return fmt.Appendf(dst, "%s%d of %s passed.%s\n", colour, r.Reached, report.Count(r.Total, noun), p.Reset)
}

func appendMiss(dst []byte, p report.Palette, m Miss) []byte {
	dst = fmt.Appendf(dst, "%s%s%s: %s%s%s", p.Red, m.Outcome, p.Reset, p.Bold, report.Safe(m.Query), p.Reset)
	if m.Line > 0 {
		dst = fmt.Appendf(dst, "  %sline %d%s", p.Dim, m.Line, p.Reset)
	}
	if m.Expected != nil {
		dst = fmt.Appendf(dst, "\n  meant for %s  %s", report.Safe(m.Expected.String()), place(p, *m.Expected))
	}
	if m.Winner != nil {
		dst = fmt.Appendf(dst, "\n  went to   %s  %s\n  on        %s", report.Safe(m.Winner.String()), place(p, m.Winner.Ref), report.Safe(m.Winner.why()))
	}
	return fmt.Appendf(dst, "\n  %s\n\n", report.Safe(m.Advice))
}

func appendList[T any](dst []byte, items []T, line func(T) string) []byte {
	for _, item := range items[:min(len(items), maxListed)] {
		dst = fmt.Appendf(dst, "  %s\n", line(item))
	}
	if len(items) > maxListed {
		dst = fmt.Appendf(dst, "  and %d more, which --format json lists\n", len(items)-maxListed)
	}
	return append(dst, '\n')
}
