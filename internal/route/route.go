// Package route shows which skills of a set of cards a request reaches, and tests that
// requests reach the skills that they are meant for.
//
// It goes by words alone. It is a stand-in for the choice of a calling model, which also
// knows what the words mean.
package route

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/rank"
)

// A Source is a card and where it came from.
type Source struct {
	Path string
	Card *card.Card
}

// A Ref names a skill by its card's name and its id. The path tells apart cards of one name.
type Ref struct {
	Agent string `json:"agent"`
	Skill string `json:"skill"`
	Path  string `json:"path"`
}

func (r Ref) String() string { return r.Agent + "/" + r.Skill }

// A Router ranks the skills of a fixed set of cards. It is safe for concurrent use.
type Router struct {
	// Each skill is an agent of its own to the index, so that the self-test can replace one
	// at a time. Its data is its position here and in refs.
	skills []rank.Agent[int]
	refs   []Ref
	index  func() (*rank.Index[int], error)
}

// New returns a router for the cards. Equal scores keep the order of the cards.
func New(sources []Source) *Router {
	r := &Router{}
	for _, source := range sources {
		whole := rank.FromCard("", source.Card, 0)
		for i, s := range source.Card.Skills {
			one := whole
			one.ID, one.Data, one.Skills = fmt.Sprintf("%09d", len(r.skills)), len(r.skills), whole.Skills[i:i+1]
			r.skills = append(r.skills, one)
			r.refs = append(r.refs, Ref{source.Card.Name, skillName(s), source.Path})
		}
	}
	r.index = sync.OnceValues(r.newIndex)
	return r
}

// skillName falls back for the cards, which lint would fault, whose skills have no id.
func skillName(s card.Skill) string {
	if name := cmp.Or(s.ID, s.Name); name != "" {
		return name
	}
	return s.Pointer()
}

func (r *Router) newIndex() (*rank.Index[int], error) {
	var index rank.Index[int]
	return &index, index.Put(r.skills...)
}

// A Result is a skill that fits a request, and why.
type Result struct {
	Ref
	Score float64 `json:"score"`
	// Matched has the skill's word for each word of the request that matched, in lower case.
	Matched []string     `json:"matched"`
	Matches []rank.Match `json:"matches"`
}

// Route returns the top skills that fit a request, the best first.
func (r *Router) Route(request string, top int) ([]Result, error) {
	index, err := r.index()
	if err != nil {
		return nil, err
	}
	return r.route(index, request, top)
}

// RouteOnce is Route for a program that has no other request, and is faster for that.
func (r *Router) RouteOnce(request string, top int) ([]Result, error) {
	index := rank.ForQuery[int](request)
	if err := index.Put(r.skills...); err != nil {
		return nil, err
	}
	return r.route(index, request, top)
}

func (r *Router) route(index *rank.Index[int], request string, top int) ([]Result, error) {
	found, err := index.Search(rank.Query[int]{Text: request, Limit: top})
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(found.Hits))
	for i, hit := range found.Hits {
		results[i] = r.explain(found, hit)
	}
	return results, nil
}

func (r *Router) explain(found rank.Result[int], hit rank.Hit[int]) Result {
	result := Result{Ref: r.refs[hit.Data], Score: math.Round(hit.Score*1000) / 1000, Matches: found.Matches(r.skills[hit.Data], 0)}
	for _, reason := range result.Reasons() {
		if word := strings.ToLower(reason.Text); !slices.Contains(result.Matched, word) {
			result.Matched = append(result.Matched, word)
		}
	}
	return result
}

// A Reason is a word of a request with its closest match in a skill, and the fields that
// have such a match.
type Reason struct {
	rank.Match
	Fields []rank.Field
}

// Reasons sums up the matches by the words of the request.
func (r Result) Reasons() []Reason {
	var reasons []Reason
	for _, m := range r.Matches {
		i := slices.IndexFunc(reasons, func(r Reason) bool { return r.Word == m.Word })
		switch {
		case i < 0:
			reasons = append(reasons, Reason{m, []rank.Field{m.Field}})
		case m.Kind == rank.Exact && reasons[i].Kind != rank.Exact:
			reasons[i] = Reason{m, []rank.Field{m.Field}}
		case m.Kind == reasons[i].Kind && !slices.Contains(reasons[i].Fields, m.Field):
			reasons[i].Fields = append(reasons[i].Fields, m.Field)
		}
	}
	return reasons
}
