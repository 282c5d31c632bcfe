package rank

import (
	"errors"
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
	writer   sync.Mutex // held for a whole write; guards this group
	analyzer analyzer
	batches  [2]batch
	terms    []*term // by id
	unused   int     // terms that no live skill has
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
// agent's old skills or its new ones, never both or neither. Many agents in one
// call go in faster, on two cores. It fails only with [ErrFull].
func (x *Index[T]) Put(agents ...Agent[T]) error {
	x.writer.Lock()
	defer x.writer.Unlock()
	skills := x.live
	for _, a := range agents {
		skills += len(a.Skills)
	}
	if skills > MaxSkills {
		return ErrFull
	}
	// One batch is analyzed while the one before it is stored.
	var storing sync.WaitGroup
	for i := 0; len(agents) > 0; i++ {
		b, some := &x.batches[i%2], agents[:min(len(agents), writeBatch)]
		agents = agents[len(some):]
		b.agents, b.fresh, b.entries = b.agents[:0], b.fresh[:0], b.entries[:0]
		for _, a := range some {
			x.analyzer.analyze(b, a.Name, a.Description, a.Skills)
		}
		storing.Wait()
		if len(agents) == 0 {
			x.store(some, b)
		} else {
			storing.Go(func() { x.store(some, b) })
		}
	}
	x.dropUnusedTerms()
	return nil
}

func (x *Index[T]) store(agents []Agent[T], b *batch) {
	x.mu.Lock()
	defer x.mu.Unlock()
	known := len(x.terms)
	for _, text := range b.fresh {
		x.terms = append(x.terms, &term{text: text})
	}
	x.unused += len(b.fresh)
	x.vocabulary = x.vocabulary.merge(x.terms[known:])
	for i, a := range agents {
		x.remove(a.ID)
		x.add(a, b.agents[i])
	}
	x.compact()
}

// Remove takes out the agent with this ID, if there is one.
func (x *Index[T]) Remove(id string) {
	x.writer.Lock()
	defer x.writer.Unlock()
	x.mu.Lock()
	x.remove(id)
	x.compact()
	x.mu.Unlock()
	x.dropUnusedTerms()
}

// Len returns the number of skills.
func (x *Index[T]) Len() int {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.live
}

func (x *Index[T]) add(a Agent[T], analyzed analysis) {
	skills := analyzed.skills
	if len(skills) == 0 {
		return
	}
	if x.byID == nil {
		x.byID = map[string]uint32{}
	}
	owner := uint32(len(x.agents))
	x.byID[a.ID] = owner
	x.agents = append(x.agents, indexed[T]{a.Data, a.ID, uint32(len(x.owners)), uint32(len(skills)), analyzed.terms})
	for _, entries := range skills {
		skill := uint32(len(x.owners))
		x.owners = append(x.owners, owner)
		for _, e := range entries {
			t := x.terms[e.term]
			t.postings = append(t.postings, newPosting(skill, e.impact))
			if t.skills++; t.skills == 1 {
				x.unused--
			}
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
		if t.skills == 0 {
			x.unused++
		}
	}
	for i := range a.count {
		x.owners[a.first+i] = removed
	}
	x.live -= int(a.count)
	x.agents[owner] = indexed[T]{first: a.first}
	delete(x.byID, id)
}
