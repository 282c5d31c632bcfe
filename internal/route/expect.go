package route

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
)

// noSkill stands for the expectation that nothing fits a request.
const noSkill = "(none)"

// An Expectation is a request and the skills that may take it.
type Expectation struct {
	Line  int
	Query string
	// Skills has skill ids, each alone or as AGENT/ID. With none, nothing should fit.
	Skills []string
}

func malformed(line Line) error {
	return &card.Refusal{Code: card.InputMalformed, Line: line.Number, Column: 1,
		Message: `write "REQUEST => SKILL", where SKILL is a skill's id, AGENT/ID, several of those with " | " between them, or ` + noSkill}
}

// ParseExpectations reads lines of "REQUEST => SKILL | SKILL". Those that start with # are comments.
func ParseExpectations(lines []Line) ([]Expectation, error) {
	var list []Expectation
	for _, line := range lines {
		if strings.HasPrefix(line.Text, "#") {
			continue
		}
		if refusal := line.Refusal(); refusal != nil {
			return nil, refusal
		}
		arrow := strings.LastIndex(line.Text, "=>")
		if arrow <= 0 {
			return nil, malformed(line)
		}
		e := Expectation{Line: line.Number, Query: strings.TrimSpace(line.Text[:arrow])}
		for name := range strings.SplitSeq(line.Text[arrow+len("=>"):], " | ") {
			e.Skills = append(e.Skills, strings.TrimSpace(name))
		}
		if slices.Equal(e.Skills, []string{noSkill}) {
			e.Skills = nil
		} else if slices.Contains(e.Skills, "") || slices.Contains(e.Skills, noSkill) {
			return nil, malformed(line)
		}
		list = append(list, e)
	}
	return list, nil
}

// Check tests that each request reaches one of its skills among the first within. A skill
// that no card has is a miss: it was renamed or removed.
func (r *Router) Check(expectations []Expectation, within int) (Report, error) {
	index, err := r.index()
	if err != nil {
		return Report{}, err
	}
	named := map[string][]int{}
	for i, ref := range r.refs {
		named[ref.Skill] = append(named[ref.Skill], i)
		named[ref.String()] = append(named[ref.String()], i)
	}
	outcomes := make([]*Miss, len(expectations))
	for i, e := range expectations {
		if t, problem := r.resolve(e, named); problem != "" {
			outcomes[i] = &Miss{Query: e.Query, Outcome: Untried, Advice: problem}
		} else {
			outcomes[i] = r.run(index, t, within)
		}
		if outcomes[i] != nil {
			outcomes[i].Line = e.Line
		}
	}
	return newReport(outcomes), nil
}

// resolve finds the expected skills. An id that several agents have is a problem, since the
// wrong agent could pass for the right one.
func (r *Router) resolve(e Expectation, named map[string][]int) (t trial, problem string) {
	t.request = e.Query
	for _, name := range e.Skills {
		positions := named[name]
		if len(positions) == 0 {
			return t, fmt.Sprintf("No card has the skill %q. Write a skill's id, or AGENT/ID with the card's name.", name)
		}
		for _, i := range positions {
			if first := r.refs[positions[0]]; r.refs[i].Agent != first.Agent {
				return t, fmt.Sprintf("Several agents have the skill %q. Write %s or %s.", name, first, r.refs[i])
			}
			t.wanted = append(t.wanted, r.skills[i])
		}
	}
	return t, ""
}
