package report

import (
	"strconv"
	"strings"

	"github.com/agentcard/agentcard/diff"
)

// AppendDiff writes the changes between two cards, and then a line that sums them up.
func AppendDiff(dst []byte, p Palette, r diff.Result) []byte {
	if dst = AppendChanges(dst, p, r); !r.Empty() {
		dst = append(dst, '\n')
	}
	return appendAll(dst, DiffSummary(r), "\n")
}

// AppendChanges writes a heading for the agent and for each skill that changed, and a line for each detail.
func AppendChanges(dst []byte, p Palette, r diff.Result) []byte {
	for _, change := range r.Changes {
		dst = appendAll(dst, p.Bold, ChangeTitle(change, Safe), p.Reset, "\n")
		for _, d := range change.Details {
			colour := map[diff.Level]string{diff.Breaking: p.Red, diff.Warning: p.Yellow, diff.Info: p.Blue}[d.Level]
			dst = appendRun(appendAll(dst, "  ", colour, Safe(string(d.Level)), p.Reset), ' ', len(diff.Breaking)+2-len(d.Level))
			dst = appendAll(dst, Safe(d.Field), ": ", Safe(d.Message), "\n")
		}
	}
	return dst
}

// ChangeTitle names a change: "agent changed", or "skill find removed" with the id passed through escape.
func ChangeTitle(change diff.Change, escape func(string) string) string {
	subject, verb, _ := strings.Cut(string(change.Kind), "-")
	if change.Skill != "" {
		subject += " " + escape(change.Skill)
	}
	return subject + " " + verb
}

// DiffSummary counts the details of some results by level, in one sentence.
func DiffSummary(results ...diff.Result) string {
	var breaking, warnings, infos int
	for _, r := range results {
		breaking, warnings, infos = breaking+r.Count(diff.Breaking), warnings+r.Count(diff.Warning), infos+r.Count(diff.Info)
	}
	if breaking+warnings+infos == 0 {
		return "No changes."
	}
	return Count(breaking, "breaking change") + ", " + Count(warnings, "warning") + ", " + strconv.Itoa(infos) + " info."
}
