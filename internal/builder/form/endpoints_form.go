package form

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/internal/spec"
)

func (p *page) endpointSection() *Node {
	section := p.group(kindSection, "endpoint", "Endpoint")
	section.Hint = "Where callers reach it, and in which version of A2A."
	endpoints := p.visibleEndpoints()
	fold := p.group(kindFold, "interfaces", "Bindings and more interfaces")
	fold.Hint = "Clients use the first interface that they can speak."
	fold.Value = endpoints[0].Binding
	if len(endpoints) > 1 {
		fold.Value = count(len(endpoints), "interface")
	}
	url := p.endpointText("url", "Service URL", "url", &endpoints[0].URL)
	url.Hint = "Where requests go. It is not the address of this card."
	if p.speaks() == spec.Dual && endpoints[0].Only != "" {
		url.Hint += " It serves only " + endpoints[0].Only + ": see the other interfaces below."
	}
	versions := p.versionFields("", endpoints[0])
	section.add(p.speaksSwitch(), url, p.columns("versions", versions...), fold)
	prefixes := map[likeness]string{}
	for i, e := range endpoints {
		prefix := numbered("interface", i) + "-"
		fold.add(p.endpointItem(prefix, i, endpoints))
		for _, key := range slices.Concat(likenesses(e.URL, e.Binding, e.Tenant, e.Current.Version), likenesses(e.URL, e.Binding, e.Tenant, e.Legacy.Version)) {
			prefixes[key] = cmp.Or(prefixes[key], prefix)
		}
	}
	if hidden := len(p.Endpoints) - len(endpoints); hidden > 0 {
		fold.add(p.note("interfaces-kept", "", "Kept for when you switch back: "+count(hidden, "interface")+" for the other version."))
	}
	add := p.node(Look{Kind: kindButton, ID: "interfaces-add", Icon: "add", Label: "Add an interface"}, func(string) error { return p.addEndpoint(endpoints) })
	fold.add(add)
	p.placeEndpoints(prefixes)
	return p.stands(section, p.root(), "supportedInterfaces", "additionalInterfaces")
}

func (p *page) endpointText(id, label, field string, value *string) *Node {
	n := p.node(fieldLook(kindText, id, label, spec.Interface.Field(field)), func(text string) error {
		return p.changeEndpoint(func() { *value = strings.TrimSpace(text) })
	})
	n.Value, n.Options = *value, options(spec.Interface.Field(field).Values)
	return n
}

func (p *page) versionFields(prefix string, e *endpoint) []*Node {
	var fields []*Node
	for _, generation := range generations() {
		if !e.speaks(p.speaks()).Has(generation) {
			continue
		}
		id, label, hint := "protocolVersion", "Protocol version", "Of A2A. It moves independently of the agent's own."
		if len(fields) > 0 {
			id, label, hint = "legacyVersion", "Protocol version for older clients", "They find it in url and protocolVersion."
		}
		n := p.endpointText(prefix+id, label, "protocolVersion", &e.listing(generation).Version)
		if n.Hint = hint; p.speaks() == spec.V030 {
			n.Options, n.Placeholder = options(spec.Card.Field("protocolVersion").Values), spec.LegacyProtocol
		}
		fields = append(fields, n)
	}
	return fields
}

