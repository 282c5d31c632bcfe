package form

import (
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// A starter is a kind of scheme, and what a new one begins as, in the 0.3 spelling.
type starter struct {
	kind              card.SchemeType
	label, name, json string
}

func starters() []starter {
	return []starter{
		{card.HTTP, "Bearer or Basic", "bearer", `{"type": "http", "scheme": "Bearer"}`},
		{card.APIKey, "API key", "apiKey", `{"type": "apiKey", "in": "header", "name": "X-API-Key"}`},
		{card.OAuth2, "OAuth 2.0", "oauth", `{"type": "oauth2", "flows": {"clientCredentials": {"tokenUrl": "", "scopes": {}}}}`},
		{card.OpenIDConnect, "OpenID Connect", "oidc", `{"type": "openIdConnect", "openIdConnectUrl": ""}`},
		{card.MutualTLS, "Mutual TLS", "mtls", `{"type": "mutualTLS"}`},
	}
}

func (p *page) securitySection(root *object) *Node {
	section := p.group(kindFold, "security", "Security")
	section.Value = "Not stated"
	if words := p.card.Explain(p.card.Security); len(words) > 0 {
		section.Value = "Needs " + strings.Join(words, ", or ")
	}
	schemes := p.group(kindStack, "schemes", "Schemes")
	schemes.Hint = "The ways to authenticate. Describe them here; the secrets themselves never belong in a card."
	for i, scheme := range p.card.Schemes {
		schemes.add(p.schemeItem(numbered("scheme", i), scheme))
	}
	buttons := p.group(kindRow, "schemes-add", "")
	for _, s := range starters() {
		buttons.add(p.node(Look{Kind: kindButton, ID: "add-" + string(s.kind), Icon: "add", Label: s.label}, func(string) error { return p.addScheme(root, s) }))
	}
	p.stands(schemes.add(buttons), root.value, "securitySchemes")
	return p.stands(section.add(schemes, p.requirements(root, "", p.card.Security)), root.value, "authentication")
}

func (d *Draft) addScheme(root *object, s starter) error {
	doc, err := jsondoc.Parse([]byte(s.json))
	if err != nil {
		return err
	}
	schemes := d.container(root, "securitySchemes")
	name := unique(s.name, func(name string) bool { return schemes.Get(name) != nil })
	authdoc.RespellScheme(schemes.Set(name, doc.Root), d.speaks())
	// Whoever adds a first scheme means callers to use it. Left alone, the card would still let anyone in.
	if schemes.Len() == 1 && !slices.ContainsFunc(d.card.Security, func(r card.Requirement) bool { return len(r) > 0 }) {
		d.writeRequirements(root, alternatives{{{Scheme: name}}})
	}
	d.focus = numbered("scheme", len(d.card.Schemes)) + "-key"
	return nil
}

func (p *page) schemeItem(id string, scheme card.Scheme) *Node {
	item, node := p.group(kindItem, id, "Scheme of no known kind"), scheme.Node()
	if i := slices.IndexFunc(starters(), func(s starter) bool { return s.kind == scheme.Type }); i >= 0 {
		item.Label = starters()[i].label
	}
	item.addTools(p.button(id+"-remove", "remove", "Remove scheme "+scheme.Name, func() {
		removeAndPrune(node)
		delete(p.Shelf.Flows, scheme.Name)
		p.changeNeeds(scheme.Name, func(*authdoc.Need) bool { return false })
		p.removed("the scheme, and its uses in requirements", "schemes")
	}))
	name := p.key(Look{ID: id + "-key", Label: "Scheme name", Hint: "What requirements call it."}, node, "scheme", func(from, to string) {
		p.changeNeeds(from, func(need *authdoc.Need) bool {
			need.Scheme = to
			return true
		})
		if flows, ok := p.Shelf.Flows[from]; ok {
			delete(p.Shelf.Flows, from)
			p.Shelf.Flows[to] = flows
		}
	})
	fields := p.columns(id+"-fields", name)
	p.stands(item.add(fields), node)
	if half := authdoc.Meant(node); half.Kind != nil {
		first := len(p.all)
		p.schemeFields(item, fields, scheme, half)
		for _, n := range p.all[first:] {
			if n.edit != nil {
				n.edit = inBothSpellings(node, n.edit)
			}
		}
	}
	return item
}

func (p *page) schemeFields(item, fields *Node, scheme card.Scheme, half authdoc.Half) {
	body, prefix, location := &object{value: half.Body, typ: half.Kind.Body}, item.ID+"-", "location"
	if half.Body == scheme.Node() { // 0.3 has the fields beside "type", which comes first
		body.head, location = half.Body.Get("type"), "in"
	}
	fields.add(p.text(body, prefix, "description", "Description"))
	switch scheme.Type {
	case card.APIKey:
		where, name := p.text(body, prefix, location, "Sent in"), p.text(body, prefix, "name", "Under the name")
		where.Kind, name.Code = kindSelect, true
		if !slices.Contains(spec.KeyLocations, where.Value) {
			where.Options = append(where.Options, Option{Value: where.Value})
		}
		fields.add(where, name)
	case card.HTTP:
		fields.add(p.text(body, prefix, "scheme", "HTTP scheme"), p.text(body, prefix, "bearerFormat", "Bearer format"))
	case card.OpenIDConnect:
		item.add(p.text(body, prefix, "openIdConnectUrl", "Discovery URL"))
	case card.OAuth2:
		item.add(p.flows(body.child("flows"), prefix, scheme), p.text(body, prefix, "oauth2MetadataUrl", "Metadata URL"))
	}
}

// inBothSpellings makes an edit of a scheme's 1.0 half reach its 0.3 half too, if it has both.
func inBothSpellings(scheme *jsondoc.Value, edit func(string) error) func(string) error {
	return func(value string) error {
		current, legacy := authdoc.Halves(scheme)
		if current.Kind == nil || current.Kind != legacy.Kind {
			return edit(value)
		}
		respelt := func() *jsondoc.Value {
			v := jsondoc.NewObject(current.Body.As(current.Kind.Wrapper))
			authdoc.RespellScheme(v, spec.Dual)
			v.Delete(current.Kind.Wrapper)
			return v
		}
		before := respelt()
		err := edit(value)
		patch(scheme, before, respelt())
		return err
	}
}
