package rank

import (
	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/ascii"
)

// An agent's own text counts for each of its skills. So that a card costs no
// more than its size, a card with very many skills shares less of it.
const (
	maxSharedBytes = 2048
	minSharedBytes = 64
	sharedBudget   = 128 * maxSharedBytes
)

// NewAgent returns an agent whose own text is cut to what its skills can share.
func NewAgent[T any](id, name, description string, skills []Skill, data T) Agent[T] {
	shared := max(minSharedBytes, min(maxSharedBytes, sharedBudget/max(1, len(skills))))
	return Agent[T]{ID: id, Name: ascii.Prefix(name, shared), Description: ascii.Prefix(description, shared), Skills: skills, Data: data}
}

// FromCard returns the text of a card, with its skills in the card's order.
func FromCard[T any](id string, c *card.Card, data T) Agent[T] {
	skills := make([]Skill, len(c.Skills))
	for i, s := range c.Skills {
		skills[i] = Skill{Name: s.Name, Description: s.Description, Tags: s.Tags, Examples: s.Examples}
	}
	return NewAgent(id, c.Name, c.Description, skills, data)
}
