// Package diff says what changed between two Agent Cards, and whether that breaks callers.
//
// It compares meaning, across layouts, and judges what a caller gets after the inheritance
// of modes and security. The result is empty exactly when the cards' fingerprints are equal.
// Messages hold the cards' text with secrets masked: escape them for where they are shown.
package diff

import (
	"slices"

	"github.com/agentcard/agentcard/card"
)

// A Level says how much a change matters to callers.
type Level string

// The levels, from the lowest.
const (
	// Info changes harm nobody.
	Info Level = "info"
	// Warning changes keep requests working, but deserve a second look.
	Warning Level = "warning"
	// Breaking changes can make a request fail that worked before.
	Breaking Level = "breaking"
)

func (l Level) rank() int { return slices.Index([]Level{Info, Warning, Breaking}, l) }

// A Kind says what a change concerns.
type Kind string

// The kinds of change.
const (
	AgentChanged Kind = "agent-changed"
	SkillAdded   Kind = "skill-added"
	SkillRemoved Kind = "skill-removed"
	SkillChanged Kind = "skill-changed"
)

// A Result lists the changes: at most one for the agent, and then one for each skill, by id.
// It can be stored as JSON and read back.
type Result struct {
	Breaking bool     `json:"breaking"`
	Changes  []Change `json:"changes"`
}

// A Change holds all that differs in the agent, or in one skill.
type Change struct {
	Kind Kind `json:"kind"`
	// Skill is the skill's id, or its name if it has none.
	Skill string `json:"skill,omitempty"`
	// Level is the highest among the details.
	Level   Level    `json:"level"`
	Details []Detail `json:"details"`
}

// A Detail is one difference.
type Detail struct {
	// Field is a path such as "capabilities.streaming", and is the same in every layout.
	Field   string `json:"field"`
	Level   Level  `json:"level"`
	Message string `json:"message"`
}

// Compare returns what changed from one card to the next. A nil card stands for
// one that doesn't exist yet, or no longer.
func Compare(before, after *card.Card) Result {
	return newResult((&comparison{old: before, next: after}).changes())
}

// Meaning is [Compare] without the differences in how the cards are written: their layout and
// spelling, which SDK clients can read them, and their signatures.
func Meaning(before, after *card.Card) Result {
	return newResult((&comparison{old: before, next: after, meaningOnly: true}).changes())
}

// SameMeaning reports whether two cards say the same of an agent, as [Meaning] sees it.
func SameMeaning(a, b *card.Card) bool { return Meaning(a, b).Empty() }

// Empty reports whether nothing changed.
func (r Result) Empty() bool { return len(r.Changes) == 0 }

// Count returns the number of details of that level.
func (r Result) Count(level Level) (n int) {
	for _, change := range r.Changes {
		for _, detail := range change.Details {
			if detail.Level == level {
				n++
			}
		}
	}
	return n
}

func newResult(changes []Change) Result {
	r := Result{Changes: []Change{}}
	for _, change := range changes {
		if len(change.Details) > 0 {
			slices.SortStableFunc(change.Details, func(a, b Detail) int { return b.Level.rank() - a.Level.rank() })
			change.Level = change.Details[0].Level
			r.Breaking = r.Breaking || change.Level == Breaking
			r.Changes = append(r.Changes, change)
		}
	}
	return r
}
