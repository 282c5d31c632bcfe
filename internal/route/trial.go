package route

import (
	"slices"
	"strings"

	"github.com/agentcard/agentcard/internal/rank"
)

// An Outcome says why a request missed.
type Outcome string

// The ways to miss.
const (
	// Taken means that another skill scored higher.
	Taken Outcome = "taken"
	// Tied means that another skill scored the same, so only the order of the cards decides.
	Tied Outcome = "tied"
	// Unreached means that no skill fits the request.
	Unreached Outcome = "unreached"
	// Unwanted means that a skill fits a request that should reach none.
	Unwanted Outcome = "unwanted"
	// Untried means that the request could not be tested; the advice says why.
	Untried Outcome = "untried"
)

// A Miss is a request that did not reach the skill that it is meant for.
type Miss struct {
	Query string `json:"query"`
	// Line is the request's line in a file of expectations.
	Line    int     `json:"line,omitempty"`
	Outcome Outcome `json:"outcome"`
	// Expected is the skill that it is meant for; of several, the one that came nearest.
	Expected *Ref `json:"expected,omitempty"`
	// Winner is the best of the other skills.
	Winner *Result `json:"winner,omitempty"`
	// Missing has the words of the request that the expected skill lacks.
	Missing []string `json:"missing,omitempty"`
	Advice  string   `json:"advice"`

	expected, winner int  // positions in Router.skills
	copied           bool // the winner has the request among its examples
}

// A trial is a request and the skills that may take it. With none, nothing should.
type trial struct {
	request string
	wanted  []rank.Agent[int]
}

// run returns nil if a wanted skill is among the first within, whichever way ties fall.
func (r *Router) run(index *rank.Index[int], t trial, within int) *Miss {
	miss := &Miss{Query: t.request}
	if len(t.wanted) > 0 {
		miss.Expected = &r.refs[t.wanted[0].Data]
	}
	within = min(within, len(r.skills))
	found, err := index.Search(rank.Query[int]{Text: t.request, Limit: within + len(t.wanted)})
	if err != nil {
		miss.Outcome, miss.Advice = Untried, "It is not tested, because "+err.Error()+"."
		return miss
	}
	nearest, score, rivals := t.split(found.Hits)
	switch {
	case len(t.wanted) == 0 && len(rivals) == 0, score > 0 && len(rivals) < within:
		return nil
	case len(t.wanted) == 0:
		miss.Outcome = Unwanted
	case len(rivals) == 0:
		miss.Outcome = Unreached
	case rivals[0].Score == score:
		miss.Outcome = Tied
	default:
		miss.Outcome = Taken
	}
	if len(rivals) > 0 {
		winner := r.explain(found, rivals[0])
		miss.Winner, miss.winner = &winner, rivals[0].Data
		miss.copied = slices.ContainsFunc(r.skills[miss.winner].Skills[0].Examples, sameAs(t.request))
	}
	if len(t.wanted) > 0 {
		own := t.wanted[nearest]
		miss.Expected, miss.expected = &r.refs[own.Data], own.Data
		matches := found.Matches(own, 0)
		miss.Missing = slices.DeleteFunc(rank.Subjects(t.request), func(word string) bool {
			return slices.ContainsFunc(matches, func(m rank.Match) bool { return m.Word == word })
		})
	}
	miss.Advice = miss.advise()
	return miss
}

func sameAs(request string) func(string) bool {
	request = strings.TrimSpace(request)
	return func(other string) bool { return strings.EqualFold(strings.TrimSpace(other), request) }
}

// split returns the best of the wanted skills with its score, or 0 if none is a hit, and the
// other hits that score no less.
func (t trial) split(hits []rank.Hit[int]) (nearest int, score float64, rivals []rank.Hit[int]) {
	for _, hit := range hits {
		i := slices.IndexFunc(t.wanted, func(a rank.Agent[int]) bool { return a.Data == hit.Data })
		if i < 0 && hit.Score >= score {
			rivals = append(rivals, hit)
		} else if i >= 0 && score == 0 {
			nearest, score = i, hit.Score
		}
	}
	return nearest, score, rivals
}
