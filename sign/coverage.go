package sign

import (
	"cmp"
	"slices"

	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// appendOutside appends the outermost values of meaning below v that covered denies.
func appendOutside(outside []*jsondoc.Value, v *jsondoc.Value, t *spec.Type, covered func(*jsondoc.Value) bool) []*jsondoc.Value {
	for _, child := range v.Children() {
		childType, field := describe(t, child)
		switch {
		case isSignatures(child):
		case covered(child) && !isRounded(child):
			outside = appendOutside(outside, child, childType, covered)
		case !meansNothing(child, t, field):
			outside = append(outside, child)
		}
	}
	return outside
}

// pointersOf names values that stand in document order. Many values under one long key would
// take quadratic room, so past a budget it names the top-level members that they are in.
func pointersOf(values []*jsondoc.Value) (pointers []string) {
	budget := 64 << 10
	var last *jsondoc.Value
	for _, v := range values {
		for budget < 0 && v.Parent().Parent() != nil {
			v = v.Parent()
		}
		if v != last {
			pointers, last = append(pointers, v.Pointer()), v
			budget -= len(pointers[len(pointers)-1])
		}
	}
	return pointers
}

// leftOpen lists what someone could change or remove without breaking a signature over p.
func leftOpen(root *jsondoc.Value, p *payload) []string {
	return pointersOf(appendOutside(nil, root, spec.Card, func(v *jsondoc.Value) bool { return p.holds(v) && !p.implied.has(v) }))
}

// uncovered lists what a verifier must not trust, given signatures over these payloads. Unlike
// leftOpen it judges the card as it stands, so a 0.x field that repeats a signed one is fine.
func uncovered(root *jsondoc.Value, signed ...*payload) []string {
	c := coverage{signed: signed}
	if appendOutside(nil, root, spec.Card, c.has) == nil {
		return nil
	}
	c.markEndpoints(root)
	for _, owner := range authdoc.Owners(root) {
		c.markRequirements(owner)
	}
	for _, scheme := range root.Get("securitySchemes").Members() {
		c.markScheme(scheme)
	}
	c.mirror(root.Get("supportsAuthenticatedExtendedCard"), root.Get("capabilities").Get("extendedAgentCard"))
	return pointersOf(appendOutside(nil, root, spec.Card, c.has))
}

type coverage struct {
	signed  []*payload
	repeats valueSet
}

func (c *coverage) has(v *jsondoc.Value) bool {
	return v != nil && (c.repeats.has(v) || slices.ContainsFunc(c.signed, func(p *payload) bool { return p.holds(v) }))
}

// reaches reports whether v and every container around it are covered.
func (c *coverage) reaches(v *jsondoc.Value) bool {
	return c.has(v) && (v.Parent().Parent() == nil || c.reaches(v.Parent()))
}

func (c *coverage) markEndpoints(root *jsondoc.Value) {
	type endpoint struct{ url, binding, version string }
	signed := map[endpoint]bool{}
	for _, i := range root.Get("supportedInterfaces").Elements() {
		url, binding, version := i.Get("url"), i.Get("protocolBinding"), i.Get("protocolVersion")
		if c.reaches(url) && c.has(binding) && c.has(version) {
			signed[endpoint{url.Str(), binding.Str(), spec.MajorMinor(version.Str())}] = true
		}
	}
	version := root.Get("protocolVersion")
	speaks := spec.MajorMinor(cmp.Or(version.Str(), spec.LegacyProtocol))
	mark := func(url, binding *jsondoc.Value, assumed string) bool {
		if !signed[endpoint{url.Str(), cmp.Or(binding.Str(), assumed), speaks}] {
			return false
		}
		for _, v := range []*jsondoc.Value{url, binding, version} {
			if v.Str() != "" {
				c.repeats.add(v)
			}
		}
		return true
	}
	mark(root.Get("url"), root.Get("preferredTransport"), spec.JSONRPC)
	for _, i := range root.Get("additionalInterfaces").Elements() {
		if mark(i.Get("url"), i.Get("transport"), "") {
			c.repeats.add(i)
			c.repeats.add(i.Parent())
		}
	}
}

func (c *coverage) markRequirements(owner *jsondoc.Value) {
	current, legacy := authdoc.RequirementsOf(owner)
	if !c.reaches(current.Node) || appendOutside(nil, current.Node, spec.Card.Field("securityRequirements").Type, c.has) != nil {
		return
	}
	if !legacy.Malformed && legacy.Shapes.Has(spec.V030) && legacy.SameAs(current) {
		legacy.Node.Walk(c.repeats.add)
	}
}

func (c *coverage) markScheme(scheme *jsondoc.Value) {
	current, legacy := authdoc.Halves(scheme)
	if legacy.Kind == nil || !c.reaches(current.Body) || !authdoc.Agree(current, legacy) {
		return
	}
	c.repeats.add(scheme.Get("type"))
	for _, field := range legacy.Kind.Body.Fields {
		if field.In.Has(spec.Legacy) {
			c.mirror(scheme.Get(field.Name), current.Get(field.Name))
		}
	}
}

// mirror marks the parts of legacy that stand alike, and signed, in current.
func (c *coverage) mirror(legacy, current *jsondoc.Value) {
	if !c.has(current) || legacy.Kind() != current.Kind() || legacy.Text() != current.Text() {
		return
	}
	c.repeats.add(legacy)
	byKey := make(map[string]*jsondoc.Value, current.Len())
	for _, member := range current.Members() {
		byKey[member.Key()] = member
	}
	for _, member := range legacy.Members() {
		c.mirror(member, byKey[member.Key()])
	}
}