func (p *page) endpointItem(prefix string, i int, endpoints []*endpoint) *Node {
	e := endpoints[i]
	item := p.group(kindItem, prefix+"item", numbered("Interface ", i+1))
	if i == 0 {
		item.Value = "The service URL, which clients prefer"
	} else {
		item.add(p.endpointText(prefix+"url", "URL", "url", &e.URL))
		item.addTools(p.node(Look{Kind: kindButton, ID: prefix + "up", Icon: "up", Label: "Move up " + item.Label}, func(string) error {
			if p.speaks() == spec.V030 {
				e.Legacy.Version = endpoints[i-1].Legacy.Version
			}
			*e, *endpoints[i-1] = *endpoints[i-1], *e
			p.focus = numbered("interface", i-1) + "-protocolBinding"
			return p.writeEndpoints(p.speaks())
		}))
	}
	fields := p.columns(prefix+"fields", p.endpointText(prefix+"protocolBinding", "Binding", "protocolBinding", &e.Binding))
	if p.speaks().Has(spec.V100) {
		fields.add(p.endpointText(prefix+"tenant", "Tenant", "tenant", &e.Tenant))
		if i > 0 {
			fields.add(p.versionFields(prefix, e)...)
		}
	}
	if p.speaks() == spec.Dual {
		only := p.node(Look{Kind: kindSelect, ID: prefix + "only", Label: "Speaks", Value: e.Only}, func(value string) error {
			e.Only = value
			e.settleVersions(spec.Dual)
			return p.writeEndpoints(spec.Dual)
		})
		only.Options = []Option{{Label: "1.0 and 0.3"}, {Value: "1.0", Label: "Only 1.0"}, {Value: "0.3", Label: "Only 0.3"}}
		fields.add(only)
	}
	if len(endpoints) > 1 {
		item.addTools(p.node(Look{Kind: kindButton, ID: prefix + "remove", Icon: "remove", Label: "Remove " + item.Label}, func(string) error {
			for at := range p.Endpoints {
				if &p.Endpoints[at] == e {
					p.Endpoints = slices.Delete(p.Endpoints, at, at+1)
					break
				}
			}
			p.removed("the interface", "interfaces-add")
			return p.writeEndpoints(p.speaks())
		}))
	}
	return item.add(fields)
}

// addEndpoint starts from the service URL, with a binding that isn't listed yet.
func (d *Draft) addEndpoint(endpoints []*endpoint) error {
	e := endpoint{URL: endpoints[0].URL, Legacy: endpoints[0].Legacy}
	for _, binding := range slices.Backward(spec.Bindings) {
		if !slices.ContainsFunc(endpoints, func(other *endpoint) bool { return other.Binding == binding }) {
			e.Binding = binding
		}
	}
	if e.Binding == "" {
		e.URL, e.Binding = "", spec.JSONRPC
	}
	e.settleVersions(d.speaks())
	d.Endpoints, d.focus = append(d.Endpoints, e), numbered("interface", len(endpoints))+"-url"
	return d.writeEndpoints(d.speaks())
}

// A likeness is an endpoint's URL, binding, tenant and version, or the first few of them.
type likeness [4]string

// likenesses returns those of an endpoint, the closest first.
func likenesses(url, binding, tenant, version string) []likeness {
	return []likeness{{url, binding, tenant, version}, {url, binding, tenant}, {url, binding}, {url}}
}

// placeEndpoints ties each of the card's entries to the fields of the endpoint that is most like it.
func (p *page) placeEndpoints(prefixes map[likeness]string) {
	root := p.root()
	p.stands(p.nodes["url"], root, "url")
	p.stands(p.nodes["interface0-protocolBinding"], root, "preferredTransport")
	p.stands(cmp.Or(p.nodes["legacyVersion"], p.nodes["protocolVersion"]), root, "protocolVersion")
	for _, i := range slices.Concat(p.card.Listings()) {
		prefix := ""
		for _, key := range likenesses(i.URL, i.Binding, i.Tenant, i.ProtocolVersion) {
			prefix = cmp.Or(prefix, prefixes[key])
		}
		if prefix == "" {
			continue
		}
		// The first endpoint's URL and versions stand outside its item, under ids without a prefix.
		field := func(name string) *Node { return cmp.Or(p.nodes[prefix+name], p.nodes[name], p.nodes[prefix+"item"]) }
		p.stands(field("url"), i.Node(), "url")
		p.stands(field("protocolBinding"), i.Node(), "protocolBinding", "transport", "preferredTransport")
		if i.Node() == root {
			continue
		}
		version := field("protocolVersion")
		if legacy := p.nodes[strings.TrimSuffix(version.ID, "protocolVersion")+"legacyVersion"]; legacy != nil && i.IsLegacy() {
			version = legacy
		}
		p.stands(version, i.Node(), "protocolVersion")
		p.stands(field("tenant"), i.Node(), "tenant")
		p.stands(field("item"), i.Node())
	}
}
