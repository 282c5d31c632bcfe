// Package authdoc reads and rewrites the auth in a card's tree, in the spelling of either generation.
// Conversion and lint's fixes share it, so that auth is translated in one place.
//
// A rewrite comes with a function that says what it would lose. It leaves alone what it can't read.
package authdoc

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// A Need is one scheme of a requirement.
type Need struct {
	Scheme string
	Scopes []string
	// Node is the member that names the scheme, and ScopeList the list of scopes, if any.
	Node, ScopeList *jsondoc.Value
}

// Requirements is a list of alternatives, read leniently: either field can hold either shape.
type Requirements struct {
	Node         *jsondoc.Value
	Alternatives [][]Need
	// Malformed is set when some of the list could not be understood.
	Malformed bool
	// Shapes holds the generations whose shape the whole list has.
	Shapes spec.Versions
}

// RequirementsOf reads both fields of a card or a skill.
func RequirementsOf(owner *jsondoc.Value) (current, legacy Requirements) {
	return ReadRequirements(spec.Get(owner, "securityRequirements")), ReadRequirements(spec.Get(owner, "security"))
}

// Effective returns the list that says what the author meant: the 1.0 one, unless it is empty.
func Effective(current, legacy Requirements) Requirements {
	if len(current.Alternatives) == 0 && legacy.Node != nil && (current.Node == nil || len(legacy.Alternatives) > 0) {
		return legacy
	}
	return current
}

// ReadRequirements reads one list. It accepts nil.
func ReadRequirements(list *jsondoc.Value) Requirements {
	r := Requirements{Node: list, Shapes: spec.Dual, Malformed: list.IsSet() && list.Kind() != jsondoc.Array}
	for _, entry := range list.Elements() {
		if entry.Kind() != jsondoc.Object {
			r.Malformed = true
			continue
		}
		// Only under the 0.x name can "schemes" be the name of a scheme.
		schemes := entry.Get("schemes")
		wrapped := schemes.Kind() == jsondoc.Object || schemes != nil && list.Key() != "security"
		if wrapped {
			r.Malformed = r.Malformed || entry.Len() > 1 || schemes.IsSet() && schemes.Kind() != jsondoc.Object
			r.Shapes &= spec.V100
			entry = schemes
		} else if entry.Len() > 0 {
			r.Shapes &= spec.V030
		}
		needs := make([]Need, 0, entry.Len())
		for _, member := range entry.Members() {
			needs = append(needs, r.readNeed(member, wrapped))
		}
		if len(needs) == entry.Len() { // what can't be read must not pass for the empty requirement
			r.Alternatives = append(r.Alternatives, needs)
		}
	}
	return r
}

func (r *Requirements) readNeed(member *jsondoc.Value, wrapped bool) Need {
	list := member
	if member.Kind() == jsondoc.Object {
		list = member.Get("list")
		r.Malformed = r.Malformed || member.Len() > 1 || member.Len() == 1 && list == nil
	}
	if member.Kind() == jsondoc.Null || wrapped != (member.Kind() == jsondoc.Object) {
		r.Shapes = 0
	}
	scopes := list.Strings()
	r.Malformed = r.Malformed || list.IsSet() && (list.Kind() != jsondoc.Array || len(scopes) != list.Len())
	return Need{Scheme: member.Key(), Scopes: scopes, Node: member, ScopeList: list}
}

// SameAs reports whether two lists accept the same callers, whatever their order.
func (r Requirements) SameAs(other Requirements) bool {
	return r.Node == other.Node || slices.Equal(r.keys(), other.keys())
}

func (r Requirements) keys() []string {
	var keys []string
	for _, needs := range r.Alternatives {
		var parts []string
		for _, need := range needs {
			parts = append(parts, strconv.Quote(need.Scheme))
			for _, scope := range need.Scopes {
				parts = append(parts, strconv.Quote(need.Scheme)+strconv.Quote(scope))
			}
		}
		slices.Sort(parts)
		keys = append(keys, strings.Join(slices.Compact(parts), " "))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// RequirementsKey returns the field in which a generation keeps its requirements.
func RequirementsKey(generation spec.Versions) string {
	if generation == spec.V100 {
		return "securityRequirements"
	}
	return "security"
}

// WriteRequirements returns the list in the shape of one generation.
func WriteRequirements(alternatives [][]Need, generation spec.Versions) *jsondoc.Value {
	list := jsondoc.NewArray()
	for _, needs := range alternatives {
		entry := list.Append(jsondoc.NewObject())
		if generation == spec.V100 && len(needs) > 0 {
			entry = entry.Set("schemes", jsondoc.NewObject())
		}
		for _, need := range needs {
			scopes := jsondoc.NewStrings(need.Scopes...)
			if generation == spec.V100 {
				scopes = jsondoc.NewObject(scopes.As("list"))
			}
			entry.Append(scopes.As(need.Scheme))
		}
	}
	return list
}

// A Loss is something that a rewrite can't carry over.
type Loss struct {
	At      *jsondoc.Value
	Message string
	// Harmless is set when callers authenticate just as before.
	Harmless bool
}

// RequirementLosses says what RespellRequirements would lose.
func RequirementLosses(owner *jsondoc.Value, to spec.Versions) []Loss {
	current, legacy := RequirementsOf(owner)
	switch {
	case legacy.Malformed && to.Has(spec.V100):
		return []Loss{{At: legacy.Node, Message: "this is no list of requirements, so it can't be written for 1.0 clients"}}
	case current.Malformed && to.Has(spec.Legacy):
		return []Loss{{At: current.Node, Message: "this is no list of requirements, so it can't be written for 0.3 clients"}}
	case to != spec.Dual && len(current.Alternatives) > 0 && len(legacy.Alternatives) > 0 && !current.SameAs(legacy):
		dropped := legacy.Node
		if to != spec.V100 {
			dropped = current.Node
		}
		return []Loss{{At: dropped, Message: "security and securityRequirements disagree, and only one of them can stay"}}
	}
	return nil
}

// RespellRequirements writes the requirements of a card or a skill for the generations in to, and for no other.
func RespellRequirements(owner *jsondoc.Value, to spec.Versions) {
	current, legacy := RequirementsOf(owner)
	meant := Effective(current, legacy)
	if meant.Node == nil || current.Malformed || legacy.Malformed {
		return
	}
	write := func(have Requirements, generation spec.Versions) {
		switch {
		case !to.Has(generation):
		case have.Node == nil:
			owner.SetAfter(meant.Node, RequirementsKey(generation), WriteRequirements(meant.Alternatives, generation))
		case len(have.Alternatives) == 0:
			have.Node.Replace(WriteRequirements(meant.Alternatives, generation))
		case !have.Shapes.Has(generation):
			have.Node.Replace(WriteRequirements(have.Alternatives, generation))
		}
	}
	write(current, spec.V100)
	write(legacy, spec.V030)
	if !to.Has(spec.V100) {
		current.Node.Remove()
	}
	if !to.Has(spec.V030) {
		legacy.Node.Remove()
	}
}

// Owners returns the objects that can hold requirements: the card and its skills.
func Owners(root *jsondoc.Value) []*jsondoc.Value {
	return append([]*jsondoc.Value{root}, root.Get("skills").Elements()...)
}

// Holds reports whether a value is, or lies inside, a field about auth.
func Holds(v *jsondoc.Value) bool {
	for ; v != nil; v = v.Parent() {
		if strings.HasPrefix(v.Key(), "security") || v.Key() == "authentication" {
			return true
		}
	}
	return false
}
