package authdoc

import (
	"cmp"
	"slices"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// A Half is a security scheme as one generation spells it. Kind is nil where that spelling is absent.
type Half struct {
	Kind *spec.SchemeKind
	// Body holds the kind's fields: the wrapper in 1.0, the scheme itself in 0.x.
	Body *jsondoc.Value
}

// Halves reads both spellings of a scheme.
func Halves(scheme *jsondoc.Value) (current, legacy Half) {
	for i := range spec.SchemeKinds {
		kind := &spec.SchemeKinds[i]
		if body := spec.Get(scheme, kind.Wrapper); body.Kind() == jsondoc.Object && current.Kind == nil {
			current = Half{kind, body}
		}
	}
	if kind := spec.SchemeKindOf(scheme.Get("type").Str()); kind != nil {
		legacy = Half{kind, scheme}
	}
	return current, legacy
}

// Meant returns the half that says what the author meant: the 1.0 one, if there is one.
func Meant(scheme *jsondoc.Value) Half { return cmp.Or(Halves(scheme)) }

// Get returns a field of the half, under either generation's name for it.
func (h Half) Get(name string) *jsondoc.Value {
	if h.Kind == nil {
		return nil
	}
	field := h.Kind.Body.Field(name)
	if field == nil {
		return nil
	}
	if value := spec.Get(h.Body, name); value != nil || field.Counterpart == "" {
		return value
	}
	return spec.Get(h.Body, field.Counterpart)
}

// Agree reports whether a caller would authenticate alike by either half. A missing half agrees.
func Agree(current, legacy Half) bool {
	if current.Kind == nil || legacy.Kind == nil {
		return true
	}
	return current.Kind == legacy.Kind && !slices.ContainsFunc(current.Kind.Body.Fields, func(field spec.Field) bool {
		return field.Name != "description" && !sameValue(field.Type, current.Get(field.Name), legacy.Get(field.Name))
	})
}

// sameValue compares what both generations define. An empty value equals an absent one, as in ProtoJSON.
func sameValue(t *spec.Type, a, b *jsondoc.Value) bool {
	if t.Fields == nil {
		return a.Len() == 0 && b.Len() == 0 && a.Text() == b.Text() || jsondoc.Equal(a, b)
	}
	return !slices.ContainsFunc(t.Fields, func(field spec.Field) bool {
		return field.In&spec.Dual == spec.Dual && !sameValue(field.Type, spec.Get(a, field.Name), spec.Get(b, field.Name))
	})
}

// SchemeLosses says what RespellScheme would lose.
func SchemeLosses(scheme *jsondoc.Value, to spec.Versions) []Loss {
	current, legacy := Halves(scheme)
	wrappers := 0
	for _, kind := range spec.SchemeKinds {
		if spec.Get(scheme, kind.Wrapper) != nil {
			wrappers++
		}
	}
	switch {
	case current.Kind == nil && legacy.Kind == nil:
		return []Loss{{At: scheme, Message: "this scheme is none of the five kinds, so it can't be translated"}}
	case wrappers > 1:
		return []Loss{{At: scheme, Message: "this scheme is of several kinds at once; give each a name of its own"}}
	case to != spec.Dual && !Agree(current, legacy):
		return []Loss{{At: scheme, Message: "the two spellings of this scheme disagree, and only one of them can stay"}}
	case to == spec.Dual && legacy.Kind == nil && scheme.Get("type").IsSet():
		return []Loss{{At: scheme.Get("type"), Message: "this type is replaced by the one that the 1.0 spelling implies", Harmless: true}}
	case to.Has(spec.V100) || current.Kind == nil:
		return nil
	}
	var losses []Loss
	for _, member := range current.Body.Members() {
		if current.Kind.Body.Field(member.Key()) == nil {
			losses = append(losses, Loss{At: member, Message: "0.3 has no wrapper, so this unknown field moves up into the scheme", Harmless: true})
		}
	}
	flows := current.Get("flows")
	if device := flows.Get("deviceCode"); device != nil {
		losses = append(losses, Loss{At: device, Message: "0.3 has no device code flow"})
	}
	if pkce := flows.Get("authorizationCode").Get("pkceRequired"); pkce != nil {
		losses = append(losses, Loss{At: pkce, Message: "0.3 can't say whether PKCE is required", Harmless: !pkce.IsTrue()})
	}
	return losses
}

// RespellScheme writes a scheme for the generations in to, and for no other. Unknown fields stay.
func RespellScheme(scheme *jsondoc.Value, to spec.Versions) {
	current, legacy := Halves(scheme)
	meant := cmp.Or(current, legacy)
	if meant.Kind == nil {
		return
	}
	if to.Has(spec.V100) && current.Kind == nil {
		scheme.Set(meant.Kind.Wrapper, jsondoc.NewObject(meant.fields(spec.V100)...))
	}
	if to.Has(spec.V030) && legacy.Kind == nil {
		scheme.Delete("type")
		after := scheme.Insert(0, jsondoc.NewString(meant.Kind.Type).As("type"))
		for _, member := range meant.fields(spec.V030) {
			after = scheme.SetAfter(after, member.Key(), member)
		}
		fitFlowsToLegacy(scheme.Get("flows"))
	}
	if !to.Has(spec.V100) && current.Kind != nil {
		current.Body.Remove()
		moveMissing(current.Body, scheme, func(key string) bool { return key != "location" })
	}
	if !to.Has(spec.V030) && legacy.Kind != nil {
		if current.Kind != nil {
			moveMissing(scheme, current.Body, func(key string) bool { return key == "description" })
		}
		scheme.DeleteFunc(func(member *jsondoc.Value) bool {
			return member.Key() == "type" || legacy.Kind.Body.Field(member.Key()) != nil
		})
	}
}

// fields copies the half's known fields under the names of one generation.
func (h Half) fields(generation spec.Versions) []*jsondoc.Value {
	var members []*jsondoc.Value
	for _, field := range h.Kind.Body.Fields {
		if value := h.Get(field.Name); value != nil && field.In.Has(generation) {
			members = append(members, value.As(field.Name))
		}
	}
	return members
}

func moveMissing(from, to *jsondoc.Value, wanted func(key string) bool) {
	present := map[string]bool{}
	for _, member := range to.Members() {
		present[member.Key()] = true
	}
	for _, member := range from.Members() {
		if wanted(member.Key()) && !present[member.Key()] {
			to.Append(member)
		}
	}
}

func fitFlowsToLegacy(flows *jsondoc.Value) {
	flows.Delete("deviceCode")
	flows.Get("authorizationCode").Delete("pkceRequired")
	for _, flow := range Flows(flows) {
		if flow.Get("scopes") == nil { // ProtoJSON leaves an empty map out
			flow.Set("scopes", jsondoc.NewObject())
		}
	}
}

// Flows returns the OAuth flows that a "flows" object defines.
func Flows(flows *jsondoc.Value) []*jsondoc.Value {
	var list []*jsondoc.Value
	for _, field := range spec.Flows.Fields {
		if flow := spec.Get(flows, field.Name); flow.Kind() == jsondoc.Object {
			list = append(list, flow)
		}
	}
	slices.SortFunc(list, func(a, b *jsondoc.Value) int { return a.Index() - b.Index() })
	return list
}
