package report

import (
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/diff"
)

// A CardDiff is what became of one file since a git ref.
type CardDiff struct {
	Path string `json:"path"`
	// Status is "added", "deleted", "changed" or, with an Error, "refused".
	Status string        `json:"status"`
	Error  *card.Refusal `json:"error,omitzero"`
	diff.Result
}

// A TreeDiff holds the files that differ from a git ref, by path.
type TreeDiff struct {
	Breaking  bool       `json:"breaking"`
	Against   string     `json:"against"`
	Cards     []CardDiff `json:"cards"`
	Unchanged int        `json:"unchanged"`
}

func (t TreeDiff) summary() string {
	var results []diff.Result
	refused := 0
	for _, c := range t.Cards {
		if results = append(results, c.Result); c.Error != nil {
			refused++
		}
	}
	text := DiffSummary(results...)
	if refused > 0 {
		text = Count(refused, "card") + " could not be read. In the others: " + strings.ToLower(text)
	}
	return text + " " + Count(len(t.Cards)-refused+t.Unchanged, "card") + " compared."
}

// AppendTreeDiff writes each file's changes under its path, and then a line that sums them up.
func AppendTreeDiff(dst []byte, p Palette, t TreeDiff) []byte {
	for _, c := range t.Cards {
		if c.Error != nil {
			dst = AppendError(dst, p, c.Path, c.Error)
		} else {
			dst = AppendChanges(appendAll(dst, p.Bold, Safe(c.Path), p.Reset, " (", c.Status, ")\n"), p, c.Result)
		}
		dst = append(dst, '\n')
	}
	return appendAll(dst, t.summary(), "\n")
}

// maxMarkdown leaves room under the 65,536 characters that GitHub takes for a comment.
const maxMarkdown = 60_000

// DiffMarkdown writes the changes between two cards for a pull request.
func DiffMarkdown(r diff.Result) []byte {
	return appendMarkdown([]byte("## Agent Card changes\n\n"+DiffSummary(r)+"\n"), []CardDiff{{Result: r}})
}

// TreeDiffMarkdown writes the changes to many cards for a pull request.
func TreeDiffMarkdown(t TreeDiff) []byte {
	return appendMarkdown([]byte("## Agent Card changes since "+code(t.Against)+"\n\n"+t.summary()+"\n"), t.Cards)
}

// appendMarkdown puts what breaks first, since the end of a long report is cut.
func appendMarkdown(dst []byte, cards []CardDiff) []byte {
	for _, c := range firstThose(cards, func(c CardDiff) bool { return c.Breaking || c.Error != nil }) {
		lines := []string{""}
		if c.Path != "" {
			lines = append(lines, "### "+code(c.Path)+" ("+c.Status+")", "")
		}
		if c.Error != nil {
			lines = append(lines, "- **"+string(c.Error.Code)+"**: "+code(c.Error.Message))
		}
		for _, change := range firstThose(c.Changes, func(c diff.Change) bool { return c.Level == diff.Breaking }) {
			lines = append(lines, "- "+ChangeTitle(change, code))
			for _, d := range change.Details {
				mark := map[diff.Level]string{diff.Breaking: "🔴 **breaking**", diff.Warning: "🟡 warning", diff.Info: "info"}[d.Level]
				lines = append(lines, "  - "+mark+" "+code(d.Field)+": "+code(d.Message))
			}
		}
		for _, line := range lines {
			if len(dst)+len(line) > maxMarkdown {
				return append(dst, "\nThe rest is too long for a comment. `--format text` shows it all.\n"...)
			}
			dst = appendAll(dst, line, "\n")
		}
	}
	return dst
}

func firstThose[T any](list []T, isFirst func(T) bool) []T {
	return append(slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !isFirst(item) }), slices.DeleteFunc(slices.Clone(list), isFirst)...)
}

// code puts a stranger's text into a code span: the one place where it can't become HTML, a link or a mention.
func code(text string) string {
	text = Safe(text)
	longest := 0
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	if longest > 0 || text == "" {
		text = " " + text + " "
	}
	fence := strings.Repeat("`", longest+1)
	return fence + text + fence
}
