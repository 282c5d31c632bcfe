package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/normal"
	"github.com/agentcard/agentcard/internal/spec"
)

func (c *comparison) compareAgent() {
	old, next := c.old, c.next
	c.compareText("name", Info, old.Name, next.Name)
	c.compareText("description", Info, old.Description, next.Description)
	c.compareText("version", Info, old.Version, next.Version)
	c.compareText("provider.organization", Info, old.Provider.Organization, next.Provider.Organization)
	c.compareText("provider.url", Info, old.Provider.URL, next.Provider.URL)
	c.compareText("documentationUrl", Info, old.DocumentationURL, next.DocumentationURL)
	c.compareText("iconUrl", Info, old.IconURL, next.IconURL)
	c.compareInterfaces()
	c.compareCapabilities(old.Capabilities, next.Capabilities)
	c.eachAuthView(c.compareAuth)
	for _, d := range c.defaults {
		c.compareDefaultModes(d)
	}
	c.compareOddities(odditiesOf(old.Doc().Root, spec.Card, ""), odditiesOf(next.Doc().Root, spec.Card, ""))
}

func (c *comparison) compareCapabilities(old, next card.Capabilities) {
	flag := func(name string, old, next card.Flag, note string) {
		if old == card.On && next != card.On {
			c.add("capabilities."+name, Breaking, "turned off%s", note)
		} else if old != card.On && next == card.On {
			c.add("capabilities."+name, Info, "turned on%s", note)
		}
	}
	flag("streaming", old.Streaming, next.Streaming, "")
	flag("pushNotifications", old.PushNotifications, next.PushNotifications, "")
	flag("extendedAgentCard", old.ExtendedCard, next.ExtendedCard, "")
	if a, b := legacyExtendedCard(c.old), legacyExtendedCard(c.next); (a == card.On) != (old.ExtendedCard == card.On) || (b == card.On) != (next.ExtendedCard == card.On) {
		flag("extendedAgentCard", a, b, forLegacy)
	}
	canSay := func(x *card.Card) bool {
		return x.Layout != card.Layout10 || x.Capabilities.StateTransitionHistory != card.Unset
	}
	if canSay(c.old) && canSay(c.next) {
		flag("stateTransitionHistory", old.StateTransitionHistory, next.StateTransitionHistory, "")
	}
	c.compareExtensions(old.Extensions, next.Extensions)
}

// forLegacy ends a message on a card whose two spellings disagree.
const forLegacy = " (for 0.x clients)"

func legacyExtendedCard(c *card.Card) card.Flag {
	switch v := spec.Get(c.Doc().Root, "supportsAuthenticatedExtendedCard"); {
	case v.IsTrue():
		return card.On
	case v.Kind() == jsondoc.Bool:
		return card.Off
	}
	return c.Capabilities.ExtendedCard
}

func (c *comparison) compareExtensions(old, next []card.Extension) {
	const field = "capabilities.extensions"
	params := func(e *card.Extension) string {
		if params := e.Node().Get("params"); len(params.Members()) > 0 {
			return normal.Value(params)
		}
		return ""
	}
	whole := func(e *card.Extension) string { return normal.Value(e.Node()) }
	for _, p := range match(old, next, whole, func(e *card.Extension) string { return e.URI }) {
		switch uri := c.quote(p.either().URI); {
		case p.next == nil:
			c.add(field, Breaking, "the extension %s is gone", uri)
		case p.next.Required && (p.old == nil || !p.old.Required):
			c.add(field, Breaking, "the extension %s is now required", uri)
		case p.old == nil:
			c.add(field, Info, "the extension %s is new", uri)
		case p.old.Required && !p.next.Required:
			c.add(field, Info, "the extension %s is no longer required", uri)
		}
		if p.old != nil && p.next != nil {
			at := field + "[" + p.old.URI + "]."
			c.compareText(at+"description", Info, p.old.Description, p.next.Description)
			c.compareJSON(at+"params", Warning, "", params(p.old), params(p.next))
		}
	}
}

func (c *comparison) compareSignatures() {
	const field = "signatures"
	signers := func(x *card.Card) []normal.Signing {
		var list []normal.Signing
		for _, v := range x.Doc().Root.Get(field).Elements() {
			list = append(list, normal.Signer(v))
		}
		slices.SortFunc(list, func(a, b normal.Signing) int { return strings.Compare(a.Normal, b.Normal) })
		return slices.Compact(list)
	}
	whole := func(s *normal.Signing) string { return s.Normal }
	for _, p := range match(signers(c.old), signers(c.next), whole, func(s *normal.Signing) string { return s.KeyID }) {
		key := "the key " + c.quote(p.either().KeyID)
		if p.either().KeyID == "" {
			key = "a key with no id"
		}
		switch {
		case p.old == nil:
			c.add(field, Info, "now signed by %s (%s)", key, c.excerpt(cmp.Or(p.next.Algorithm, "no algorithm")))
		case p.next == nil:
			c.add(field, Warning, "the signature by %s is gone", key)
		default:
			c.compareJSON(field, Warning, "the signature by "+key+" ", p.old.Normal, p.next.Normal)
		}
	}
}
