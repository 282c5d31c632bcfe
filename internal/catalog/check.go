package catalog

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
)

// checkMeaning refuses a card that can't be made into entries.
func checkMeaning(c *card.Card) *card.Refusal {
	root := c.Doc().Root
	refuse := func(at *jsondoc.Value, format string, args ...any) *card.Refusal {
		start, _ := at.Span()
		position := jsondoc.NewLocator(c.Doc().Source).At(start)
		return &card.Refusal{Code: card.InputSemanticInvalid, Message: fmt.Sprintf(format, args...), Line: position.Line, Column: position.Column}
	}
	if strings.TrimSpace(c.Name) == "" {
		return refuse(root, `the card has no name; give it one, as in "name": "Tides"`)
	}
	skills := root.Get("skills")
	if skills == nil {
		return nil
	}
	if skills.Kind() != jsondoc.Array {
		return refuse(skills, `"skills" is %s; write a list of skills, each with an id and a name`, skills.Kind())
	}
	for i, skill := range skills.Children() {
		for _, key := range []string{"id", "name"} {
			if strings.TrimSpace(skill.Get(key).Str()) == "" {
				return refuse(skill, "skill %d has no %s; write each skill as an object with a string for \"id\" and for \"name\"", i+1, key)
			}
		}
	}
	return nil
}

// maxExpandedBytes bounds a [Detail], in which each skill repeats what it inherits.
const maxExpandedBytes = 4 * card.MaxBytes

// checkExpansion refuses a card that is small itself, but whose entries would be huge.
func checkExpansion(c *card.Card) *card.Refusal {
	const perText, perSkill = 16, 512
	textsSize := func(texts []string) (size int) {
		for _, text := range texts {
			size += perText + len(text)
		}
		return size
	}
	explained := map[string]int{}
	for _, scheme := range c.Schemes {
		explained[scheme.Name] = len(scheme.Explain())
	}
	securitySize := func(requirements []card.Requirement) (size int) {
		for _, requirement := range requirements {
			size += perText
			for _, need := range requirement {
				size += perText + len(need.Scheme) + explained[need.Scheme] + textsSize(need.Scopes)
			}
		}
		return size
	}
	inputs, outputs, security := textsSize(c.DefaultInputModes), textsSize(c.DefaultOutputModes), securitySize(c.Security)
	size := security
	for _, s := range c.Skills {
		size += perSkill + cmp.Or(textsSize(s.InputModes), inputs) + cmp.Or(textsSize(s.OutputModes), outputs) + cmp.Or(securitySize(s.Security), security)
	}
	if size <= maxExpandedBytes {
		return nil
	}
	return &card.Refusal{Code: card.InputTooLarge, Message: fmt.Sprintf(
		"its %d skills, each with the modes and the auth that it inherits, come to more than %d MiB; split the agent into several", len(c.Skills), maxExpandedBytes>>20)}
}
