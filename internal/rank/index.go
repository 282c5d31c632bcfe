package rank

import (
	"errors"
	"slices"
	"sync"
)

// MaxSkills is the most skills that an index holds. With the removed ones that
// await compaction, their numbers fit in a posting.
const MaxSkills = 8_000_000

// ErrFull is the error for a write that would pass [MaxSkills].
var ErrFull = errors.New("the search index is full: it holds at most 8,000,000 skills")

// writeBatch is how many agents are written under one lock. Searches wait for a
// batch, and a batch for the searches under way.
const writeBatch = 64

// Index ranks the skills of a changing set of agents. T is the caller's own
// data about an agent. The zero value is an empty index, and all methods are
// safe for concurrent use.
type Index[T any] struct {
	writer   sync.Mutex // held for a whole write; guards the next three
	analyzer analyzer
	terms    []*term // by id
	byID     map[string]uint32

	mu         sync.RWMutex // held for changing the rest, which searches read
	vocabulary vocabulary
	agents     []indexed[T]
	owners     []uint32 // for each skill, its position in agents, or removed
	live       int      // skills that are not removed
}

const removed = ^uint32(0)

// indexed is an agent whose skills have the numbers first to first+count-1.
type indexed[T any] struct {
	data         T
	id           string
	first, count uint32
	terms        []uint32
}

// Put adds the agents, each in place of any with the same ID. A search sees an
// agent's old skills or its new ones, never both or neither. After an error,
// only some of the agents are in.
func (x *Index[T]) Put(agents ...Agent[T]) error {
	x.writer.Lock()
	defer x.writer.Unlock()
	for batch := range slices.Chunk(agents, writeBatch) {
		entries, terms := make([][][]entry, len(batch)), make([][]uint32, len(batch))
		skills := 0
		for i, a := range batch {
			entries[i], terms[i] = x.analyzer.analyze(a.Name, a.Description, a.Skills)
			skills += len(a.Skills)
		}
		if x.live+skills > MaxSkills {
			return ErrFull
		}
		x.mu.Lock()
		x.learnTerms()
		for i, a := range batch {
			x.remove(a.ID)
			x.add(a, entries[i], terms[i])
		}
		x.compact()
		x.mu.Unlock()
	}
	return nil
}

// Remove takes out the agent with this ID, if there is one.
func (x *Index[T]) Remove(id string) {
	x.writer.Lock()
	defer x.writer.Unlock()
	x.mu.Lock()
	defer x.mu.Unlock()
	x.learnTerms()
	x.remove(id)
	x.compact()
}

// Len returns the number of skills.
func (x *Index[T]) Len() int {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.live
}

func (x *Index[T]) learnTerms() {
	known := len(x.terms)
	for _, text := range x.analyzer.fresh {
		x.terms = append(x.terms, &term{text: text})
	}
	x.analyzer.fresh = x.analyzer.fresh[:0]
	x.vocabulary = x.vocabulary.merge(x.terms[known:])
}

func (x *Index[T]) add(a Agent[T], skills [][]entry, terms []uint32) {
	if len(skills) == 0 {
		return
	}
	if x.byID == nil {
		x.byID = map[string]uint32{}
	}
	owner := uint32(len(x.agents))
	x.byID[a.ID] = owner
	x.agents = append(x.agents, indexed[T]{a.Data, a.ID, uint32(len(x.owners)), uint32(len(skills)), terms})
	for _, entries := range skills {
		skill := uint32(len(x.owners))
		x.owners = append(x.owners, owner)
		for _, e := range entries {
			t := x.terms[e.term]
			t.postings = append(t.postings, newPosting(skill, e.impact))
			t.skills++
			t.peak = max(t.peak, e.impact)
		}
	}
	x.live += len(skills)
}

// remove leaves the agent's postings for compact, but corrects every count.
func (x *Index[T]) remove(id string) {
	owner, ok := x.byID[id]
	if !ok {
		return
	}
	a := x.agents[owner]
	for _, termID := range a.terms {
		t := x.terms[termID]
		own := from(t.postings, a.first)
		t.skills -= uint32(len(own) - len(from(own, a.first+a.count)))
	}
	for i := range a.count {
		x.owners[a.first+i] = removed
	}
	x.live -= int(a.count)
	x.agents[owner] = indexed[T]{}
	delete(x.byID, id)
}
