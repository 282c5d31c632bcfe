package diff

import (
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/spec"
)

// modeDefaults are the card's modes of one direction, before and after.
type modeDefaults struct {
	field, skillField string
	// verbs say what the agent no longer does, and now does, with a mode.
	lost, gained string
	old, next    []string
	same         bool
}

func modeDefaultsOf(old, next *card.Card) [2]modeDefaults {
	defaults := [2]modeDefaults{
		{field: "defaultInputModes", skillField: "inputModes", lost: "no longer accepts", gained: "now accepts",
			old: modeSet(old.DefaultInputModes), next: modeSet(next.DefaultInputModes)},
		{field: "defaultOutputModes", skillField: "outputModes", lost: "no longer answers in", gained: "can now answer in",
			old: modeSet(old.DefaultOutputModes), next: modeSet(next.DefaultOutputModes)},
	}
	for i, d := range defaults {
		defaults[i].same = slices.Equal(d.old, d.next)
	}
	return defaults
}

func modeSet(modes []string) []string {
	set := make([]string, len(modes))
	for i, mode := range modes {
		set[i] = strings.TrimSuffix(spec.MeantMode(mode), ";charset=utf-8") // text in a message is always that
	}
	return setOf(set)
}

func (c *comparison) compareDefaultModes(d modeDefaults) {
	if c.reaches(d.skillField) {
		c.compareModes(d, d.field, d.old, d.next, Breaking, "")
	} else {
		c.compareModes(d, d.field, d.old, d.next, Info, ", but no skill keeps to these defaults")
	}
}

func (c *comparison) compareSkillModes(d modeDefaults, old, next []string) {
	note := ""
	switch {
	case len(old) == 0 && len(next) == 0:
		if c.inherited[d.skillField] = true; d.same {
			return
		}
		note = " (from " + d.field + ")"
	case slices.Equal(old, next):
		return
	}
	effective := func(own, inherited []string) []string {
		if len(own) == 0 {
			return inherited
		}
		return modeSet(own)
	}
	c.compareModes(d, d.skillField, effective(old, d.old), effective(next, d.next), Breaking, note)
}

func (c *comparison) compareModes(d modeDefaults, field string, old, next []string, loss Level, note string) {
	if slices.Equal(old, next) {
		return
	}
	if !c.afford(len(old) + len(next)) {
		c.add(field, loss, "has too many modes to compare")
		return
	}
	var lost, covered []string
	for _, mode := range without(old, next) {
		if covers(next, mode) {
			covered = append(covered, mode)
		} else {
			lost = append(lost, mode)
		}
	}
	if len(lost) > 0 {
		c.add(field, loss, "%s %s%s", d.lost, c.quoteAll(lost), note)
	}
	if gained := without(next, old); len(gained) > 0 {
		c.add(field, Info, "%s %s%s", d.gained, c.quoteAll(gained), note)
	}
	if len(covered) > 0 {
		c.add(field, Info, "no longer lists %s, which a wider mode covers%s", c.quoteAll(covered), note)
	}
}

// covers reports whether the set has the mode without its parameters, or a wildcard for it.
func covers(set []string, mode string) bool {
	bare, _, _ := strings.Cut(mode, ";")
	family, _, _ := strings.Cut(bare, "/")
	return has(set, bare) || has(set, family+"/*") || has(set, "*/*")
}
