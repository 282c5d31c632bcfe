package spec

import (
	"slices"

	"github.com/agentcard/agentcard/internal/jsondoc"
)

// A Type describes a JSON value. An object has either Fields, or an Elem for all of its
// members (a map), or neither (free-form).
type Type struct {
	Name   string // of an object with fields, as the specification calls it
	Kind   jsondoc.Kind
	Elem   *Type
	Fields []Field
	// OneOf is set where 1.0 takes exactly one of the fields.
	OneOf bool

	byLength [32]uint32 // a bit for each field, by the length of its name
}

// A Field is a member that some versions define.
type Field struct {
	Name     string
	Type     *Type
	In       Versions
	Required Versions
	// Optional marks proto3's "optional": in 1.0, a default value differs from an absent one.
	Optional bool
	// Default is what 0.x assumes of a string that is absent.
	Default string
	// Values are the usual values, of a list's elements too. The versions in Closed allow no others.
	Values []string
	Closed Versions
	// Counterpart names the sibling that holds the same meaning in the other generation.
	Counterpart string
	// Example is the JSON text of a fitting value.
	Example string
	Help    string
}

// Field returns the field with that name in any version, or nil.
func (t *Type) Field(name string) *Field {
	if i := t.index(name); i >= 0 {
		return &t.Fields[i]
	}
	return nil
}

// FieldFor returns the field that a key names, as it stands or in snake_case, or nil.
func (t *Type) FieldFor(key string) *Field {
	for i := range t.Fields {
		if name := t.Fields[i].Name; key == name || IsSnakeCase(key, name) {
			return &t.Fields[i]
		}
	}
	return nil
}

// Put sets a member of v, an object of this type. A new member goes where the table's order has it.
func (t *Type) Put(v *jsondoc.Value, name string, value *jsondoc.Value) *jsondoc.Value {
	for i := t.index(name) - 1; i >= 0; i-- {
		if before := v.Get(t.Fields[i].Name); before != nil {
			return v.SetAfter(before, name, value)
		}
	}
	if t.index(name) >= 0 && v.Get(name) == nil {
		return v.Insert(0, value.As(name))
	}
	return v.Set(name, value)
}

// For returns the type that describes v. That is t itself, except for a security scheme,
// whose 0.x fields depend on its "type".
func (t *Type) For(v *jsondoc.Value) *Type {
	if t == Scheme {
		if kind := SchemeKindOf(v.Get("type").Str()); kind != nil {
			return kind.Flat
		}
	}
	return t
}

// Describe returns the type of a value inside a card and, for a member of an object
// with fields, its field. Both are nil for what no version defines.
func Describe(v *jsondoc.Value) (*Type, *Field) {
	if v.Parent() == nil {
		return Card, nil
	}
	parent, _ := Describe(v.Parent())
	if parent == nil || parent.Kind != v.Parent().Kind() {
		return nil, nil
	}
	if parent.Elem != nil {
		return parent.Elem.For(v), nil
	}
	if field := parent.Field(v.Key()); field != nil {
		return field.Type, field
	}
	return nil, nil
}

// A SchemeKind is one of the five kinds of security scheme, in both spellings.
type SchemeKind struct {
	Type    string // the value of "type" in 0.x
	Wrapper string // the member that holds the scheme in 1.0
	In      Versions
	// Body has the kind's own fields, for both generations. Flat is a whole scheme of this
	// kind: "type", the 0.x fields beside it, and the wrappers.
	Body, Flat *Type
}

// SchemeKindOf returns the kind with that 0.x type, or nil.
func SchemeKindOf(typeName string) *SchemeKind {
	for i := range SchemeKinds {
		if SchemeKinds[i].Type == typeName {
			return &SchemeKinds[i]
		}
	}
	return nil
}

func schemeKind(typeName, wrapper string, in Versions, body *Type) SchemeKind {
	fields := slices.Clone(Scheme.Fields)
	for _, field := range body.Fields {
		if field.In &= Legacy & in; field.In != 0 {
			field.Required &= field.In
			fields = append(fields, field)
		}
	}
	return SchemeKind{Type: typeName, Wrapper: wrapper, In: in, Body: body, Flat: oneOf(body.Name, fields...)}
}

func object(name string, fields ...Field) *Type {
	t := &Type{Name: name, Kind: jsondoc.Object, Fields: fields}
	for i, field := range fields {
		t.byLength[len(field.Name)%len(t.byLength)] |= 1 << i
	}
	return t
}

func oneOf(name string, fields ...Field) *Type {
	t := object(name, fields...)
	t.OneOf = true
	return t
}

func listOf(elem *Type) *Type { return &Type{Kind: jsondoc.Array, Elem: elem} }
func mapOf(elem *Type) *Type  { return &Type{Kind: jsondoc.Object, Elem: elem} }
