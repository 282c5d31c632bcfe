package rank

import "slices"

// compact drops removed skills once there is one for every three live ones, so
// its cost is spread over the writes that made it necessary.
func (x *Index[T]) compact() {
	if (len(x.owners)-x.live)*3 <= x.live {
		return
	}
	numbers := x.renumberSkills()
	for _, t := range x.terms {
		kept := t.postings[:0]
		t.peak = 0
		for _, p := range t.postings {
			if skill := numbers[p.skill()]; skill != removed {
				kept = append(kept, newPosting(skill, uint8(p.impact())))
				t.peak = max(t.peak, uint8(p.impact()))
			}
		}
		if t.postings = kept; len(kept) == 0 {
			t.postings = nil
		}
	}
}

// renumberSkills closes the gaps in agents and owners, and returns each skill's
// new number.
func (x *Index[T]) renumberSkills() []uint32 {
	numbers := x.owners
	x.owners = make([]uint32, 0, x.live)
	x.agents = slices.DeleteFunc(x.agents, func(a indexed[T]) bool { return a.count == 0 })
	for owner := range x.agents {
		a := &x.agents[owner]
		first := uint32(len(x.owners))
		for i := range a.count {
			numbers[a.first+i] = first + i
			x.owners = append(x.owners, uint32(owner))
		}
		a.first, x.byID[a.id] = first, uint32(owner)
	}
	return numbers
}

// dropUnusedTerms keeps the vocabulary from growing for as long as a server
// runs. It changes the ids, so it must wait until no batch is under way.
func (x *Index[T]) dropUnusedTerms() {
	if x.unused*2 <= len(x.terms) {
		return
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	old := x.terms
	x.vocabulary = slices.DeleteFunc(x.vocabulary, func(t listed) bool { return t.skills == 0 })
	x.terms, x.unused = slices.DeleteFunc(slices.Clone(old), func(t *term) bool { return t.skills == 0 }), 0
	x.analyzer = analyzer{wanted: x.analyzer.wanted, ids: map[string]uint32{"": noTerm}, impacts: make([]uint8, len(x.terms))}
	for id, t := range x.terms {
		x.analyzer.ids[t.text] = uint32(id)
	}
	newIDs := make([]uint32, len(old))
	for id, t := range old {
		newIDs[id] = x.analyzer.ids[t.text]
	}
	for _, a := range x.agents {
		for i, id := range a.terms {
			a.terms[i] = newIDs[id]
		}
	}
}
