package catalog

import (
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/spec"
	"github.com/agentcard/agentcard/sign"
)

// A Facet is a property by which agents can be filtered.
type Facet struct {
	// Name is that of the command's flag and of the query parameter. Title is for a page.
	Name, Title string
	// Help ends the sentence "Only agents…".
	Help string
	// NeedsAll is set if an agent must have every value that is asked for. Otherwise one is enough.
	NeedsAll bool

	values func(*Agent, *card.Card) []string
	// choices, if set, are the only values that an agent can have.
	choices []string
	// meant, if set, turns what a person asks for into a value.
	meant func(string) string
}

const namespaceFacet = "namespace"

// Facets lists the filters. An entry that is added here is a flag of the commands, a parameter
// of the API and a control on the pages, and stored agents get their values when the catalog next opens.
func Facets() []Facet {
	return []Facet{
		{Name: namespaceFacet, Title: "Namespace", Help: "in this namespace", meant: NamespaceKey,
			values: func(a *Agent, _ *card.Card) []string { return []string{NamespaceKey(a.Namespace)} }},
		{Name: "tag", Title: "Tag", Help: "with this tag on a skill", NeedsAll: true,
			values: func(a *Agent, _ *card.Card) []string { return a.Tags }},
		{Name: "mode", Title: "Mode", Help: "that take or give this media type", values: modes},
		{Name: "capability", Title: "Capability", Help: "with this capability, such as streaming or pushNotifications", NeedsAll: true, values: capabilitiesOn},
		{Name: "transport", Title: "Transport", Help: "with an endpoint of this transport, such as JSONRPC, HTTP+JSON or GRPC", values: transports},
		{Name: "auth", Title: "Auth", Help: "with this auth: apiKey, http, oauth2, openIdConnect, mutualTLS, other or none", values: authKinds,
			choices: []string{string(card.APIKey), string(card.HTTP), string(card.OAuth2), string(card.OpenIDConnect), string(card.MutualTLS), "other", "none"}},
		{Name: "protocol", Title: "Protocol", Help: "that speak this A2A version, such as 0.3 or 1.0", meant: spec.MajorMinor,
			values: func(a *Agent, _ *card.Card) []string { return a.Protocols }},
		{Name: "grade", Title: "Grade", Help: "with this grade, from A to F", choices: []string{"A", "B", "C", "D", "F"},
			values: func(a *Agent, _ *card.Card) []string { return []string{a.Grade} }},
		{Name: "health", Title: "Health", Help: "in this health: ok, unreachable, refused or unwatched",
			choices: []string{string(Healthy), string(Unreachable), string(CardRefused), string(Unwatched)},
			values:  func(a *Agent, _ *card.Card) []string { return []string{string(a.Health.Status)} }},
		{Name: "signature", Title: "Signature", Help: "with this signature status: valid, partial, invalid, unknown-key or unsigned",
			choices: []string{string(sign.Valid), string(sign.Partial), string(sign.Invalid), string(sign.UnknownKey), string(sign.Unsigned)},
			values:  func(a *Agent, _ *card.Card) []string { return []string{a.Signature.Status} }},
	}
}

// cannotBe reports whether a value is a mistake, for which an empty list would be a false all-clear.
func (f Facet) cannotBe(value string) bool {
	return f.choices != nil && !slices.ContainsFunc(f.choices, func(choice string) bool { return strings.EqualFold(choice, strings.TrimSpace(value)) })
}

func modes(_ *Agent, c *card.Card) []string {
	if len(c.Skills) == 0 {
		return slices.Concat(c.DefaultInputModes, c.DefaultOutputModes)
	}
	var all []string
	if slices.ContainsFunc(c.Skills, func(s card.Skill) bool { return len(s.InputModes) == 0 }) {
		all = append(all, c.DefaultInputModes...)
	}
	if slices.ContainsFunc(c.Skills, func(s card.Skill) bool { return len(s.OutputModes) == 0 }) {
		all = append(all, c.DefaultOutputModes...)
	}
	for _, skill := range c.Skills {
		all = append(append(all, skill.InputModes...), skill.OutputModes...)
	}
	return all
}

func capabilitiesOn(_ *Agent, c *card.Card) []string {
	var names []string
	for name, on := range capabilityFlags(c) {
		if on {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func transports(_ *Agent, c *card.Card) []string {
	return mapped(c.Interfaces, func(i card.Interface) string { return strings.ToUpper(i.Binding) })
}

// authKinds says "none" only where a caller can do without credentials.
func authKinds(_ *Agent, c *card.Card) []string {
	var kinds []string
	for _, scheme := range c.Schemes {
		kinds = append(kinds, string(scheme.Type))
	}
	needsAuth := len(c.Security) > 0 || slices.ContainsFunc(c.Skills, func(s card.Skill) bool { return len(s.Security) > 0 })
	if slices.Contains(kinds, "") || len(kinds) == 0 && needsAuth {
		kinds = append(kinds, "other")
	}
	if len(kinds) == 0 || slices.ContainsFunc(c.Security, func(r card.Requirement) bool { return len(r) == 0 }) {
		kinds = append(kinds, "none")
	}
	return kinds
}

func mapped[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}
