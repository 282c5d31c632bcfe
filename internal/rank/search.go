package rank

import (
	"cmp"
	"errors"
	"slices"
)

// ErrQueryTooLong is the error for a query of more than [MaxQueryBytes].
var ErrQueryTooLong = errors.New("the request is longer than 4,096 bytes: shorten it to the words that matter")

// window is how many skills are scored at a time; their scores fit in the
// processor's first cache.
const window = 2048

// Search returns the skills that fit the query best. It fails only with
// [ErrQueryTooLong].
func (x *Index[T]) Search(q Query[T]) (Result[T], error) {
	if len(q.Text) > MaxQueryBytes {
		return Result[T]{}, ErrQueryTooLong
	}
	if q.Limit <= 0 {
		q.Limit = DefaultLimit
	}
	x.mu.RLock()
	defer x.mu.RUnlock()
	clauses, sought := plan(x.vocabulary, x.live, q.Text, q.Prefix)
	best := leaders[T]{index: x, query: q, judged: removed, floor: 1}
	collect(clauses, uint32(len(x.owners)), &best.floor, best.offer)
	return Result[T]{Hits: best.hits(), sought: sought}, nil
}

type candidate struct{ skill, score uint32 }

// collect offers, in order, every skill whose score reaches floor, which offer
// may raise. It is the MaxScore algorithm: clauses that together can't reach
// the floor are only looked up for the skills that the other clauses found.
func collect(clauses []clause, skills uint32, floor *uint32, offer func([]candidate)) {
	slices.SortFunc(clauses, func(a, b clause) int {
		if a.filler != b.filler {
			if a.filler {
				return 1
			}
			return -1
		}
		return cmp.Compare(b.bound, a.bound)
	})
	// clauses[:leading] find candidates, and the rest add at most reserve.
	leading, reserve := len(clauses), uint32(0)
	var scores, scratch [window]uint32
	candidates := make([]candidate, 0, window)
	for base := uint32(0); base < skills; base += window {
		for leading > 0 && (clauses[leading-1].filler || reserve+clauses[leading-1].bound < *floor) {
			leading--
			reserve += clauses[leading].bound
		}
		if leading == 0 {
			return
		}
		for i := range clauses[:leading] {
			clauses[i].scoreWindow(base, &scores, &scratch)
		}
		candidates = candidates[:0]
		needed := max(*floor, reserve+1) - reserve
		for i, score := range scores[:min(window, skills-base)] {
			if score >= needed {
				candidates = append(candidates, candidate{base + uint32(i), score})
			}
		}
		clear(scores[:])
		left := reserve
		for i := leading; i < len(clauses); i++ {
			left -= clauses[i].bound
			candidates = clauses[i].scoreCandidates(candidates, max(*floor, left)-left)
		}
		offer(candidates)
	}
}

// scoreWindow adds the clause to the scores of the skills from base on.
func (c *clause) scoreWindow(base uint32, scores, best *[window]uint32) {
	if len(c.variants) == 1 {
		postings, weight := c.variants[0].advance(base), c.variants[0].weight
		for _, p := range postings {
			scores[p.skill()%window] += weight * p.impact()
		}
		return
	}
	for i := range c.variants {
		postings, weight := c.variants[i].advance(base), c.variants[i].weight
		for _, p := range postings {
			at := p.skill() % window
			score := max(best[at], weight*p.impact())
			scores[at] += score - best[at]
			best[at] = score
		}
	}
	clear(best[:])
}

// advance passes and returns the postings of the window at base.
func (v *variant) advance(base uint32) []posting {
	all := v.postings
	v.postings = from(all, base+window)
	return all[:len(all)-len(v.postings)]
}

// scoreCandidates adds the clause to each score, and keeps those that reach needed.
func (c *clause) scoreCandidates(candidates []candidate, needed uint32) []candidate {
	kept := candidates[:0]
	for _, cand := range candidates {
		var best uint32
		for i := range c.variants {
			v := &c.variants[i]
			if len(v.postings) > 0 && v.postings[0].skill() < cand.skill {
				v.postings = from(v.postings, cand.skill)
			}
			if len(v.postings) > 0 && v.postings[0].skill() == cand.skill {
				best = max(best, v.weight*v.postings[0].impact())
			}
		}
		if cand.score += best; cand.score >= needed {
			kept = append(kept, cand)
		}
	}
	return kept
}
