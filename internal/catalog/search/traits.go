package search

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"github.com/agentcard/agentcard/internal/ard"
	"github.com/agentcard/agentcard/internal/catalog"
)

// traits are what filters need of an agent, since they apply before the limit does.
type traits struct {
	// sketch is a Bloom filter of the terms. A narrow filter looks at every agent, and refuses most by this alone.
	sketch [4]uint64
	terms  catalog.Terms
}

// A probe is the bits that a term sets in one word of a sketch.
type probe struct{ word, bits uint64 }

func probeOf(term uint32) probe {
	h := (uint64(term) + 1) * 0x9E3779B97F4A7C15
	return probe{h >> 62, 1<<(h>>56%64) | 1<<(h>>50%64) | 1<<(h>>44%64)}
}

func traitsOf(terms catalog.Terms) traits {
	t := traits{terms: terms}
	for _, term := range terms {
		p := probeOf(term)
		t.sketch[p.word] |= p.bits
	}
	return t
}

// admitting returns the index's test for some needs, or nil for none.
func admitting(needs catalog.Needs) func(traits) bool {
	if len(needs) == 0 {
		return nil
	}
	probes := make([][]probe, len(needs))
	for i, group := range needs {
		for _, term := range group {
			probes[i] = append(probes[i], probeOf(term))
		}
	}
	return func(t traits) bool {
		for _, group := range probes {
			if !slices.ContainsFunc(group, func(p probe) bool { return t.sketch[p.word%4]&p.bits == p.bits }) {
				return false
			}
		}
		return needs.MetBy(t.terms)
	}
}

var seed = sync.OnceValue(maphash.MakeSeed)

// entryTerm stands for a value of an ARD entry's field. Its top bit keeps it apart from the catalog's
// terms. It is a hash, so the entry itself has the last word.
func entryTerm(field, value string) uint32 {
	if field == "identifier" { // without the publisher, which depends on the name by which the server is reached
		parts := strings.SplitN(value, ":", 4)
		value = parts[len(parts)-1]
	}
	return uint32(maphash.Comparable(seed(), [2]string{field, value})) | 1<<31
}

// withEntryTerms returns an agent's terms for the filters of the catalog and of ARD.
func withEntryTerms(d *catalog.Document) catalog.Terms {
	terms := append(make(catalog.Terms, 0, 64), entryTerm("identifier", identifier("", d.ID)), entryTerm("displayName", d.Name), entryTerm("version", d.Version))
	for _, skill := range d.Skills {
		terms = append(terms, entryTerm("capabilities", skill.ID))
		for _, tag := range skill.Tags {
			terms = append(terms, entryTerm("tags", tag))
		}
	}
	return slices.Concat(d.Terms, terms)
}

// entryNeeds returns what an ARD filter needs of an agent, and false if no agent can meet it.
func entryNeeds(filter ard.Filter, host string) (needs catalog.Needs, possible bool) {
	for field, values := range filter {
		if field == "type" || field == "publisher" { // the same for all agents
			if !(ard.Filter{field: values}).Matches(ard.Entry{Type: ard.CardType, Identifier: identifier(host, "")}) {
				return nil, false
			}
			continue
		}
		group := make([]uint32, len(values))
		for i, value := range values {
			group[i] = entryTerm(field, value)
		}
		needs = append(needs, group)
	}
	return needs, true
}
