// Package jsondoc is an ordered JSON tree that remembers where each value stood.
//
// It keeps what encoding/json drops: key order, duplicate keys and number text. A tree
// can be edited in place, and [Doc.Bytes] then rewrites only what changed.
package jsondoc

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// Kind is a JSON type.
type Kind uint8

// The JSON types. Absent is the kind of a nil *Value.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// String names the kind as a message would: "a list".
func (k Kind) String() string {
	return [...]string{"nothing", "null", "true or false", "a number", "a string", "a list", "an object"}[k]
}

// A Value is one node of a tree. The methods that read accept nil, which stands for
// an absent value, so that lookups chain: root.Get("provider").Get("url").Str().
type Value struct {
	key    string
	text   string
	items  []*Value
	parent *Value

	// keyBits has the keyBit of every member that an object has had. Most lookups are for absent keys, and end here.
	keyBits uint64

	index            int32
	keyStart, keyEnd int32
	start, end       int32 // end is 0 for a value that no source holds

	kind                      Kind
	edited, replaced, renamed bool
}

// Kind returns the value's type.
func (v *Value) Kind() Kind {
	if v == nil {
		return Absent
	}
	return v.kind
}

// IsSet reports whether the value is present and not null.
func (v *Value) IsSet() bool { return v.Kind() > Null }

// Key returns the name of an object's member, and "" for any other value.
func (v *Value) Key() string {
	if v == nil {
		return ""
	}
	return v.key
}

// Text returns a string's content, or the literal of a number, a boolean or null.
func (v *Value) Text() string {
	if v == nil {
		return ""
	}
	return v.text
}

// Str returns a string's content, and "" for any other kind.
func (v *Value) Str() string {
	if v.Kind() != String {
		return ""
	}
	return v.text
}

// IsTrue reports whether the value is the literal true.
func (v *Value) IsTrue() bool { return v.Kind() == Bool && v.text == "true" }

// Parent returns the container, or nil for a root and for a removed value.
func (v *Value) Parent() *Value {
	if v == nil {
		return nil
	}
	return v.parent
}

// Index returns the value's place in its container.
func (v *Value) Index() int { return int(v.index) }

// Children returns a list's elements or an object's members. Callers must not change the slice.
func (v *Value) Children() []*Value {
	if v == nil {
		return nil
	}
	return v.items
}

// Len counts the children.
func (v *Value) Len() int { return len(v.Children()) }

// Elements returns a list's elements, and nil for any other kind.
func (v *Value) Elements() []*Value {
	if v.Kind() != Array {
		return nil
	}
	return v.items
}

// Members returns an object's members, duplicates included, and nil for any other kind.
func (v *Value) Members() []*Value {
	if v.Kind() != Object {
		return nil
	}
	return v.items
}

// Get returns the last member with that name, as most JSON readers do.
// It scans the object, so don't call it once for each of a wide object's keys.
func (v *Value) Get(key string) *Value {
	if v.Kind() != Object || v.keyBits&keyBit(key) == 0 {
		return nil
	}
	for i := len(v.items) - 1; i >= 0; i-- {
		if v.items[i].key == key {
			return v.items[i]
		}
	}
	return nil
}

// MayHaveUnderscore is false if no member's name holds "_".
func (v *Value) MayHaveUnderscore() bool { return v.Kind() == Object && v.keyBits&underscoreBit != 0 }

// MayRepeatKey is false if every member of a parsed object has a name of its own.
func (v *Value) MayRepeatKey() bool {
	return bits.OnesCount64(v.keyBits&^underscoreBit) < len(v.Members())
}

const underscoreBit = 1 << 63

func keyBit(key string) uint64 {
	if key == "" {
		return 1
	}
	return 1 << ((uint(len(key))*5 + uint(key[0])) % 63)
}

// noteKey keeps keyBits up with a member's name.
func (v *Value) noteKey(key string) {
	if v.keyBits |= keyBit(key); strings.IndexByte(key, '_') >= 0 {
		v.keyBits |= underscoreBit
	}
}

// Strings returns the strings among a list's elements.
func (v *Value) Strings() []string {
	if v.Kind() != Array {
		return nil
	}
	list := make([]string, 0, len(v.items))
	for _, item := range v.items {
		if item.kind == String {
			list = append(list, item.text)
		}
	}
	return list
}

// Walk calls visit for v and everything inside it, in document order.
func (v *Value) Walk(visit func(*Value)) {
	if v == nil {
		return
	}
	visit(v)
	for _, item := range v.items {
		item.Walk(visit)
	}
}

// Span returns the value's byte offsets in the source that it was parsed from.
func (v *Value) Span() (start, end int) { return int(v.start), int(v.end) }

// KeySpan returns the byte offsets of a member's quoted name. For any other value both are its start.
func (v *Value) KeySpan() (start, end int) { return int(v.keyStart), int(v.keyEnd) }

// Pointer returns the value's RFC 6901 address from its root.
func (v *Value) Pointer() string {
	var buf [96]byte
	return string(v.appendPointer(buf[:0]))
}

func (v *Value) appendPointer(dst []byte) []byte {
	if v.Parent() == nil {
		return dst
	}
	dst = append(v.parent.appendPointer(dst), '/')
	if v.parent.kind == Array {
		return strconv.AppendInt(dst, int64(v.index), 10)
	}
	return append(dst, EscapeToken(v.key)...)
}

// EscapeToken writes a key as one step of an RFC 6901 pointer.
func EscapeToken(key string) string {
	return strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
}

// At follows an RFC 6901 pointer from v, and returns nil where it leads nowhere.
func (v *Value) At(pointer string) *Value {
	for _, token := range strings.Split(pointer, "/")[1:] {
		if v.Kind() != Array {
			v = v.Get(strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~"))
		} else if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(v.items) {
			v = v.items[i]
		} else {
			return nil
		}
	}
	return v
}

// Equal reports whether two values hold the same data. The order of keys doesn't count; number text does.
func Equal(a, b *Value) bool {
	if a.Kind() != b.Kind() || a.Text() != b.Text() || a.Len() != b.Len() {
		return false
	}
	if a.Kind() != Object {
		return slices.EqualFunc(a.Children(), b.Children(), Equal)
	}
	return slices.EqualFunc(a.SortedMembers(), b.SortedMembers(), func(x, y *Value) bool {
		return x.key == y.key && Equal(x, y)
	})
}

// SortedMembers returns an object's members by name. Duplicates keep their order.
func (v *Value) SortedMembers() []*Value {
	members := slices.Clone(v.Members())
	slices.SortStableFunc(members, func(a, b *Value) int { return strings.Compare(a.key, b.key) })
	return members
}
