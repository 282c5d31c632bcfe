package diff

import (
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/normal"
	"github.com/agentcard/agentcard/internal/spec"
)

// compareSpelling reports, in one detail, the differences in the normal form that no other detail accounts for.
func (c *comparison) compareSpelling(skillsChanged bool) {
	const field = "layout"
	if old, next := generation(c.old), generation(c.next); old != next {
		c.add(field, Info, "changed from the %s layout to the %s layout", c.old.Layout, c.next.Layout)
		return
	}
	explained := map[string]bool{"skills": skillsChanged}
	for _, detail := range c.details {
		explained[topic(detail.Field)] = true
	}
	old, next := normalFields(c.old, explained), normalFields(c.next, explained)
	for _, fields := range []map[string][]string{old, next} {
		for key := range fields {
			if !slices.Equal(old[key], next[key]) {
				c.respelt = append(c.respelt, key)
			}
		}
	}
	if len(c.respelt) > 0 {
		c.add(field, Info, "the same meaning is written differently in %s", listOf(setOf(c.respelt), ", ", c.excerpt))
	}
}

// generation joins the 0.x layouts, which differ only in the fields that they have.
func generation(c *card.Card) spec.Versions { return c.Spec().Readers() }

func normalFields(c *card.Card, explained map[string]bool) map[string][]string {
	fields := map[string][]string{}
	for _, member := range c.Doc().Root.Members() {
		if !explained[topic(member.Key())] {
			fields[member.Key()] = append(fields[member.Key()], normal.Field(member))
		}
	}
	return fields
}

// topic gives one name to a key of the card and to the fields of the details that a change of it causes.
func topic(path string) string {
	if end := strings.IndexAny(path, ".["); end >= 0 {
		path = path[:end]
	}
	if field := spec.Card.FieldFor(path); field != nil {
		path = field.Name
	}
	switch path {
	case "supportedInterfaces", "url", "preferredTransport", "additionalInterfaces", "protocolVersion":
		return interfacesField
	case "securityRequirements", "securitySchemes", "authentication":
		return securityField
	case "supportsAuthenticatedExtendedCard":
		return "capabilities"
	}
	return path
}

// compareClients reports the SDK clients that fare worse or better. Those that fare alike share a detail.
func (c *comparison) compareClients() {
	type outcome struct {
		level   Level
		message string
	}
	var outcomes []outcome
	clients := map[outcome][]string{}
	rank := func(p card.Prediction) int {
		return slices.Index([]card.Verdict{card.Unusable, card.AuthLost, card.OK}, p.Verdict)
	}
	old := c.old.Clients()
	for i, next := range c.next.Clients() {
		var o outcome
		switch {
		case next.Verdict == old[i].Verdict:
			continue
		case next.Verdict == card.OK:
			o = outcome{Info, "can now use the card"}
		case rank(next) > rank(old[i]):
			o = outcome{Info, "can now read the card, but not its auth: " + next.Reason}
		case next.Verdict == card.AuthLost:
			o = outcome{Breaking, "can no longer read the auth: " + next.Reason + "; " + next.Remedy}
		default:
			o = outcome{Breaking, "can no longer use the card: " + next.Reason + "; " + next.Remedy}
		}
		if clients[o] == nil {
			outcomes = append(outcomes, o)
		}
		clients[o] = append(clients[o], string(next.Client))
	}
	for _, o := range outcomes {
		c.add("clients", o.level, "%s %s", strings.Join(clients[o], ", "), o.message)
	}
}
