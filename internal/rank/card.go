package rank

import "github.com/agentcard/agentcard/card"

// FromCard returns the text of a card, with its skills in the card's order.
func FromCard[T any](id string, c *card.Card, data T) Agent[T] {
	a := Agent[T]{ID: id, Name: c.Name, Description: c.Description, Skills: make([]Skill, len(c.Skills)), Data: data}
	for i, s := range c.Skills {
		a.Skills[i] = Skill{Name: s.Name, Description: s.Description, Tags: s.Tags, Examples: s.Examples}
	}
	return a
}
