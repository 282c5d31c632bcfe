package rank

import (
	"encoding/binary"
	"slices"
	"sort"
	"strings"
)

// posting is a skill's number in the upper 24 bits and a term's impact on it in
// the lower 8, so postings sort by skill.
type posting uint32

func newPosting(skill uint32, impact uint8) posting { return posting(skill<<8 | uint32(impact)) }
func (p posting) skill() uint32                     { return uint32(p >> 8) }
func (p posting) impact() uint32                    { return uint32(p & 0xFF) }

// from drops the postings before skill. It gallops, as the answer is mostly near.
func from(postings []posting, skill uint32) []posting {
	target, reach := newPosting(skill, 0), 1
	for reach <= len(postings) && postings[reach-1] < target {
		postings, reach = postings[reach:], reach*2
	}
	i, _ := slices.BinarySearch(postings[:min(reach-1, len(postings))], target)
	return postings[i:]
}

type term struct {
	text     string
	postings []posting // may include removed skills
	skills   uint32    // how many live skills have the term
	peak     uint8     // no posting has a higher impact
}

// vocabulary is a list of terms in byte order. A term that no skill has any
// more may linger in it, and no lookup returns such a term.
type vocabulary []listed

// listed has a term's first eight bytes at hand, which decide most comparisons
// without a further read of memory.
type listed struct {
	head uint64
	*term
}

func headOf(text string) uint64 {
	var head [8]byte
	copy(head[:], text)
	return binary.BigEndian.Uint64(head[:])
}

// merge adds terms that are not in v, moving each old one at most once.
func (v vocabulary) merge(terms []*term) vocabulary {
	fresh := make(vocabulary, len(terms))
	for i, t := range terms {
		fresh[i] = listed{headOf(t.text), t}
	}
	slices.SortFunc(fresh, func(a, b listed) int { return strings.Compare(a.text, b.text) })
	end := len(v)
	v = append(v, fresh...)
	for i, t := range slices.Backward(fresh) {
		at := v[:end].position(t.text)
		copy(v[at+i+1:], v[at:end])
		v[at+i], end = t, at
	}
	return v
}

// position returns the index of the first term that is not before text.
func (v vocabulary) position(text string) int {
	head := headOf(text)
	return sort.Search(len(v), func(i int) bool { return v[i].head > head || (v[i].head == head && v[i].text >= text) })
}

func (v vocabulary) find(text string) *term {
	if i := v.position(text); i < len(v) && v[i].head == headOf(text) && v[i].text == text && v[i].skills > 0 {
		return v[i].term
	}
	return nil
}

// within returns the part of v whose terms start with prefix.
func (v vocabulary) within(prefix string) vocabulary {
	v = v[v.position(prefix):]
	return v[:v.position(prefix+"\xff")] // a byte that UTF-8 never has
}

// commonest returns the n terms that most skills have, the earlier of equals.
func (v vocabulary) commonest(n int) []*term {
	var best []*term
	for _, t := range v {
		if t.skills == 0 || (len(best) == n && t.skills <= best[n-1].skills) {
			continue
		}
		at := sort.Search(len(best), func(i int) bool { return best[i].skills < t.skills })
		best = slices.Insert(best[:min(len(best), n-1)], at, t.term)
	}
	return best
}
