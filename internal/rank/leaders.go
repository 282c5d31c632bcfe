package rank

import (
	"cmp"
	"slices"
	"strings"
)

// leaders keeps the best candidates of a search. It lets them pile up to twice
// the limit and then cuts them back, which is cheaper than a heap.
type leaders[T any] struct {
	index *Index[T]
	query Query[T]
	kept  []candidate
	floor uint32 // a lower score can't be among the hits

	judged   uint32 // the agent that the filter saw last
	admitted bool
}

// offer takes candidates in order of skill, so an agent's come together.
func (l *leaders[T]) offer(candidates []candidate) {
	owners := l.index.owners
	for _, c := range candidates {
		owner := owners[c.skill]
		if c.score < l.floor || owner == removed {
			continue
		}
		if owner != l.judged {
			if len(l.kept)/2 >= l.query.Limit {
				l.cut()
			}
			l.judged, l.admitted = owner, l.query.Filter == nil || l.query.Filter(l.index.agents[owner].data)
		}
		if !l.admitted {
			continue
		}
		if last := len(l.kept) - 1; !l.query.OnePerAgent || last < 0 || owners[l.kept[last].skill] != owner {
			l.kept = append(l.kept, c)
		} else if c.score > l.kept[last].score {
			l.kept[last] = c
		}
	}
}

func (l *leaders[T]) agent(c candidate) *indexed[T] {
	return &l.index.agents[l.index.owners[c.skill]]
}

func (l *leaders[T]) cut() {
	slices.SortFunc(l.kept, func(a, b candidate) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Or(strings.Compare(l.agent(a).id, l.agent(b).id), cmp.Compare(a.skill, b.skill))
	})
	if limit := l.query.Limit; len(l.kept) >= limit {
		l.kept, l.floor = l.kept[:limit], l.kept[limit-1].score
	}
}

func (l *leaders[T]) hits() []Hit[T] {
	l.cut()
	hits := make([]Hit[T], len(l.kept))
	for i, c := range l.kept {
		a := l.agent(c)
		score := float64(c.score) * (saturation + 1) / (weightScale * maxImpact)
		hits[i] = Hit[T]{Agent: a.id, Skill: int(c.skill - a.first), Score: score, Data: a.data}
	}
	return hits
}
