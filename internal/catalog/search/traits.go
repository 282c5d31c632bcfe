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
	terms catalog.Terms
	// keys are hashes of the values that ARD filters on. They rule out most agents, and the entry itself decides.
	keys []uint32
}

var seed = sync.OnceValue(maphash.MakeSeed)

func withKeys(d *catalog.Document) traits {
	count := 3 + len(d.Skills)
	for _, skill := range d.Skills {
		count += len(skill.Tags)
	}
	keys := append(make([]uint32, 0, count), fieldKey("identifier", identifier("", d.ID)), fieldKey("displayName", d.Name), fieldKey("version", d.Version))
	for _, skill := range d.Skills {
		keys = append(keys, fieldKey("capabilities", skill.ID))
		for _, tag := range skill.Tags {
			keys = append(keys, fieldKey("tags", tag))
		}
	}
	return traits{d.Terms, keys}
}

// fieldKey leaves an identifier's publisher out, which depends on the name by which the server is reached.
func fieldKey(field, value string) uint32 {
	if field == "identifier" {
		parts := strings.SplitN(value, ":", 4)
		value = parts[len(parts)-1]
	}
	return uint32(maphash.String(seed(), field) ^ maphash.String(seed(), value))
}

// mayMatch returns a test that every agent passes whose entry meets the filter, or nil if none can.
func mayMatch(filter ard.Filter, host string) func(traits) bool {
	var groups [][]uint32
	for field, values := range filter {
		if field == "type" || field == "publisher" { // the same for all agents
			if !(ard.Filter{field: values}).Matches(ard.Entry{Type: ard.CardType, Identifier: identifier(host, "")}) {
				return nil
			}
			continue
		}
		group := make([]uint32, len(values))
		for i, value := range values {
			group[i] = fieldKey(field, value)
		}
		groups = append(groups, group)
	}
	return func(t traits) bool {
		for _, group := range groups {
			if !slices.ContainsFunc(group, func(key uint32) bool { return slices.Contains(t.keys, key) }) {
				return false
			}
		}
		return true
	}
}
