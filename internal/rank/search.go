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
	best.collect(clauses)
	return Result[T]{Hits: best.hits(), sought: sought, openings: openingsOf(sought)}, nil
}

type candidate struct{ skill, score uint32 }

// collect offers, in order, every skill whose score reaches the rising floor.
// It is the MaxScore algorithm: clauses that together can't reach
// the floor are only looked up for the skills that the other clauses found.
func (l *leaders[T]) collect(clauses []clause) {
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
	var buffer [window]candidate
	for base := uint32(0); int(base) < len(l.index.owners); base += window {
		for leading > 0 && (clauses[leading-1].filler || reserve+clauses[leading-1].bound < l.floor) {
			leading--
			reserve += clauses[leading].bound
		}
		if leading == 0 {
			return
		}
		needed := max(l.floor, reserve+1) - reserve
		candidates, few := l.fewAdmitted(base, buffer[:0])
		if few {
			for i := range clauses[:leading-1] {
				candidates = clauses[i].scoreCandidates(candidates, 0)
			}
			candidates = clauses[leading-1].scoreCandidates(candidates, needed)
		} else {
			for i := range clauses[:leading] {
				clauses[i].scoreWindow(base, &scores, &scratch)
			}
			candidates = gather(&buffer, &scores, base, needed)
		}
		left := reserve
		for i := leading; i < len(clauses); i++ {
			left -= clauses[i].bound
			candidates = clauses[i].scoreCandidates(candidates, max(l.floor, left)-left)
		}
		l.offer(candidates)
	}
}

// gather returns the skills whose scores reach needed, and clears the scores.
func gather(buffer *[window]candidate, scores *[window]uint32, base, needed uint32) []candidate {
	n := 0
	for i := 0; i < window; i += 8 {
		s := (*[8]uint32)(scores[i:])
		if s[0]|s[1]|s[2]|s[3]|s[4]|s[5]|s[6]|s[7] < needed {
			continue // the bits of them all are no less than the highest
		}
		for j, score := range s {
			buffer[n] = candidate{base + uint32(i+j), score}
			if score >= needed {
				n++
			}
		}
	}
	clear(scores[:])
	return buffer[:n]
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
	all := from(v.postings, base)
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
