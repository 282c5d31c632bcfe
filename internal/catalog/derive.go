package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/lint"
)

// derivation numbers the rules by which an agent's summary, facets and text come from its card.
// A new facet raises it by itself. For any other change to those rules, raise the first number.
func derivation() int { return 1*1000 + len(Facets()) }

// A reading is a card as the catalog shows it: linted, and with any secret in it masked.
// Only an export has the card itself.
type reading struct {
	*card.Card
	report *lint.Report
}

func (c *Catalog) read(original *card.Card) reading {
	r := reading{original, lint.Check(original, lint.Options{Severities: c.options.Severities})}
	if r.report.Source != original.Doc().Source {
		if masked, err := jsondoc.Parse([]byte(r.report.Source)); err == nil { // a mask keeps JSON whole
			r.Card = card.FromDoc(masked)
		}
	}
	return r
}

// describe sets the fields that come from the card alone.
func (a *Agent) describe(c reading) {
	a.Name, a.Version, a.Description, a.Layout = c.Name, c.Version, c.Description, c.Layout
	a.Score, a.Grade = c.report.Score, c.report.Grade
	a.Protocols, a.Endpoint = distinct(mapped(c.Interfaces, card.Interface.Speaks)), ""
	if len(c.Interfaces) > 0 {
		a.Endpoint = c.Interfaces[0].URL
	}
	a.Skills = mapped(c.Skills, func(s card.Skill) SkillName { return SkillName{s.ID, s.Name} })
	tags := []string{}
	for _, skill := range c.Skills {
		tags = append(tags, skill.Tags...)
	}
	a.Tags = slices.DeleteFunc(distinct(tags), func(tag string) bool { return strings.TrimSpace(tag) == "" })
}

func searchText(c *card.Card) string {
	return encode(Document{Name: c.Name, Description: c.Description, Version: c.Version, Skills: mapped(c.Skills, func(s card.Skill) SkillText {
		return SkillText{s.ID, s.Name, s.Description, s.Tags, s.Examples}
	})})
}

// deriveAgain brings up to date the agents that an earlier release wrote.
func (c *Catalog) deriveAgain(ctx context.Context) error {
	const stale = "SELECT record FROM agents WHERE derived < $1 LIMIT $2"
	for {
		if some, err := records[Agent](ctx, c.db, stale, derivation(), 1); err != nil || len(some) == 0 {
			return err
		}
		err := c.write(ctx, func(w *writer) error {
			agents, err := records[*storedAgent](ctx, w, stale, derivation(), batchSize)
			if err != nil {
				return err
			}
			for _, agent := range agents {
				if err := w.rewriteAgent(ctx, agent); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
}
