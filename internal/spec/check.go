package spec

import (
	"math/bits"
	"slices"

	"github.com/agentcard/agentcard/internal/jsondoc"
)

// A Fault is a way to differ from the table.
type Fault uint8

// The faults. Value is the offending value, except where noted.
const (
	WrongType Fault = iota + 1
	Missing         // Value is the object that lacks Field
	Unknown         // Value is a member that none of the versions defines; Field is set if another does
	BadValue        // a string outside Field.Values
	EmptyList       // 1.0 wants an element in a required list
	NotOneOf        // 1.0 wants exactly one of Type's fields in Value
)

// A Deviation is one difference between a card and the table.
type Deviation struct {
	Fault Fault
	Value *jsondoc.Value
	// Type is the wanted type for WrongType, and otherwise that of the object concerned.
	Type  *Type
	Field *Field
	// Breaks holds the versions under which the card is invalid for this. It can be empty.
	Breaks Versions
}

// Check compares a card with all the given versions in one pass. Under a 0.x version a card is
// valid exactly when the official JSON Schema accepts it; under 1.0, when it has the types and
// the REQUIRED fields of a2a.proto.
func Check(root *jsondoc.Value, versions Versions) (deviations []Deviation) {
	Card.Visit(root, versions, func(d Deviation) { deviations = append(deviations, d) })
	return deviations
}

// Visit is [Check] for any part of a card, and for callers that needn't keep the deviations.
func (t *Type) Visit(v *jsondoc.Value, versions Versions, visit func(Deviation)) {
	checker(visit).value(v, t, nil, versions)
}

type checker func(Deviation)

func (c checker) add(fault Fault, v *jsondoc.Value, t *Type, field *Field, breaks Versions) {
	c(Deviation{fault, v, t, field, breaks})
}

// value checks v under the versions that define it. field is nil for an element or a map's value.
func (c checker) value(v *jsondoc.Value, t *Type, field *Field, in Versions) {
	switch {
	case v.Kind() != t.Kind:
		if v.Kind() == jsondoc.Null && field != nil {
			in &^= V100 &^ field.Required // ProtoJSON reads null as absent
		}
		c.add(WrongType, v, t, field, in)
	case t.Fields != nil:
		c.object(v, t.For(v), in)
	case t.Elem != nil:
		if v.Len() == 0 && t.Kind == jsondoc.Array && field != nil && field.Required.Has(in&V100) {
			c.add(EmptyList, v, t, field, V100)
		}
		for _, child := range v.Children() {
			c.value(child, t.Elem, nil, in)
		}
	case field != nil && t.Kind == jsondoc.String:
		if breaks := in & field.refusing(v.Str()); breaks != 0 {
			c.add(BadValue, v, t, field, breaks)
		}
	}
}

// refusing returns the versions that don't allow the field this value.
func (f *Field) refusing(value string) Versions {
	if f.Closed == 0 || !slices.Contains(f.Values, value) {
		return f.Closed
	}
	if kind := SchemeKindOf(value); kind != nil {
		return f.Closed &^ kind.In
	}
	return 0
}

func (c checker) object(v *jsondoc.Value, t *Type, in Versions) {
	var found [32]*jsondoc.Value // the last duplicate is the one that counts
	for _, member := range v.Members() {
		i := t.index(member.Key())
		switch {
		case i < 0:
			c.add(Unknown, member, t, nil, 0)
		case !t.Fields[i].In.Has(in):
			c.add(Unknown, member, t, &t.Fields[i], 0)
		default:
			found[i] = member
		}
	}
	alternatives := 0
	for i := range t.Fields {
		field, member := &t.Fields[i], found[i]
		if member != nil {
			c.value(member, field.Type, field, field.In&in)
		} else if field.Required.Has(in) {
			c.add(Missing, v, t, field, field.Required&in)
		}
		if member.IsSet() && field.In.Has(V100) {
			alternatives++
		}
	}
	if t.OneOf && in.Has(V100) && alternatives != 1 {
		c.add(NotOneOf, v, t, nil, V100)
	}
}

func (t *Type) index(name string) int {
	for candidates := t.byLength[len(name)%len(t.byLength)]; candidates != 0; candidates &= candidates - 1 {
		if i := bits.TrailingZeros32(candidates); t.Fields[i].Name == name {
			return i
		}
	}
	return -1
}
