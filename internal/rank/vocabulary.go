package rank

import (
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
type vocabulary []*term

// merge adds terms that are not in v, moving each old one at most once.
func (v vocabulary) merge(fresh []*term) vocabulary {
	fresh = slices.SortedFunc(slices.Values(fresh), func(a, b *term) int { return strings.Compare(a.text, b.text) })
	end := len(v)
	v = append(v, fresh...)
	for i, t := range slices.Backward(fresh) {
		at := v[:end].position(t.text)
		copy(v[at+i+1:], v[at:end])
		v[at+i], end = t, at
	}
	return v
}

func (v vocabulary) position(text string) int {
	return sort.Search(len(v), func(i int) bool { return v[i].text >= text })
}

func (v vocabulary) find(text string) *term {
	if i := v.position(text); i < len(v) && v[i].text == text && v[i].skills > 0 {
		return v[i]
	}
	return nil
}

// within returns the part of v whose terms start with prefix.
func (v vocabulary) within(prefix string) vocabulary {
	v = v[v.position(prefix):]
	return v[:sort.Search(len(v), func(i int) bool { return !strings.HasPrefix(v[i].text, prefix) })]
}

// commonest returns the n terms that most skills have, the earlier of equals.
func (v vocabulary) commonest(n int) []*term {
	var best []*term
	for _, t := range v {
		if t.skills == 0 || (len(best) == n && t.skills <= best[n-1].skills) {
			continue
		}
		at := sort.Search(len(best), func(i int) bool { return best[i].skills < t.skills })
		best = slices.Insert(best[:min(len(best), n-1)], at, t)
	}
	return best
}
