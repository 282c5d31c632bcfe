package form

import (
	"errors"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

func flowLabel(name string) string {
	return map[string]string{
		"authorizationCode": "Authorization code", "clientCredentials": "Client credentials", "deviceCode": "Device code",
		"implicit": "Implicit (deprecated)", "password": "Password (deprecated)",
		"authorizationUrl": "Authorization URL", "deviceAuthorizationUrl": "Device authorization URL", "tokenUrl": "Token URL", "refreshUrl": "Refresh URL",
	}[name]
}

func (p *page) flows(flows *object, prefix string, scheme card.Scheme) *Node {
	group := p.group(kindStack, prefix+"flows", "")
	var unused []string
	for _, field := range spec.Flows.Fields {
		if field.In.Has(p.speaks()) && flows.get(field.Name) == nil {
			unused = append(unused, field.Name)
		}
	}
	for i, flow := range scheme.Flows {
		id := numbered(prefix+"flow", i)
		fields := p.flowFields(flows.child(flow.Kind), id, scheme.Name, unused)
		if len(scheme.Flows) > 1 {
			fields.Kind, fields.Label = kindItem, numbered("Flow ", i+1)
			fields.addTools(p.button(id+"-remove", "remove", "Remove "+fields.Label, func() {
				flow.Node().Remove()
				p.removed("the flow", prefix+"key")
			}))
		}
		group.add(fields)
	}
	if p.Shelf.Flows[scheme.Name] != "" {
		group.add(p.note(prefix+"kept", "", "0.3 has no device code flow and can't ask for PKCE. What you set for them is kept, and returns if you switch back."))
	}
	if len(unused) > 0 && (len(scheme.Flows) == 0 || p.speaks() == spec.V030) { // 1.0 takes one flow a scheme
		group.add(p.button(prefix+"flows-add", "add", "Add a flow", func() {
			p.container(flows.parent, "flows").Set(unused[0], newFlow(unused[0], nil))
			p.focus = numbered(prefix+"flow", len(scheme.Flows)) + "-kind"
		}))
	}
	return p.stands(group, flows.parent.value, "flows")
}

// newFlow returns a flow of that kind, with whatever of the old one fits it.
func newFlow(kind string, old *jsondoc.Value) *jsondoc.Value {
	flow := jsondoc.NewObject()
	for _, field := range spec.Flows.Field(kind).Type.Fields {
		switch value := spec.Get(old, field.Name); {
		case value != nil:
			flow.Set(field.Name, value)
		case field.Name == "scopes":
			flow.Set(field.Name, jsondoc.NewObject())
		case field.Required != 0:
			flow.Set(field.Name, jsondoc.NewString(""))
		}
	}
	for _, member := range old.Members() {
		if !slices.ContainsFunc(spec.Flows.Fields, func(other spec.Field) bool { return other.Type.Field(member.Key()) != nil }) {
			flow.Append(member)
		}
	}
	return flow
}

func (p *page) flowFields(flow *object, id, scheme string, unused []string) *Node {
	kind := p.node(Look{Kind: kindSelect, ID: id + "-kind", Label: "Flow", Value: flow.name, Hint: spec.Flows.Field(flow.name).Help}, func(value string) error {
		if value == flow.name {
			return nil
		} else if !slices.Contains(unused, value) {
			return errors.New("the scheme can't have that flow")
		}
		next := newFlow(value, flow.value)
		if slices.ContainsFunc(flow.value.Members(), func(m *jsondoc.Value) bool { return m.Text() != "" && next.Get(m.Key()) == nil }) {
			p.undoable("Dropped the fields that this flow doesn't have.")
		}
		flow.value.Rename(value)
		flow.value.Replace(next)
		return nil
	})
	for _, field := range spec.Flows.Fields {
		if field.Name == flow.name || slices.Contains(unused, field.Name) {
			kind.Options = append(kind.Options, Option{Value: field.Name, Label: flowLabel(field.Name)})
		}
	}
	urls := p.columns(id + "-urls")
	group := p.group(kindStack, id, "").add(kind, urls)
	for _, field := range flow.typ.Fields {
		switch {
		case field.Name == "scopes":
			group.add(p.scopes(flow, id+"-scope", scheme))
		case field.Type.Kind == jsondoc.String:
			urls.add(p.text(flow, id+"-", field.Name, flowLabel(field.Name)))
		case field.In.Has(p.speaks()):
			group.add(p.rareCheck(flow, id+"-", field.Name, "PKCE is required"))
		}
	}
	return p.stands(group, flow.value)
}

func (p *page) scopes(flow *object, prefix, scheme string) *Node {
	group := p.group(kindStack, prefix+"s", "Scopes")
	group.Hint = flow.typ.Field("scopes").Help
	scopes := flow.get("scopes").Members()
	for i, scope := range scopes {
		id := numbered(prefix, i)
		name := p.key(Look{ID: id + "-name", Label: "Scope"}, scope, "scope", func(from, to string) {
			p.changeNeeds(scheme, func(need *authdoc.Need) bool {
				if at := slices.Index(need.Scopes, from); at >= 0 {
					need.Scopes[at] = to
				}
				return true
			})
		})
		allows := p.node(Look{Kind: kindText, ID: id + "-description", Label: "What it allows", Value: display(scope)}, func(value string) error {
			scope.Replace(jsondoc.NewString(strings.TrimSpace(value)))
			return nil
		})
		row := p.columns(id, name, allows)
		row.addTools(p.button(id+"-remove", "remove", "Remove scope "+scope.Key(), func() {
			scope.Remove()
			p.removed("the scope", prefix+"s-add")
		}))
		group.add(p.stands(row, scope))
	}
	return p.stands(group.add(p.button(prefix+"s-add", "add", "Add a scope", func() {
		all := p.container(flow, "scopes")
		all.Set(unique("scope", func(name string) bool { return all.Get(name) != nil }), jsondoc.NewString(""))
		p.focus = numbered(prefix, len(scopes)) + "-name"
	})), flow.value, "scopes")
}
