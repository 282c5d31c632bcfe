package sign

import (
	"cmp"
	"slices"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// hasLegacyEndpoint reports whether Python 1.x takes the card's endpoints from its 0.x fields.
func hasLegacyEndpoint(root *jsondoc.Value) bool {
	return root.Get("supportedInterfaces") == nil && root.Get("url").Text() != ""
}

// scheme projects a security scheme. Both Python SDKs go by its "type" where it has one.
func (p *projection) scheme(v *jsondoc.Value) *jsondoc.Value {
	typeName := v.Get("type")
	kind := spec.SchemeKindOf(typeName.Str())
	switch {
	case p.form == Python03 && typeName == nil:
		return p.untypedScheme(v)
	case p.form == Python03 && kind == nil:
		p.fail(typeName, "is no kind of scheme")
		return nil
	case p.form == Python03:
		p.held.add(typeName) // a default to pydantic; the other fields tell the kind
		p.implied.add(typeName)
		return p.message(v, kind.Body)
	case p.form != Python10 || kind == nil:
		return p.message(v, spec.Scheme)
	}
	body := cmp.Or(p.message(v, kind.Body), jsondoc.NewObject())
	if field := kind.Body.Field("in"); field != nil {
		if location := p.legacy(v, field); location != nil {
			body.Set(field.Counterpart, location)
		}
	}
	out := object(nonEmpty(body).As(kind.Wrapper))
	if p.native == spec.V030 {
		return p.hold(typeName, out)
	}
	// The card's 1.0 clients read the wrapper, which is signed only if it says what the 0.x half does.
	for _, member := range v.Members() {
		p.held.remove(member)
	}
	if wrapper := v.Get(kind.Wrapper); wrapper != nil {
		fault := p.fault // Python doesn't look at the wrapper, so it can't fail on it
		if !jsondoc.Equal(p.value(wrapper, kind.Body), body) {
			wrapper.Walk(p.held.remove)
		}
		p.fault = fault
	}
	return out
}

// untypedScheme follows pydantic, which takes the first kind whose required fields are there.
// No other client guesses, so the scheme's members are not held.
func (p *projection) untypedScheme(v *jsondoc.Value) *jsondoc.Value {
	for _, kind := range spec.SchemeKinds {
		if !slices.ContainsFunc(kind.Body.Fields, func(field spec.Field) bool { return field.Required.Has(spec.V030) && spec.Get(v, field.Name) == nil }) {
			defer v.Walk(p.held.remove)
			return p.message(v, kind.Body)
		}
	}
	return nil
}

// legacy projects a 0.x member that Python 1.x moves to its 1.0 place.
func (p *projection) legacy(owner *jsondoc.Value, field *spec.Field) *jsondoc.Value {
	member := owner.Get(field.Name)
	switch {
	case member == nil && field.Default != "":
		return jsondoc.NewString(field.Default)
	case !member.IsSet():
		return nil
	}
	out := p.value(member, field.Type)
	if p.native != spec.V030 {
		p.held.remove(member)
	}
	return out
}

// upgrade adds to out, the projection of v, what Python 1.x converts from v's 0.x fields.
func (p *projection) upgrade(v *jsondoc.Value, t *spec.Type, out *jsondoc.Value) {
	set := func(name string, value *jsondoc.Value) {
		if value != nil {
			out.Set(name, value)
		}
	}
	if field := t.Field("security"); field != nil && v.Get(field.Counterpart) == nil {
		set(field.Counterpart, wrapRequirements(p.legacy(v, field)))
	}
	if t != spec.Card {
		return
	}
	if skills := v.Get("skills"); skills.Kind() == jsondoc.Null { // it loops over them before it parses
		p.fail(skills, "is null where a list belongs")
	}
	if hasLegacyEndpoint(v) {
		set("supportedInterfaces", p.legacyInterfaces(v))
	}
	if field := t.Field("supportsAuthenticatedExtendedCard"); v.Get("capabilities").Get("extendedAgentCard") == nil {
		if p.legacy(v, field).IsTrue() {
			set("capabilities", object(append(slices.Clone(out.Get("capabilities").Members()), jsondoc.NewBool(true).As("extendedAgentCard"))...))
		} else {
			p.held.remove(v.Get(field.Name))
		}
	}
}

func wrapRequirements(legacy *jsondoc.Value) *jsondoc.Value {
	list := jsondoc.NewArray()
	for _, requirement := range legacy.Elements() {
		schemes := jsondoc.NewObject()
		for _, scopes := range requirement.Members() {
			schemes.Append(object(scopes.As("list")).As(scopes.Key()))
		}
		list.Append(object(schemes.As("schemes")))
	}
	return nonEmpty(list)
}

func (p *projection) legacyInterfaces(root *jsondoc.Value) *jsondoc.Value {
	version := p.legacy(root, spec.Card.Field("protocolVersion"))
	list := jsondoc.NewArray()
	add := func(owner *jsondoc.Value, t *spec.Type, binding string) *jsondoc.Value {
		i := object(p.legacy(owner, t.Field("url")).As("url"), p.legacy(owner, t.Field(binding)).As("protocolBinding"), version.Clone().As("protocolVersion"))
		if i != nil {
			list.Append(i)
		}
		return i
	}
	add(root, spec.Card, "preferredTransport")
	additional := root.Get("additionalInterfaces")
	if additional.IsSet() && additional.Kind() != jsondoc.Array {
		p.fail(additional, "is %s where a list belongs", additional.Kind())
	}
	for _, v := range additional.Elements() {
		if v.Kind() != jsondoc.Object {
			p.fail(v, "is %s where an object belongs", v.Kind())
			continue
		}
		p.hold(additional, p.hold(v, add(v, spec.LegacyInterface, "transport")))
	}
	return nonEmpty(list)
}
