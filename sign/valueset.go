package sign

import "github.com/agentcard/agentcard/internal/jsondoc"

// A valueSet holds values of one parsed card, as one bit for each offset at which a value starts.
// A map of pointers took a quarter of the time of signing. The zero value is empty.
type valueSet struct{ words []uint64 }

// bitOf returns false for a value that the text doesn't hold, which no set can have.
func bitOf(v *jsondoc.Value) (word int, bit uint64, ok bool) {
	if v == nil {
		return 0, 0, false
	}
	start, end := v.Span()
	return start / 64, 1 << (start % 64), end != 0
}

func (s *valueSet) has(v *jsondoc.Value) bool {
	word, bit, ok := bitOf(v)
	return ok && word < len(s.words) && s.words[word]&bit != 0
}

func (s *valueSet) add(v *jsondoc.Value) {
	if word, bit, ok := bitOf(v); ok {
		s.words = append(s.words, make([]uint64, max(0, word+1-len(s.words)))...)
		s.words[word] |= bit
	}
}

func (s *valueSet) remove(v *jsondoc.Value) {
	if word, bit, ok := bitOf(v); ok && word < len(s.words) {
		s.words[word] &^= bit
	}
}
