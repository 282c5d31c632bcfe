package diff

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/spec"
)

const interfacesField = "interfaces"

type endpoint struct {
	card.Interface
	address, key string
}

// endpointsOf keeps the first of the interfaces that lead to the same place.
func endpointsOf(interfaces []card.Interface) []endpoint {
	var list []endpoint
	places := map[string]int{}
	for _, i := range interfaces {
		e := endpoint{Interface: i, address: sameURL(i.URL)}
		e.key = join(e.address, spec.MeantBinding(i.Binding), i.Speaks(), i.Tenant)
		if at, seen := places[e.key]; !seen {
			places[e.key], list = len(list), append(list, e)
		} else if slices.Contains(spec.Bindings, i.Binding) {
			list[at].Binding = i.Binding // clients pass over a misspelt binding, and come to this one
		}
	}
	return list
}

// sameURL gives one text for the spellings of an address that make the same request.
func sameURL(address string) string {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Host == "" {
		return address
	}
	u.Host, u.Path = strings.ToLower(u.Host), cmp.Or(u.Path, "/")
	u.Host = strings.TrimSuffix(u.Host, map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	return u.String()
}

func (c *comparison) describe(e *endpoint) string { return c.excerpt(e.URL) + " " + c.protocol(e) }

func (c *comparison) protocol(e *endpoint) string {
	text := "(" + c.excerpt(cmp.Or(e.Binding, "no binding")) + ", A2A " + c.excerpt(e.Speaks())
	if e.Tenant != "" {
		text += ", tenant " + c.quote(e.Tenant)
	}
	return text + ")"
}

func (c *comparison) compareInterfaces() {
	old, next := endpointsOf(c.old.Interfaces), endpointsOf(c.next.Interfaces)
	pairs := match(old, next,
		func(e *endpoint) string { return e.key },
		func(e *endpoint) string { return e.address },
		func(e *endpoint) string { return join(e.Binding, e.Speaks()) })
	kept := map[string]bool{}
	for _, p := range pairs {
		switch {
		case p.old == nil:
			c.add(interfacesField, Info, "%s is new", c.describe(p.next))
		case p.next == nil:
			c.add(interfacesField, Breaking, "%s is gone", c.describe(p.old))
		case p.old.key == p.next.key && p.old.Binding != p.next.Binding && slices.Contains(spec.Bindings, p.old.Binding):
			c.add(interfacesField, Breaking, "clients pass over %s, since they know its binding only as %s", c.describe(p.next), p.old.Binding)
		case p.old.key == p.next.key:
			kept[p.old.key] = true
		case p.old.Binding == "" && p.old.key == join(p.next.address, "", p.next.Speaks(), p.next.Tenant):
			c.add(interfacesField, Info, "%s now states its binding", c.describe(p.next))
		default:
			was, is, note := c.contrast(p.old.URL, p.next.URL)
			c.add(interfacesField, Breaking, "%s %s became %s %s%s", was, c.protocol(p.old), is, c.protocol(p.next), note)
		}
	}
	c.compareText("protocolVersion", Info, strayVersion(c.old), strayVersion(c.next))
	reordered := c.compareOrder(old, next, kept, "")
	// Each generation reads its own listing, which can change while the two together stay the same.
	oldCurrent, oldLegacy := c.old.Listings()
	nextCurrent, nextLegacy := c.next.Listings()
	c.compareListing(endpointsOf(oldCurrent), endpointsOf(nextCurrent), kept, reordered, " (for 1.0 clients)")
	c.compareListing(endpointsOf(oldLegacy), endpointsOf(nextLegacy), kept, reordered, forLegacy)
}

// strayVersion returns the card's own protocolVersion if no endpoint speaks it.
func strayVersion(c *card.Card) string {
	claim := spec.Get(c.Doc().Root, "protocolVersion").Text()
	speaks := spec.MajorMinor(claim)
	if slices.ContainsFunc(c.Interfaces, func(i card.Interface) bool { return i.Speaks() == speaks }) {
		return ""
	}
	return claim
}

func (c *comparison) compareListing(old, next []endpoint, kept map[string]bool, reordered bool, note string) {
	if len(next) == 0 {
		return // another layout: the clients' verdicts say who is left out
	}
	listed := map[string]bool{}
	for _, p := range match(old, next, func(e *endpoint) string { return e.key }) {
		if p.next == nil && kept[p.old.key] {
			c.add(interfacesField, Breaking, "%s is gone%s", c.describe(p.old), note)
		}
		listed[p.either().key] = p.old != nil && p.next != nil
	}
	if !reordered {
		c.compareOrder(old, next, listed, note)
	}
}

// compareOrder reports whether the endpoints that both lists hold stand in another order.
func (c *comparison) compareOrder(old, next []endpoint, inBoth map[string]bool, note string) bool {
	isNotInBoth := func(e endpoint) bool { return !inBoth[e.key] }
	old, next = slices.DeleteFunc(slices.Clone(old), isNotInBoth), slices.DeleteFunc(slices.Clone(next), isNotInBoth)
	for i := range old {
		if old[i].key != next[i].key {
			c.add(interfacesField, Info, "%s is now preferred to %s%s", c.describe(&next[i]), c.describe(&old[i]), note)
			return true
		}
	}
	return false
}
