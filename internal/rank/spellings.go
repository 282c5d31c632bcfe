package rank

import (
	"hash/maphash"
	"slices"
)

// maxSlots bounds the cache to 32 MB.
const maxSlots = 1 << 20

// lookupGroup is how many words are looked up together.
const lookupGroup = 16

// spellings caches the term id of each word as written, which saves stemming it
// again. Building an index is mostly these lookups. With the words inside the
// table each costs one read of memory, where a Go map takes three.
type spellings struct {
	slots []spellingSlot // a power of two of them, at most half in use
	used  int
	seed  maphash.Seed
}

type spellingSlot struct {
	key spellingKey // all zero in a free slot
	id  uint32
}

type spellingKey [28]byte

// set fills a zero key, unless the word is too long to cache. A sentence's first
// word shares the key of its lower-case form.
func (k *spellingKey) set(word string) {
	if len(word) > len(k) {
		return
	}
	copy(k[:], word)
	if k[0]-'A' < 26 && k[1]-'a' < 26 {
		k[0] |= 0x20
	}
}

// appendIDs adds the id of each word, asking miss for those that aren't cached.
func (s *spellings) appendIDs(ids []uint32, text string, words []word, miss func(string) uint32) []uint32 {
	for group := range slices.Chunk(words, lookupGroup) {
		if s.used+len(group) > len(s.slots)/2 {
			s.grow()
		}
		// Reading a group's slots in one tight loop lets the waits for memory overlap.
		var at [lookupGroup]uint64
		var keys [lookupGroup]spellingKey
		var found [lookupGroup]spellingSlot
		for i, w := range group {
			keys[i].set(text[w.start:w.end])
		}
		for i := range group {
			at[i] = s.home(&keys[i])
		}
		for i := range group {
			found[i] = s.slots[at[i]]
		}
		for i, w := range group {
			switch {
			case keys[i][0] == 0:
				ids = append(ids, miss(text[w.start:w.end]))
			case found[i].key == keys[i]:
				ids = append(ids, found[i].id)
			default:
				slot := s.slot(&keys[i], at[i])
				if slot.key[0] == 0 {
					*slot = spellingSlot{keys[i], miss(text[w.start:w.end])}
					s.used++
				}
				ids = append(ids, slot.id)
			}
		}
	}
	return ids
}

func (s *spellings) home(key *spellingKey) uint64 {
	return maphash.Bytes(s.seed, key[:]) & uint64(len(s.slots)-1)
}

// slot returns the slot that has the key, or the free one where it belongs.
func (s *spellings) slot(key *spellingKey, at uint64) *spellingSlot {
	for s.slots[at].key[0] != 0 && s.slots[at].key != *key {
		at = (at + 1) & uint64(len(s.slots)-1)
	}
	return &s.slots[at]
}

// grow doubles the table, or empties it when it has reached its bound.
func (s *spellings) grow() {
	old := s.slots
	if len(old) == maxSlots {
		old, s.used = nil, 0
	}
	s.slots, s.seed = make([]spellingSlot, max(256, 2*len(old))), maphash.MakeSeed()
	for i := range old {
		if key := &old[i].key; key[0] != 0 {
			*s.slot(key, s.home(key)) = old[i]
		}
	}
}
