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
	last  string // once full, nor can that score from an agent after this one
	full  bool

	judged   uint32 // the agent that the filter saw last
	admitted bool
	refusals int // by the filter, in the last window
}

// offer takes candidates in order of skill, so an agent's come together.
func (l *leaders[T]) offer(candidates []candidate) {
	owners := l.index.owners
	for _, c := range candidates {
		owner := owners[c.skill]
		if c.score < l.floor || owner == removed {
			continue
		}
		if c.score == l.floor && l.full && l.index.agents[owner].id > l.last {
			continue
		}
		if owner != l.judged {
			if len(l.kept)/2 >= l.query.Limit {
				l.cut()
			}
			l.judged, l.admitted = owner, l.query.Filter == nil || l.query.Filter(l.index.agents[owner].data)
			if !l.admitted {
				l.refusals++
			}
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

// fewAdmitted returns the skills that the filter admits in the window at base,
// if scoring only those is the cheaper way: under a narrow filter the floor
// stays low, and so spares little work.
func (l *leaders[T]) fewAdmitted(base uint32, skills []candidate) (_ []candidate, few bool) {
	refusing := l.refusals > window/16
	if l.refusals = 0; !refusing {
		return nil, false
	}
	end := min(base+window, uint32(len(l.index.owners)))
	first := slices.IndexFunc(l.index.owners[base:end], func(owner uint32) bool { return owner != removed })
	if first < 0 {
		return nil, true
	}
	agents := l.index.agents[l.index.owners[int(base)+first]:]
	for i := 0; i < len(agents) && agents[i].first < end; i++ {
		a := &agents[i]
		if a.count == 0 || !l.query.Filter(a.data) {
			l.refusals++
			continue
		}
		for skill := max(a.first, base); skill < min(a.first+a.count, end); skill++ {
			skills = append(skills, candidate{skill: skill})
		}
		if len(skills) > window/16 {
			l.refusals = 0
			return nil, false
		}
	}
	return skills, true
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
		l.last, l.full = l.agent(l.kept[limit-1]).id, true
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
