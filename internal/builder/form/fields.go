package form

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// fieldLook takes a field's help and example from the specification's table.
func fieldLook(kind Kind, id, label string, field *spec.Field) Look {
	look := Look{Kind: kind, ID: id, Label: label, Hint: field.Help, Optional: !field.Required.Has(spec.Dual)}
	if strings.HasPrefix(field.Example, `"`) {
		look.Placeholder = strings.Trim(field.Example, `"`)
	}
	look.Code = field.Name != "name" && field.Name != "description" && field.Name != "organization" && field.Type.Kind == jsondoc.String
	return look
}

// text is the field for a string. Its id is the prefix and the name.
func (p *page) text(o *object, prefix, name, label string) *Node {
	field := o.typ.Field(name)
	n := p.node(fieldLook(kindText, prefix+name, label, field), nil)
	n.Value, n.Options = display(o.get(name)), options(field.Values)
	n.edit = func(value string) error {
		if value = strings.TrimSpace(value); value == "" && n.Optional {
			p.put(o, name, nil)
		} else {
			p.put(o, name, jsondoc.NewString(value))
		}
		return nil
	}
	return p.stands(n, o.value, name)
}

// prose is text for what runs over several lines.
func (p *page) prose(o *object, prefix, name, label string) *Node {
	n := p.text(o, prefix, name, label)
	n.Kind = kindArea
	return n
}

// list is the field for strings that are typed with a separator between them.
func (p *page) list(o *object, prefix, name, label, separator string) *Node {
	n := p.node(fieldLook(kindText, prefix+name, label, o.typ.Field(name)), nil)
	if separator == "\n" {
		n.Kind = kindArea
	}
	n.Value = strings.Join(displayEach(o.get(name)), separator)
	n.edit = func(value string) error {
		p.putList(o, name, resplit(o.get(name), value, strings.TrimRight(separator, " ")))
		return nil
	}
	return p.stands(n, o.value, name)
}

// resplit returns the list that text stands for. An entry of the old list that can't be typed, because it
// holds the separator or is no string, stays as it is for as long as its part of the text does.
func resplit(old *jsondoc.Value, text, separator string) *jsondoc.Value {
	type entry struct {
		value  *jsondoc.Value
		pieces []string
	}
	untypable := map[string][]entry{} // by their first piece
	for _, v := range old.Elements() {
		if pieces := card.SplitList(display(v), separator); len(pieces) > 1 || len(pieces) == 1 && v.Kind() != jsondoc.String {
			untypable[pieces[0]] = append(untypable[pieces[0]], entry{v, pieces})
		}
	}
	list := jsondoc.NewArray()
	for rest := card.SplitList(text, separator); len(rest) > 0; {
		next, candidates := entry{jsondoc.NewString(rest[0]), rest[:1]}, untypable[rest[0]]
		if i := slices.IndexFunc(candidates, func(e entry) bool { return slices.Equal(e.pieces, rest[:min(len(rest), len(e.pieces))]) }); i >= 0 {
			next = candidates[i]
			untypable[rest[0]] = slices.Delete(candidates, i, i+1)
		}
		list.Append(next.value)
		rest = rest[len(next.pieces):]
	}
	return list
}

func (p *page) putList(o *object, name string, list *jsondoc.Value) {
	if list.Len() == 0 && !o.typ.Field(name).Required.Has(spec.Dual) {
		p.put(o, name, nil)
	} else {
		p.put(o, name, list)
	}
}

// check is the box for a boolean that is always written.
func (p *page) check(o *object, prefix, name, label string) *Node {
	look := Look{Kind: kindCheck, ID: prefix + name, Label: label, Hint: o.typ.Field(name).Help, On: o.get(name).IsTrue()}
	return p.stands(p.node(look, func(value string) error {
		p.put(o, name, jsondoc.NewBool(value == "true"))
		return nil
	}), o.value, name)
}

// rareCheck is the box for a boolean that is left out unless it is true.
func (p *page) rareCheck(o *object, prefix, name, label string) *Node {
	n := p.check(o, prefix, name, label)
	n.edit = func(value string) error {
		p.put(o, name, trueOrAbsent(value))
		return nil
	}
	return n
}

func trueOrAbsent(value string) *jsondoc.Value {
	if value != "true" {
		return nil
	}
	return jsondoc.NewBool(true)
}

// chips is a picker of the offered values, and of any others that are chosen.
func (p *page) chips(look Look, offered, chosen []string, write func(chosen []string)) *Node {
	look.Kind = kindChips
	n := p.node(look, func(value string) error {
		if slices.Contains(chosen, value) {
			write(slices.DeleteFunc(slices.Clone(chosen), func(other string) bool { return other == value }))
		} else {
			write(append(slices.Clone(chosen), value))
		}
		return nil
	})
	n.Options = options(offered)
	for _, value := range chosen {
		if i := slices.Index(offered, value); i >= 0 {
			n.Options[i].On = true
		} else {
			n.Options = append(n.Options, Option{Value: value, On: true})
		}
	}
	return n
}

// withEntry gives a picker a box for a value that it doesn't offer. One that is chosen already is ignored.
func (p *page) withEntry(picker *Node, label string, same func(a, b string) bool) *Node {
	return picker.add(p.node(Look{Kind: kindEntry, ID: picker.ID + "-other", Label: label}, func(value string) error {
		value = strings.TrimSpace(value)
		if i := slices.IndexFunc(picker.Options, func(o Option) bool { return same(o.Value, value) }); value == "" || i >= 0 && picker.Options[i].On {
			return nil
		} else if i >= 0 {
			value = picker.Options[i].Value
		}
		return picker.edit(value)
	}))
}

// key is the field for the name of a map's member. renamed follows up on a change.
func (p *page) key(look Look, member *jsondoc.Value, noun string, renamed func(from, to string)) *Node {
	look.Kind, look.Value, look.Code = kindText, member.Key(), true
	return p.node(look, func(value string) error {
		from, to := member.Key(), strings.TrimSpace(value)
		switch {
		case to == from:
			return nil
		case to == "":
			return errors.New("a " + noun + " needs a name")
		case member.Parent().Get(to) != nil:
			return fmt.Errorf("another %s is called %q", noun, to)
		}
		member.Rename(to)
		renamed(from, to)
		return nil
	})
}
