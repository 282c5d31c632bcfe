package card

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// doubts say where the SDKs may differ over a card. One survey finds them, and spares each decoder the rest.
type doubts struct {
	// fields has a bit for each of the card's members, by its index, that a decoder must read. Those past the 64th all are.
	fields uint64
	// spellings is set if some key may be another spelling of a field's name.
	spellings bool
}

func (r *reading) survey() {
	doubt := func(v *jsondoc.Value) {
		for v.Parent() != nil && v.Parent() != r.root {
			v = v.Parent()
		}
		if v.Parent() != nil {
			r.fields |= 1 << v.Index()
		}
	}
	doubt(r.root.Get("securitySchemes")) // each SDK has its own way with schemes
	spec.Card.Visit(r.root, spec.Dual, func(d spec.Deviation) {
		switch {
		case d.Fault != spec.Unknown:
			doubt(d.Value)
		case d.Field == nil && mayRespell(d.Value.Key(), d.Type):
			r.spellings = true
			doubt(d.Value)
		}
	})
	if r.root.MayRepeatKey() { // the survey reads only the last of duplicates
		for _, member := range r.root.Members() {
			if r.root.Len() > 64 || r.root.Get(member.Key()) != member {
				doubt(member)
			}
		}
	}
}

func mayRespell(key string, t *spec.Type) bool {
	return strings.Contains(key, "_") || slices.ContainsFunc(t.Fields, func(field spec.Field) bool { return foldsTo(key, field.Name) })
}

// foldsTo reports whether Go's encoding/json reads key as name.
func foldsTo(key, name string) bool {
	return len(key) >= len(name) && (key[0]|0x20 == name[0] || key[0] >= 0x80) && strings.EqualFold(key, name)
}

// A decoder models an SDK that parses a card into typed fields, by the ways in which it is laxer than the table.
type decoder struct {
	version spec.Versions
	doubts
	// alias reports whether the SDK reads key as the field of that name, though they differ.
	alias func(key, name string) bool
	// tolerates reports whether the SDK accepts v where t belongs. field is nil for an element or a map's value.
	tolerates func(v *jsondoc.Value, t *spec.Type, field *spec.Field) bool
	// needs reports whether the SDK fails without the field. It may be nil.
	needs func(field *spec.Field) bool
	// own takes over for the objects that the SDK treats specially. It may be nil.
	own func(d *decoder, v *jsondoc.Value, t *spec.Type) (p Prediction, handled bool)
}

func (d *decoder) value(v *jsondoc.Value, t *spec.Type, field *spec.Field) Prediction {
	if t.Fields != nil && d.own != nil {
		if p, handled := d.own(d, v, t); handled {
			return p
		}
	}
	switch {
	case v.Kind() != t.Kind && !d.tolerates(v, t, field):
		return wrongType(v, t.Kind)
	case v.Kind() != t.Kind:
		return fine
	case t.Fields != nil:
		return d.object(v, t)
	case t.Elem != nil:
		for _, child := range v.Children() {
			if p := d.value(child, t.Elem, nil); p.Verdict != "" {
				return p
			}
		}
	}
	return fine
}

func (d *decoder) object(v *jsondoc.Value, t *spec.Type) Prediction {
	for _, member := range v.Members() {
		if t == spec.Card && member.Index() < 64 && d.fields&(1<<member.Index()) == 0 {
			continue
		}
		if field := d.field(t, member.Key()); field != nil {
			if p := d.value(member, field.Type, field); p.Verdict != "" {
				return p
			}
		}
	}
	for i := 0; d.needs != nil && i < len(t.Fields); i++ {
		if field := &t.Fields[i]; d.needs(field) && d.get(v, field.Name) == nil {
			return unusable("it needs "+place(v)+"/"+field.Name, "add "+strconv.Quote(field.Name)+": "+field.Example)
		}
	}
	return fine
}

func (d *decoder) field(t *spec.Type, key string) *spec.Field {
	field := t.Field(key)
	for i := 0; field == nil && d.spellings && i < len(t.Fields); i++ {
		if d.alias(key, t.Fields[i].Name) {
			field = &t.Fields[i]
		}
	}
	if field == nil || !field.In.Has(d.version) {
		return nil
	}
	return field
}

// get returns the last member that the SDK reads as the field, and nil for null.
func (d *decoder) get(v *jsondoc.Value, name string) *jsondoc.Value {
	if member := v.Get(name); !d.spellings && member.Kind() != jsondoc.Null {
		return member
	}
	members := v.Members()
	for i := len(members) - 1; i >= 0; i-- {
		if key := members[i].Key(); len(key) >= len(name) && (key == name || d.alias(key, name)) && members[i].IsSet() {
			return members[i]
		}
	}
	return nil
}

// alternatives counts the fields of a oneof that are set.
func (d *decoder) alternatives(v *jsondoc.Value, t *spec.Type) (n int) {
	for _, field := range t.Fields {
		if field.In.Has(spec.V100) && d.get(v, field.Name) != nil {
			n++
		}
	}
	return n
}

func severalFlows(flows *jsondoc.Value) Prediction {
	return unusable("it can't parse several OAuth flows in "+place(flows), "give each flow a scheme of its own, as `agentcard convert --to dual` does")
}
