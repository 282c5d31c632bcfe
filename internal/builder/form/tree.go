package form

import (
	"cmp"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// An object is a part of the card that has fields. It comes into being when one of them is written.
type object struct {
	value  *jsondoc.Value
	typ    *spec.Type
	parent *object
	name   string
	// head is a member that typ doesn't have, and that stays first.
	head *jsondoc.Value
}

func (o *object) child(name string) *object {
	return &object{value: o.get(name), typ: o.typ.Field(name).Type, parent: o, name: name}
}

func (o *object) get(name string) *jsondoc.Value { return spec.Get(o.value, name) }

// put writes a field where the card has it, or else in the specification's order. nil removes it.
func (d *Draft) put(o *object, name string, value *jsondoc.Value) *jsondoc.Value {
	old := o.get(name)
	switch {
	case value == nil:
		o.value.Delete(name, cmp.Or(old.Key(), name))
		return nil
	case old != nil:
		if old.Len() > 0 && old.Kind() != value.Kind() || old.Text() != "" && value.Kind() >= jsondoc.Array {
			d.undoable("Replaced %q, which was %s.", name, old.Kind())
		}
		old.Replace(value)
		return old
	case o.value.Kind() != jsondoc.Object:
		o.value = d.put(o.parent, o.name, jsondoc.NewObject())
	}
	member := o.typ.Put(o.value, name, value)
	if o.head != nil && member.Index() == 0 {
		member.Remove()
		return o.value.SetAfter(o.head, name, member)
	}
	return member
}

// container returns a field that holds a list or a map, and makes it one if need be.
func (d *Draft) container(o *object, name string) *jsondoc.Value {
	kind := o.typ.Field(name).Type.Kind
	if v := o.get(name); v.Kind() == kind {
		return v
	} else if kind == jsondoc.Array {
		return d.put(o, name, jsondoc.NewArray())
	}
	return d.put(o, name, jsondoc.NewObject())
}

// removeAndPrune removes a value, and its container too if that is then empty.
func removeAndPrune(v *jsondoc.Value) {
	container := v.Parent()
	if v.Remove(); container.Len() == 0 {
		container.Remove()
	}
}

// patch carries the difference between before and after over to target, and leaves the rest of it alone.
// That is how one edit reaches every place in which a layout repeats a value.
func patch(target, before, after *jsondoc.Value) {
	switch {
	case jsondoc.Equal(before, after):
	case target.Kind() == jsondoc.Object && before.Kind() == jsondoc.Object && after.Kind() == jsondoc.Object:
		for _, member := range before.Members() {
			if after.Get(member.Key()) == nil {
				spec.Get(target, member.Key()).Remove()
			}
		}
		at := 0
		for _, member := range after.Members() {
			own := cmp.Or(spec.Get(target, member.Key()), target.Get(member.Key()))
			if was := before.Get(member.Key()); own != nil {
				patch(own, was, member)
			} else if !jsondoc.Equal(was, member) {
				own = target.Insert(at, member)
			}
			if own != nil {
				at = own.Index() + 1
			}
		}
	case listsSameURLs(target, before) && len(after.Elements()) == target.Len():
		for i, element := range target.Elements() {
			patch(element, before.Elements()[i], after.Elements()[i])
		}
	default:
		target.Replace(after)
	}
}

func listsSameURLs(a, b *jsondoc.Value) bool {
	if a.Kind() != jsondoc.Array || b.Kind() != jsondoc.Array || a.Len() != b.Len() || a.Len() == 0 {
		return false
	}
	for i, element := range a.Elements() {
		if !jsondoc.Equal(element.Get("url"), b.Elements()[i].Get("url")) {
			return false
		}
	}
	return true
}

// display returns a value as a field shows it. What is no string appears as JSON, so that nothing is hidden.
func display(v *jsondoc.Value) string {
	if v == nil || v.Kind() == jsondoc.String {
		return v.Str()
	}
	return string(v.Compact())
}

func displayEach(list *jsondoc.Value) []string {
	if list.IsSet() && list.Kind() != jsondoc.Array {
		return []string{display(list)}
	}
	items := make([]string, list.Len())
	for i, element := range list.Elements() {
		items[i] = display(element)
	}
	return items
}

// stringUnlessEmpty is for a field that is left out rather than written as "".
func stringUnlessEmpty(text string) *jsondoc.Value {
	if text == "" {
		return nil
	}
	return jsondoc.NewString(text)
}
