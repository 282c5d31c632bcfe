package sign

import (
	"slices"
	"strings"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// describe returns the type of a child of an object or list of type t, and its field if it is one.
// Both are nil for what no version defines.
func describe(t *spec.Type, child *jsondoc.Value) (*spec.Type, *spec.Field) {
	if t == nil || t.Kind != child.Parent().Kind() {
		return nil, nil
	}
	if t.Elem != nil {
		return t.Elem.For(child), nil
	}
	if field := t.Field(child.Key()); field != nil {
		return field.Type, field
	}
	return nil, nil
}

// isZero reports whether v is null, or the empty value of the field's type.
func isZero(v *jsondoc.Value, field *spec.Field) bool {
	if v.Kind() == jsondoc.Bool {
		return field.Type.Kind == jsondoc.Bool && !v.IsTrue()
	}
	return !v.IsSet() || v.Kind() == field.Type.Kind && v.Text() == "" && v.Len() == 0
}

// eachDefault visits the members that section 8.4.1 leaves out of the payload. That section knows
// only the fields of 1.0, so everything else stays.
func eachDefault(v *jsondoc.Value, t *spec.Type, visit func(*jsondoc.Value, *spec.Field)) {
	for _, child := range v.Children() {
		childType, field := describe(t, child)
		if childType == nil || field != nil && (!field.In.Has(spec.V100) || isSignatures(child)) {
			continue
		}
		isMessage := childType.Kind == jsondoc.Object && childType.Elem == nil // which has presence, like "optional"
		if field != nil && !field.Required.Has(spec.V100) && isZero(child, field) && (!child.IsSet() || !field.Optional && !isMessage) {
			visit(child, field)
		} else {
			eachDefault(child, childType, visit)
		}
	}
}

func isSignatures(v *jsondoc.Value) bool {
	return v.Key() == "signatures" && v.Parent().Parent() == nil
}

// dropDefaults removes from the card what the spec form leaves out, where no client would miss it.
func dropDefaults(root *jsondoc.Value, versions spec.Versions) (pointers []string) {
	var defaults []*jsondoc.Value
	eachDefault(root, spec.Card, func(v *jsondoc.Value, field *spec.Field) {
		if !field.Required.Has(versions.Readers()) && !shadows(v, field) {
			defaults, pointers = append(defaults, v), append(pointers, v.Pointer())
		}
	})
	for _, v := range defaults {
		v.Remove()
	}
	return pointers
}

// shadows reports whether an empty member hides a sibling that some client reads in its absence:
// Python 1.x ignores "security" beside any "securityRequirements", and so sees no auth.
func shadows(v *jsondoc.Value, field *spec.Field) bool {
	return slices.ContainsFunc(v.Parent().Members(), func(sibling *jsondoc.Value) bool {
		key := sibling.Key()
		standsIn := field.In == spec.V100 && key == field.Counterpart || spec.IsSnakeCase(key, field.Name) || strings.EqualFold(key, field.Name)
		return standsIn && sibling != v && sibling.IsSet() && (sibling.Text() != "" || sibling.Len() > 0)
	})
}

// meansNothing reports whether every client reads the card alike without v, a member of an object of type owner.
// Only a known field can mean nothing: an element, a map's entry and anything unknown count even when empty.
func meansNothing(v *jsondoc.Value, owner *spec.Type, field *spec.Field) bool {
	switch {
	case field == nil, field.Closed != 0: // a scheme's "type" changes how JavaScript reads it, by being there
		return false
	case v.Kind() == jsondoc.Bool && (field.Optional || !field.In.Has(spec.V100)):
		return false
	case v.Kind() == jsondoc.String && field.Counterpart != "" && !field.In.Has(spec.V100): // an empty url is still an endpoint
		return false
	case v.Kind() == jsondoc.Object && owner.OneOf && field.In.Has(spec.V100): // it picks the kind
		return false
	case v.Kind() == jsondoc.Object && field.Type.Fields != nil:
		return field.In.Has(spec.V100) && !slices.ContainsFunc(v.Members(), func(member *jsondoc.Value) bool {
			return !meansNothing(member, field.Type, field.Type.Field(member.Key()))
		}) && !shadows(v, field)
	}
	return isZero(v, field) && !shadows(v, field)
}
