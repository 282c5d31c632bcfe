package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/normal"
	"github.com/agentcard/agentcard/internal/spec"
)

// An oddity is something that a card says and the model doesn't hold.
type oddity struct {
	// path is the same in every layout, and value is normal JSON.
	path, what, value string
}

const (
	unknown    = "an unknown field, "
	wrongType  = "a value of the wrong type, "
	overridden = "a key that another one overrides, "
	unread     = "a field that clients don't read, "
	rival      = "a key that some clients read in place of the field beside it, "
)

type oddities []oddity

func odditiesOf(v *jsondoc.Value, t *spec.Type, path string) oddities {
	var list oddities
	list.collect(v, t, path)
	return list
}

func (o *oddities) note(path, what string, v *jsondoc.Value) {
	*o = append(*o, oddity{strings.TrimPrefix(path, "."), what, normal.Value(v)})
}

func (o *oddities) collect(v *jsondoc.Value, t *spec.Type, path string) {
	switch {
	case v.Kind() != t.Kind:
		o.note(path, wrongType, v)
	case t == spec.Skill && path != "", t == spec.Scheme, t == spec.Signature: // these are compared one by one
	case t.Fields != nil:
		o.collectFields(v, t, path)
	case t.Elem != nil && v.Kind() == jsondoc.Object:
		for _, member := range o.lastMembers(v, path) {
			o.collect(member, t.Elem, path+"."+step(member.Key()))
		}
	case t.Elem != nil:
		for _, element := range v.Elements() {
			if name := cmp.Or(element.Get("url").Str(), element.Get("uri").Str()); name != "" {
				o.collect(element, t.Elem, path+"["+step(name)+"]")
			} else {
				o.collect(element, t.Elem, path+"[]")
			}
		}
	}
}

// lastMembers returns the members that count, and notes those whose key comes again.
func (o *oddities) lastMembers(v *jsondoc.Value, path string) []*jsondoc.Value {
	var last []*jsondoc.Value
	sorted := v.SortedMembers()
	for i, member := range sorted {
		if i+1 < len(sorted) && sorted[i+1].Key() == member.Key() {
			o.note(path+"."+member.Key(), overridden, member)
		} else {
			last = append(last, member)
		}
	}
	return last
}

func (o *oddities) collectFields(v *jsondoc.Value, t *spec.Type, path string) {
	for _, member := range o.lastMembers(v, path) {
		field := t.FieldFor(member.Key())
		switch {
		case (field == nil || field.Name != member.Key()) && isRival(member, t):
			o.note(path+"."+member.Key(), rival, member)
		case field == nil && isBindingAlias(member, t):
		case field == nil:
			o.note(path+"."+member.Key(), unknown, member)
		case !member.IsSet():
		case spec.Get(v, field.Name) != member:
			o.note(path+"."+member.Key(), overridden, member)
		default:
			o.collectField(member, t, field, path)
		}
	}
}

func (o *oddities) collectField(v *jsondoc.Value, owner *spec.Type, field *spec.Field, path string) {
	switch name := field.Name; {
	case !isModelled(owner, name):
		o.note(path+"."+name, "", v)
	case name == "supportedInterfaces", name == "additionalInterfaces":
		o.collect(v, field.Type, interfacesField)
	case name == "security", name == "securityRequirements":
		if authdoc.ReadRequirements(v).Malformed {
			o.note(path+"."+securityField, wrongType, v)
		}
	case name == "authentication":
		if !isWhollyTranslated(v) {
			o.note(name, unread, v)
		}
	case v.Kind() == jsondoc.Number && (name == "id" || name == "version" || name == "protocolVersion"):
	case name == "preferredTransport" && v.Parent().Get("url").Kind() != jsondoc.String:
		o.note(name, unread, v)
	case strings.HasSuffix(name, "SecurityScheme"): // the wrapper is layout
		o.collect(v, field.Type, path)
	default:
		o.collect(v, field.Type, path+"."+name)
	}
}

