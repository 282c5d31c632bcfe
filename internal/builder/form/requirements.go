package form

import (
	"slices"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

type alternatives = [][]authdoc.Need

func alternativesOf(owner *jsondoc.Value) alternatives {
	return authdoc.Effective(authdoc.RequirementsOf(owner)).Alternatives
}

// writeRequirements writes those of the card or a skill, in each spelling that it has or its layout wants.
func (d *Draft) writeRequirements(owner *object, list alternatives) {
	current, legacy := authdoc.RequirementsOf(owner.value)
	for _, generation := range generations() {
		switch name := authdoc.RequirementsKey(generation); {
		case len(list) == 0:
			d.put(owner, name, nil)
		case d.speaks().Has(generation) || owner.get(name) != nil:
			d.put(owner, name, authdoc.WriteRequirements(list, generation))
		}
	}
	if current.Malformed || legacy.Malformed {
		d.undoable("Rewrote the requirements, without the part that no client can read.")
	}
}

// changeNeeds lets change edit each use of a scheme, or drop it by returning false.
// An alternative that is left with nothing goes too, since an empty one would let anyone in.
func (d *Draft) changeNeeds(scheme string, change func(*authdoc.Need) bool) {
	for i, owner := range authdoc.Owners(d.root()) {
		var list alternatives
		used := false
		for _, needs := range alternativesOf(owner) {
			var kept []authdoc.Need
			for _, need := range needs {
				used = used || need.Scheme == scheme
				if need.Scheme != scheme || change(&need) {
					kept = append(kept, need)
				}
			}
			if len(kept) > 0 || len(needs) == 0 {
				list = append(list, kept)
			}
		}
		if typ := map[bool]*spec.Type{true: spec.Card, false: spec.Skill}[i == 0]; used {
			d.writeRequirements(&object{value: owner, typ: typ}, list)
		}
	}
}

// requirements is the editor for the card's or a skill's.
func (p *page) requirements(owner *object, prefix string, required []card.Requirement) *Node {
	group := p.group(kindStack, prefix+"requirements", "What a caller must present")
	var list alternatives
	switch {
	case len(required) > 0:
		group.Hint, list = "Any one option is enough. The schemes within an option are all needed.", alternativesOf(owner.value)
	case owner.typ == spec.Skill:
		group.Hint = "The same as for the rest of the card."
	default:
		group.Hint = "The card doesn't say, so clients call without credentials."
	}
	for i, words := range p.card.Explain(required) {
		group.add(p.alternative(owner, numbered(prefix+"option", i), list, i, words))
	}
	add := func(id, label string, needs []authdoc.Need) *Node {
		return p.button(prefix+id, "add", label, func() {
			p.writeRequirements(owner, append(list, needs))
			p.focus = numbered(prefix+"option", len(list))
		})
	}
	buttons := p.group(kindRow, prefix+"options", "")
	if len(p.card.Schemes) > 0 {
		// Start from a scheme that is no option yet, if there is one.
		at := slices.IndexFunc(p.card.Schemes, func(s card.Scheme) bool {
			return !slices.ContainsFunc(required, func(r card.Requirement) bool { return len(r) == 1 && r[0].Scheme == s.Name })
		})
		label := map[bool]string{true: "Require a scheme", false: "Add an option"}[len(list) == 0]
		buttons.add(add("require", label, []authdoc.Need{{Scheme: p.card.Schemes[max(at, 0)].Name}}))
	}
	if !slices.ContainsFunc(required, func(r card.Requirement) bool { return len(r) == 0 }) {
		buttons.add(add("anonymous", "Allow anonymous calls", nil))
	}
	return p.stands(group.add(buttons), owner.value, "securityRequirements", "security")
}

func (p *page) alternative(owner *object, id string, list alternatives, i int, words string) *Node {
	item := p.node(Look{Kind: kindItem, ID: id, Label: numbered("Option ", i+1), Hint: "The caller presents " + words + "."}, nil)
	item.addTools(p.button(id+"-remove", "remove", "Remove "+item.Label, func() {
		p.writeRequirements(owner, slices.Delete(list, i, i+1))
		p.removed("the option", item.parent.ID)
	}))
	var offered, chosen []string
	for _, scheme := range p.card.Schemes {
		offered = append(offered, scheme.Name)
	}
	for _, need := range list[i] {
		chosen = append(chosen, need.Scheme)
	}
	if len(offered)+len(chosen) == 0 {
		return item
	}
	item.add(p.chips(Look{ID: id + "-schemes", Label: "Schemes", Code: true}, offered, chosen, func(names []string) {
		list[i] = slices.DeleteFunc(list[i], func(need authdoc.Need) bool { return !slices.Contains(names, need.Scheme) })
		if len(names) > len(chosen) {
			list[i] = append(list[i], authdoc.Need{Scheme: names[len(names)-1]})
		}
		p.writeRequirements(owner, list)
	}))
	for n, need := range list[i] {
		scheme, _ := p.card.Scheme(need.Scheme)
		if scheme.Type != card.OAuth2 && scheme.Type != card.OpenIDConnect && len(need.Scopes) == 0 {
			continue
		}
		picker := p.chips(Look{ID: numbered(id+"-scopes", n), Label: "Scopes of " + need.Scheme, Code: true}, declaredScopes(scheme), need.Scopes, func(scopes []string) {
			list[i][n].Scopes = scopes
			p.writeRequirements(owner, list)
		})
		item.add(p.stands(p.withEntry(picker, "Another scope", func(a, b string) bool { return a == b }), need.Node))
	}
	return item
}

func declaredScopes(scheme card.Scheme) []string {
	var names []string
	for _, flow := range scheme.Flows {
		for _, scope := range flow.Scopes {
			names = append(names, scope.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
