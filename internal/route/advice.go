package route

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/internal/rank"
)

// maxQuoted is the most words that one piece of advice lists.
const maxQuoted = 5

func (m Miss) advise() string {
	switch {
	case m.Outcome == Unwanted:
		return fmt.Sprintf("Reword %s without %s, if it doesn't serve this request.", m.Winner.Ref, quote(m.Winner.decisive(), "and"))
	case m.copied:
		return fmt.Sprintf("%s has this very request as an example. Keep it only in the skill that should serve it.", m.Winner.Ref)
	case len(m.Missing) > 0:
		return fmt.Sprintf("Put %s in the description or tags of %s, if the skill is about that.", quote(m.Missing, "or"), m.Expected)
	case len(rank.Subjects(m.Query)) == 0:
		return fmt.Sprintf("The request names no subject. Add a word that says what %s is about.", m.Expected)
	case m.Winner == nil:
		return fmt.Sprintf("Describe %s in the words of this request.", m.Expected)
	}
	return fmt.Sprintf("Both skills have %s. Put the word that matters in the name or tags of %s, or add one to the request that only it has.",
		quote(m.Winner.decisive(), "and"), m.Expected)
}

func (c Conflict) advise() string {
	if c.Took > 0 {
		return fmt.Sprintf("Each claims %s. Say in both descriptions what sets them apart, or make them one skill.", quote(c.Words, "and"))
	}
	return fmt.Sprintf("%s wins on %s. Narrow its wording, or give %s the words of its own requests.", c.Rival, quote(c.Words, "and"), c.Skill)
}

// decisive returns the matched words that name a subject, or all of them if none does.
func (r Result) decisive() []string {
	subjects := slices.DeleteFunc(slices.Clone(r.Matched), func(word string) bool { return len(rank.Subjects(word)) == 0 })
	if len(subjects) == 0 {
		return r.Matched
	}
	return subjects
}

func quote(words []string, conjunction string) string {
	words = words[:min(len(words), maxQuoted)]
	if len(words) < 2 {
		return `"` + strings.Join(words, "") + `"`
	}
	last := len(words) - 1
	return `"` + strings.Join(words[:last], `", "`) + `" ` + conjunction + ` "` + words[last] + `"`
}
