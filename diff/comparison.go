package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
)

// A comparison is the work on one pair of cards.
type comparison struct {
	old, next   *card.Card
	meaningOnly bool

	// details are those of the change in hand.
	details []Detail
	// respelt names the parts whose text differs though their meaning doesn't.
	respelt []string
	// inherited holds the fields that some skill takes from the card, both before and after.
	inherited map[string]bool
	defaults  [2]modeDefaults
	auth      []*authView
	secrets   *strings.Replacer
	steps     int
}

func (c *comparison) changes() []Change {
	both := c.old != nil && c.next != nil
	if c.old == c.next || both && c.old.Doc().Source == c.next.Doc().Source {
		return nil
	}
	oldSkills, nextSkills := skillsOf(c.old), skillsOf(c.next)
	// The skills are most of a card, and where they differ the fingerprints needn't be worked out.
	if both && slices.EqualFunc(oldSkills, nextSkills, func(a, b skill) bool { return a.normal == b.normal }) && c.old.Fingerprint() == c.next.Fingerprint() {
		return nil
	}
	c.secrets = secretsOf(c.old, c.next)
	if !both {
		if c.old == nil {
			c.add("card", Info, "the agent %s is new", c.quote(c.next.Name))
		} else {
			c.add("card", Breaking, "the agent %s is gone", c.quote(c.old.Name))
		}
		return append([]Change{c.take(AgentChanged, "")}, c.compareSkills(oldSkills, nextSkills)...)
	}
	c.inherited, c.defaults, c.auth = map[string]bool{}, modeDefaultsOf(c.old, c.next), authViews(c.old, c.next)
	skills := c.compareSkills(oldSkills, nextSkills)
	c.compareAgent()
	if !c.meaningOnly {
		c.compareSignatures()
		c.compareSpelling(len(skills) > 0)
		c.compareClients()
	}
	return append([]Change{c.take(AgentChanged, "")}, skills...)
}

func (c *comparison) add(field string, level Level, format string, args ...any) {
	c.details = append(c.details, Detail{Field: c.excerpt(field), Level: level, Message: c.mask(fmt.Sprintf(format, args...))})
}

// take ends the change in hand.
func (c *comparison) take(kind Kind, skill string) Change {
	change := Change{Kind: kind, Skill: c.mask(skill), Details: c.details}
	c.details = nil
	return change
}

// reaches reports whether callers get the card's value of a field that skills can override.
func (c *comparison) reaches(field string) bool {
	return c.inherited[field] || len(c.old.Skills) == 0 || len(c.next.Skills) == 0
}

// maxSteps bounds the work of matching modes and requirements, which is quadratic for a card made to that end.
const maxSteps = 5_000_000

// afford reports whether so many more steps may be taken. What can't be shown to be safe is then breaking.
func (c *comparison) afford(steps int) bool {
	c.steps += steps
	return c.steps <= maxSteps
}

// compareText reports a field that was added, removed or given another value.
func (c *comparison) compareText(field string, level Level, old, next string) {
	switch {
	case old == next:
	case old == "":
		c.add(field, level, "added: %s", c.quote(next))
	case next == "":
		c.add(field, level, "removed: %s", c.quote(old))
	default:
		old, next, note := c.contrast(old, next)
		c.add(field, level, `changed from "%s" to "%s"%s`, old, next, note)
	}
}

// compareSets reports the texts that a list gained and lost.
func (c *comparison) compareSets(field string, old, next []string) {
	if slices.Equal(old, next) {
		return
	}
	old, next = setOf(old), setOf(next)
	lost, gained := without(old, next), without(next, old)
	if len(lost) == 1 && len(gained) == 1 && len(lost[0]) > maxExcerpt { // excerpts of their starts could be the same
		c.compareText(field, Info, lost[0], gained[0])
		return
	}
	if len(lost) > 0 {
		c.add(field, Info, "removed: %s", c.quoteAll(lost))
	}
	if len(gained) > 0 {
		c.add(field, Info, "added: %s", c.quoteAll(gained))
	}
}

// setOf returns a sorted copy without repeats.
func setOf(list []string) []string {
	list = slices.Clone(list)
	slices.Sort(list)
	return slices.Compact(list)
}

func has(set []string, item string) bool {
	_, found := slices.BinarySearch(set, item)
	return found
}

func without(list, set []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return has(set, item) })
}

// A pair is a part as it was and as it is. One of them is nil if the part was added or removed.
type pair[T any] struct{ old, next *T }

// match pairs the parts of two cards by the first key, those that are left by the second, and so on.
func match[T any](old, next []T, keys ...func(*T) string) []pair[T] {
	pairs := make([]pair[T], len(old))
	taken := make([]bool, len(next))
	for i := range old {
		pairs[i].old = &old[i]
	}
	for _, key := range keys {
		free := map[string][]int{}
		for i := range next {
			if !taken[i] {
				k := key(&next[i])
				free[k] = append(free[k], i)
			}
		}
		for i, p := range pairs {
			if p.next != nil || len(free) == 0 {
				continue
			}
			if k := key(p.old); len(free[k]) > 0 {
				pairs[i].next, taken[free[k][0]], free[k] = &next[free[k][0]], true, free[k][1:]
			}
		}
	}
	for i := range next {
		if !taken[i] {
			pairs = append(pairs, pair[T]{next: &next[i]})
		}
	}
	return pairs
}

// either returns the part as it is, or else as it was.
func (p pair[T]) either() *T {
	if p.next != nil {
		return p.next
	}
	return p.old
}

// join makes a key of several texts. The separator is no UTF-8, so no text of a card holds it.
func join(parts ...string) string { return strings.Join(parts, "\xff") }
