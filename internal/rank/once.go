package rank

import "slices"

// ForQuery returns an empty index that answers one query text as a full index
// would, and no other. It leaves out the words that the query can't match, so a
// command that searches once builds it in about half the time.
func ForQuery[T any](text string) *Index[T] {
	var wanted openings
	for _, w := range appendWords(nil, text) {
		spelling := text[w.start:w.end]
		folded := fold(spelling)
		if folded == "" {
			continue
		}
		first := folded[0] % 32
		if len(folded) == 1 || !isStopWord(spelling) {
			wanted[first] = ^uint32(0) // a typo may be in the second letter
		}
		if len(folded) > 1 {
			second := folded[1] % 32
			wanted[first] |= 1 << second
			wanted[second] |= 1 << first // or the first two may be swapped
		}
	}
	return &Index[T]{analyzer: analyzer{wanted: &wanted}}
}

// dropUnwanted takes the words that the one query can't match out of a.words,
// and returns what they add to the length of their field.
func (a *analyzer) dropUnwanted(text string) (length int) {
	if a.wanted == nil {
		return 0
	}
	a.words = slices.DeleteFunc(a.words, func(w word) bool {
		spelling := text[w.start:w.end]
		if a.wanted.mayMatch(spelling) {
			return false
		}
		if w.addsLength() && len(spelling) <= maxWordBytes && !isStopWord(spelling) {
			length++
		}
		return true
	})
	return length
}
