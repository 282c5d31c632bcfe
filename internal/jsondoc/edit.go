package jsondoc

import (
	"slices"
	"strconv"
)

// NewString returns a string value.
func NewString(s string) *Value { return &Value{kind: String, text: s} }

// NewBool returns true or false.
func NewBool(b bool) *Value { return &Value{kind: Bool, text: strconv.FormatBool(b)} }

// NewNumber returns a number. The literal must be valid JSON.
func NewNumber(literal string) *Value { return &Value{kind: Number, text: literal} }

// NewArray returns a list of the elements that are not nil.
func NewArray(elements ...*Value) *Value { return newContainer(Array, elements) }

// NewObject returns an object of the members that are not nil. [Value.As] names a member.
func NewObject(members ...*Value) *Value { return newContainer(Object, members) }

// NewStrings returns a list of strings.
func NewStrings(list ...string) *Value {
	v := NewArray()
	for _, s := range list {
		v.Append(NewString(s))
	}
	return v
}

func newContainer(kind Kind, children []*Value) *Value {
	v := &Value{kind: kind, items: make([]*Value, 0, len(children))}
	for _, child := range children {
		if child != nil {
			v.Append(child)
		}
	}
	return v
}

// Clone returns a deep copy that belongs to no tree and no source.
func (v *Value) Clone() *Value {
	if v == nil {
		return nil
	}
	c := &Value{kind: v.kind, key: v.key, text: v.text, keyBits: v.keyBits, items: make([]*Value, len(v.items))}
	for i, item := range v.items {
		c.items[i] = item.Clone()
		c.items[i].parent, c.items[i].index = c, int32(i)
	}
	return c
}

// loose returns v itself when it is free to join a tree, and else a copy.
func (v *Value) loose() *Value {
	if v.parent != nil || v.end != 0 {
		return v.Clone()
	}
	return v
}

// As returns the value as a member with that name. It copies a value that is part of a tree, and passes nil on.
func (v *Value) As(key string) *Value {
	if v == nil {
		return nil
	}
	v = v.loose()
	v.key = key
	return v
}

func (v *Value) touch() {
	for ; v != nil && !v.edited; v = v.parent {
		v.edited = true
	}
}

func (v *Value) adopt(from int) {
	for i := from; i < len(v.items); i++ {
		v.items[i].parent, v.items[i].index = v, int32(i)
		v.noteKey(v.items[i].key)
	}
	v.touch()
}

// Insert puts a child at index i and returns it. A child that is part of a tree is copied.
func (v *Value) Insert(i int, child *Value) *Value {
	child = child.loose()
	if v.kind == Array {
		child.key = ""
	}
	v.items = slices.Insert(v.items, i, child)
	v.adopt(i)
	return child
}

// Append is Insert at the end.
func (v *Value) Append(child *Value) *Value { return v.Insert(len(v.items), child) }

// Set replaces an object's member, or adds it at the end, and returns it.
func (v *Value) Set(key string, value *Value) *Value { return v.SetAfter(nil, key, value) }

// SetAfter is Set, but a new member follows sibling, if that is one of v's members.
func (v *Value) SetAfter(sibling *Value, key string, value *Value) *Value {
	if old := v.Get(key); old != nil {
		old.Replace(value)
		return old
	}
	if sibling.Parent() == v {
		return v.Insert(sibling.Index()+1, value.As(key))
	}
	return v.Append(value.As(key))
}

// Replace gives v the content of another value. It keeps v's name and place,
// and v's text too if the content is equal.
func (v *Value) Replace(with *Value) {
	if Equal(v, with) {
		return
	}
	with = with.loose()
	v.kind, v.text, v.items, v.replaced = with.kind, with.text, with.items, true
	v.adopt(0)
}

// Rename changes a member's name.
func (v *Value) Rename(key string) {
	v.key, v.renamed = key, true
	v.parent.noteKey(key)
	v.parent.touch()
}

// Remove takes v out of its container, if it is in one. For many children of one container, use DeleteFunc.
func (v *Value) Remove() {
	if v.Parent() != nil {
		v.parent.DeleteFunc(func(child *Value) bool { return child == v })
	}
}

// Delete removes every member with one of the names.
func (v *Value) Delete(keys ...string) {
	if v.Kind() == Object {
		v.DeleteFunc(func(member *Value) bool { return slices.Contains(keys, member.key) })
	}
}

// DeleteFunc removes the children for which drop is true. It asks once for each, in order.
func (v *Value) DeleteFunc(drop func(*Value) bool) {
	if v == nil {
		return
	}
	// A new slice, so that a caller can range over the old children while it removes some.
	kept := make([]*Value, 0, len(v.items))
	for _, child := range v.items {
		if drop(child) {
			child.parent = nil
		} else {
			kept = append(kept, child)
		}
	}
	if len(kept) < len(v.items) {
		v.items = kept
		v.adopt(0)
	}
}
