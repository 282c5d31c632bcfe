package lint

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

var nullValue = &Rule{
	ID: "a2a.null-value", Severity: Warning,
	Summary: "A value is null.",
	Why:     "The 0.x schemas allow no null. Serializers write it for fields that are unset; they should leave them out.",
	Bad:     `"provider": null`, Good: `"omit": ["provider"]`,
	check: func(p *pass) {
		for d := range p.claim(func(d *spec.Deviation) bool { return d.Fault == spec.WrongType && !d.Value.IsSet() }) {
			v, parent := d.Value, d.Value.Parent()
			switch {
			case d.Field != nil:
				p.report(v, name(v)+" is null; leave it out").safeFix("Remove it", func() { parent.Delete(v.Key()) })
			case parent.Kind() == jsondoc.Array && !authdoc.Holds(v):
				p.report(v, name(v)+" is null; leave it out").safeFix("Remove it", func() {
					if v.Parent() != nil {
						parent.DeleteFunc(func(element *jsondoc.Value) bool { return !element.IsSet() })
					}
				})
			case parent.Key() == "scopes":
				p.report(v, `the description of the scope `+name(v)+` is null; write a string`).fixTo(v, jsondoc.NewString(""), true)
			default: // removing it could open the agent
				p.report(v, name(v)+" is null; write "+d.Type.Kind.String())
			}
		}
	},
}

var wrongType = &Rule{
	ID: "a2a.wrong-type", Severity: Warning,
	Summary: "A value has the wrong JSON type.",
	Why:     `The Go and Python SDKs fail to parse the whole card, and JavaScript takes "False" for true.`,
	Bad:     `"capabilities": {"streaming": "True"}`, Good: `"capabilities": {"streaming": true}`,
	check: func(p *pass) {
		for d := range p.claim(func(d *spec.Deviation) bool { return d.Fault == spec.WrongType }) {
			v := d.Value
			problem := name(v) + " must be " + d.Type.Kind.String() + ", not " + p.show(v)
			switch replacement, safe := coerce(v, d.Type); {
			case replacement != nil && (v.Kind() < jsondoc.Array || authdoc.Holds(v)):
				p.report(v, problem+"; write "+brief(string(replacement.Compact()))).fixTo(v, replacement, safe)
			case replacement != nil:
				p.report(v, problem+example(d)).Fix = &Fix{"Make it " + d.Type.Kind.String(), safe, func() { v.Replace(replacement) }}
			case d.Field != nil && d.Field.Counterpart == "" && !authdoc.Holds(v) && (d.Field.Required == 0 || v.Key() == "capabilities") && v.Parent().Get("x-"+v.Key()) == nil:
				aside := "x-" + v.Key()
				p.report(v, problem+example(d)).unsafeFix("Set it aside as "+quote(aside), func() {
					if v.Parent() != nil {
						v.Rename(aside)
					}
				})
			default:
				p.report(v, problem+example(d))
			}
		}
	},
}

func example(d *spec.Deviation) string {
	if d.Field == nil || d.Field.Example == "" {
		return "; rewrite it"
	}
	return "; write " + snippet(d.Field)
}

// coerce returns the same data as the wanted type, and whether that can't change the meaning.
func coerce(v *jsondoc.Value, want *spec.Type) (replacement *jsondoc.Value, safe bool) {
	text := v.Text()
	switch {
	case want.Kind == jsondoc.Bool:
		word := strings.ToLower(strings.TrimSpace(text))
		if i := slices.Index([]string{"true", "false", "yes", "no", "1", "0", "on", "off"}, word); i >= 0 {
			return jsondoc.NewBool(i%2 == 0), i < 2
		}
	case want.Kind == jsondoc.String && v.Kind() == jsondoc.Number:
		return jsondoc.NewString(text), true
	case want.Kind == jsondoc.String && v.Parent().Key() == "examples":
		return jsondoc.NewString(string(v.Compact())), false
	case want.Kind == jsondoc.String && v.Len() == 1 && len(v.Strings()) == 1:
		return jsondoc.NewString(v.Strings()[0]), false
	case want == spec.LegacyRequirement && v.Str() != "":
		return jsondoc.NewObject(jsondoc.NewArray().As(text)), false
	case want.Kind == jsondoc.Array && want.Elem.Kind == jsondoc.String && v.Kind() == jsondoc.String:
		if authdoc.Holds(v) { // OAuth writes scopes with spaces between them
			return jsondoc.NewStrings(strings.Fields(strings.ReplaceAll(text, ",", " "))...), false
		}
		if v.Key() == "examples" || !strings.Contains(text, ",") {
			return jsondoc.NewStrings(text), true
		}
		return jsondoc.NewStrings(card.SplitList(text, ",")...), false
	case want.Kind == jsondoc.Array && v.Kind() == jsondoc.Object:
		return wrapInList(v, want)
	case want == spec.Provider && v.Kind() == jsondoc.String:
		return jsondoc.NewObject(v.As("organization")), false
	case want == spec.Skill && card.Slug(v.Str()) != "":
		return jsondoc.NewObject(jsondoc.NewString(card.Slug(text)).As("id"), v.As("name")), false
	case v.Key() == "scopes" && v.Kind() == jsondoc.Array && len(v.Strings()) == v.Len():
		scopes := jsondoc.NewObject()
		for _, scope := range slices.Compact(slices.Sorted(slices.Values(v.Strings()))) {
			scopes.Append(jsondoc.NewString("").As(scope))
		}
		return scopes, true
	case want.Elem == spec.Scheme && v.Kind() == jsondoc.Array:
		return nameSchemes(v), false
	}
	return nil, false
}

// wrapInList mends a single entry that stands where a list of them belongs.
func wrapInList(v *jsondoc.Value, want *spec.Type) (*jsondoc.Value, bool) {
	list := jsondoc.NewArray(v)
	if authdoc.Holds(v) {
		if v.Len() == 0 || authdoc.ReadRequirements(list).Malformed || want.Elem.Kind != jsondoc.Object {
			return nil, false
		}
		return list, false
	}
	if want.Elem.Fields != nil && v.Get(want.Elem.Fields[0].Name).Kind() == jsondoc.String {
		return list, true
	}
	return nil, false
}

// nameSchemes turns a list of schemes into the object that A2A wants.
func nameSchemes(list *jsondoc.Value) *jsondoc.Value {
	schemes, uses := jsondoc.NewObject(), map[string]int{}
	for _, scheme := range list.Elements() {
		name := cmp.Or(scheme.Get("id").Str(), scheme.Get("scheme").Str(), scheme.Get("type").Str())
		if name == "" {
			return nil
		}
		if uses[name]++; uses[name] > 1 {
			name += "-" + strconv.Itoa(uses[name])
		}
		schemes.Append(scheme.As(name))
	}
	for _, needs := range authdoc.Effective(authdoc.RequirementsOf(list.Parent())).Alternatives {
		if slices.ContainsFunc(needs, func(need authdoc.Need) bool { return uses[need.Scheme] == 0 }) {
			return nil // which scheme that name means is the author's to say
		}
	}
	return schemes
}
