package sign

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// A projection does what the JavaScript and Python SDKs do before they sign: it reads the card into
// one version's types, writes that out again, and drops every empty value. Its methods return nil for those.
type projection struct {
	form    Form
	version spec.Versions // whose fields the SDK has
	// native is the version by which the card's own clients read it. A field of another version, like
	// one in snake_case or one that was coerced, reaches the bytes but isn't held: clients disagree on it.
	native        spec.Versions
	held, implied valueSet
	fault         *fault
}

func project(doc *jsondoc.Doc, form Form) *payload {
	root := doc.Root
	p := &projection{form: form, version: spec.V100, native: spec.V100}
	written := &rfc8785
	switch form {
	case Python10:
		if written = &pythonFloats; hasLegacyEndpoint(root) {
			p.native = spec.V030
		}
	case Python03:
		written, p.version, p.native = &pythonMixed, spec.V030, spec.V030
	}
	tree := cmp.Or(p.message(root, spec.Card), jsondoc.NewObject())
	if form == resolved {
		tree.Delete("securitySchemes")
	}
	return &payload{form: form, bytes: written.append(make([]byte, 0, len(doc.Source)), tree, nil), holds: p.held.has, implied: p.implied, fault: p.fault}
}

func (p *projection) isJavaScript() bool { return p.form == Pruned || p.form == resolved }

func (p *projection) fail(at *jsondoc.Value, format string, args ...any) {
	if p.fault == nil {
		p.fault = &fault{at, place(at) + " " + fmt.Sprintf(format, args...)}
	}
}

// place names a value in a message. Keys are strangers' text of any length.
func place(v *jsondoc.Value) string { return fmt.Sprintf("%.120s", cmp.Or(v.Pointer(), "the card")) }

// value projects v, and notes that the bytes hold it if they do.
func (p *projection) value(v *jsondoc.Value, t *spec.Type) (out *jsondoc.Value) {
	switch {
	case v == nil:
		return nil
	case v.Kind() != t.Kind:
		p.fail(v, "is %s where %s belongs", v.Kind(), t.Kind)
		return p.coerce(v, t)
	case t == spec.Scheme:
		out = p.scheme(v)
	case t.Fields != nil:
		out = p.message(v, t)
	case t.Elem != nil:
		out = p.container(v, func(child *jsondoc.Value) *jsondoc.Value { return p.value(child, t.Elem) })
	default:
		return p.verbatim(v)
	}
	return p.hold(v, out)
}

func (p *projection) hold(v, out *jsondoc.Value) *jsondoc.Value {
	if out != nil {
		p.held.add(v)
	}
	return out
}

// verbatim projects a value that the SDK takes as it is.
func (p *projection) verbatim(v *jsondoc.Value) *jsondoc.Value {
	switch {
	case v.Kind() >= jsondoc.Array:
		return p.hold(v, p.container(v, p.verbatim))
	case !v.IsSet() || v.Text() == "":
		return nil
	}
	return p.hold(v, v.Clone())
}

func (p *projection) container(v *jsondoc.Value, each func(*jsondoc.Value) *jsondoc.Value) *jsondoc.Value {
	children := make([]*jsondoc.Value, 0, 24)
	for _, child := range v.Children() {
		if child.Key() != "__proto__" || !p.isJavaScript() { // assigning to that name makes no member
			children = append(children, each(child).As(child.Key()))
		}
	}
	if v.Kind() == jsondoc.Array {
		return nonEmpty(jsondoc.NewArray(children...))
	}
	return object(children...)
}

func object(members ...*jsondoc.Value) *jsondoc.Value { return nonEmpty(jsondoc.NewObject(members...)) }

func nonEmpty(container *jsondoc.Value) *jsondoc.Value {
	if container.Len() == 0 {
		return nil
	}
	return container
}

// message projects an object with fields.
func (p *projection) message(v *jsondoc.Value, t *spec.Type) *jsondoc.Value {
	members := make([]*jsondoc.Value, 0, 24)
	for _, field := range p.appendFields(make([]*spec.Field, 0, 24), v, t) {
		member := spec.Get(v, field.Name)
		switch {
		case member == nil:
			if p.form == Python03 && field.Required.Has(spec.V030) && field.Default == "" {
				p.fail(v, "has no %q", field.Name)
			}
			continue
		case p.form == Python03 && field.Default != "" && member.Str() == field.Default:
			p.held.add(member)
		case p.form == Python03 && field.Closed != 0 && !slices.Contains(field.Values, member.Str()):
			p.fail(member, "is none of %s", strings.Join(field.Values, ", "))
		default:
			projected := p.value(member, field.Type)
			if projected != nil && (projected.Text() != "false" || projected.Kind() != jsondoc.Bool || field.Optional || p.form == Python03) {
				members = append(members, projected.As(field.Name))
			}
		}
		if member.Key() != field.Name || !field.In.Has(p.native) {
			p.held.remove(member)
		}
	}
	out := jsondoc.NewObject(members...)
	if p.form == Python10 {
		p.upgrade(v, t, out)
	}
	return nonEmpty(out)
}

// appendFields fills an empty slice with the SDK's fields of t. Of a oneof, JavaScript takes the first that is set, and Python 1.x fails on a second.
func (p *projection) appendFields(fields []*spec.Field, v *jsondoc.Value, t *spec.Type) []*spec.Field {
	oneOf := t.OneOf && p.version == spec.V100
	for i := range t.Fields {
		field := &t.Fields[i]
		if field.In.Has(p.version) && field.Type.Elem != spec.Signature && (!oneOf || spec.Get(v, field.Name) != nil) {
			fields = append(fields, field)
		}
	}
	if !oneOf || len(fields) < 2 {
		return fields
	}
	if p.form == Python10 {
		p.fail(v, "has both %s and %s", fields[0].Name, fields[1].Name)
	}
	if fields[0].Name == "deviceCode" { // last in a2a.proto, though not in the table
		return fields[1:2]
	}
	return fields[:1]
}

// coerce gives what the SDK makes of a scalar of the wrong type. Other wrong types it drops or fails on.
func (p *projection) coerce(v *jsondoc.Value, t *spec.Type) *jsondoc.Value {
	text := v.Text()
	if v.Kind() == jsondoc.Number {
		text = string(appendNumber(nil, text))
	}
	switch {
	case p.isJavaScript() && t.Kind == jsondoc.String && v.Kind() < jsondoc.Array:
		return jsondoc.NewString(text)
	case p.isJavaScript() && t.Kind == jsondoc.Bool:
		return jsondoc.NewBool(v.Kind() >= jsondoc.Array || v.Kind() == jsondoc.String && text != "" || v.Kind() == jsondoc.Number && text != "0")
	case p.form == Python03 && t.Kind == jsondoc.Bool:
		return jsondoc.NewBool(slices.Contains([]string{"true", "t", "yes", "y", "on", "1"}, strings.ToLower(text)))
	}
	return nil
}