// modelled lists the fields that are compared by their meaning. A field that A2A adds to
// one of these objects is compared as JSON, until it is given a comparison and listed here.
var modelled = map[*spec.Type][]string{
	spec.Card: {
		"name", "description", "version", "provider", "documentationUrl", "iconUrl", "capabilities", "supportsAuthenticatedExtendedCard",
		"supportedInterfaces", "url", "preferredTransport", "additionalInterfaces", "protocolVersion", "defaultInputModes", "defaultOutputModes",
		"authentication", "securitySchemes", "securityRequirements", "security", "skills", "signatures",
	},
	spec.Provider:     {"organization", "url"},
	spec.Interface:    {"url", "protocolBinding", "protocolVersion", "tenant"},
	spec.Capabilities: {"streaming", "pushNotifications", "stateTransitionHistory", "extendedAgentCard", "extensions"},
	spec.Extension:    {"uri", "description", "required", "params"},
	spec.Skill:        {"id", "name", "description", "tags", "examples", "inputModes", "outputModes", "securityRequirements", "security"},
}

func isModelled(t *spec.Type, name string) bool {
	return modelled[t] == nil || slices.Contains(modelled[t], name)
}

// isRival reports whether a member contradicts a field under another spelling of its name.
// Go matches keys in any letter case, and Python reads snake_case too; in both, the last one counts.
func isRival(member *jsondoc.Value, t *spec.Type) bool {
	key := member.Key()
	i := slices.IndexFunc(t.Fields, func(f spec.Field) bool { return strings.EqualFold(key, f.Name) || spec.IsSnakeCase(key, f.Name) })
	if i < 0 {
		return false
	}
	field := member.Parent().Get(t.Fields[i].Name)
	return field.IsSet() && member.IsSet() && !jsondoc.Equal(field, member)
}

// onlyDescribes reports whether a path leads into a field of the card or a skill on which no request depends.
func onlyDescribes(path string) bool {
	field, _, _ := strings.Cut(path, ".")
	return slices.Contains([]string{"name", "description", "version", "provider", "documentationurl", "iconurl", "tags", "examples"}, authdoc.FoldName(field))
}

// isBindingAlias reports whether an endpoint gives its binding under the other generation's name, which the model reads.
func isBindingAlias(member *jsondoc.Value, t *spec.Type) bool {
	own, other := "protocolBinding", "transport"
	if t == spec.LegacyInterface {
		own, other = other, own
	}
	return (t == spec.Interface || t == spec.LegacyInterface) && member.Key() == other && member.Str() != "" && spec.Get(member.Parent(), own) == nil
}

// isWhollyTranslated reports whether the "authentication" of A2A 0.1 says no more than the schemes that it stands for.
func isWhollyTranslated(v *jsondoc.Value) bool {
	a, names := authdoc.ReadAuthentication(v.Parent()), v.Get("schemes")
	saysMore := slices.ContainsFunc(v.Members(), func(member *jsondoc.Value) bool { return member != names && member.IsSet() })
	return a.CanTranslate() && !saysMore && len(names.Strings()) == a.Schemes.Len() && names.Len() == a.Schemes.Len()
}

func (c *comparison) compareOddities(old, next oddities) {
	set := func(list oddities) oddities {
		slices.SortFunc(list, func(a, b oddity) int {
			return cmp.Or(strings.Compare(a.path, b.path), strings.Compare(a.what, b.what), strings.Compare(a.value, b.value))
		})
		return slices.Compact(list) // a dual card says things twice
	}
	whole := func(o *oddity) string { return join(o.path, o.what, o.value) }
	for _, p := range match(set(old), set(next), whole, func(o *oddity) string { return join(o.path, o.what) }) {
		o, level := p.either(), Info
		switch {
		case o.what == rival && p.next != nil && !onlyDescribes(o.path):
			level = Breaking
		case o.what == rival:
			level = Warning
		case strings.HasPrefix(o.path, securityField), o.path == "authentication":
			level = Warning // it may be auth that we can't read
		}
		c.compareJSON(o.path, level, o.what, cmp.Or(p.old, &oddity{}).value, cmp.Or(p.next, &oddity{}).value)
	}
}

// compareJSON is compareText for values in the normal form. The message starts with subject.
func (c *comparison) compareJSON(field string, level Level, subject, old, next string) {
	switch {
	case old == next:
	case old == "":
		c.add(field, level, "%sadded: %s", subject, c.excerpt(next))
	case next == "":
		c.add(field, level, "%sremoved: %s", subject, c.excerpt(old))
	default:
		old, next, note := c.contrast(old, next)
		c.add(field, level, "%schanged from %s to %s%s", subject, old, next, note)
	}
}
