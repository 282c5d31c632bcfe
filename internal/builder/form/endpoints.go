package form

import (
	"cmp"
	"slices"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// An endpoint is one address as the form shows it. The card may repeat it in four places, or
// have no place for some of it, so the draft keeps the endpoints beside the card.
type endpoint struct {
	URL     string
	Binding string
	Tenant  string
	// Extra is a JSON object of the members that no version defines.
	Extra string
	// Only is "1.0" or "0.3" for an endpoint that doesn't speak whatever the server speaks.
	Only    string
	Current listing
	Legacy  listing
}

// A listing is an endpoint's entry for one generation.
type listing struct {
	Version string
	// Place keeps the order of an opened card's entries.
	Place int
}

func generations() []spec.Versions { return []spec.Versions{spec.V100, spec.V030} }

func (e *endpoint) listing(generation spec.Versions) *listing {
	if generation == spec.V100 {
		return &e.Current
	}
	return &e.Legacy
}

// speaks returns which of the server's generations the endpoint is listed for.
func (e *endpoint) speaks(server spec.Versions) spec.Versions {
	for _, generation := range generations() {
		if e.Only == generation.String() {
			return server & generation
		}
	}
	return server
}

func (d *Draft) visibleEndpoints() []*endpoint {
	var visible []*endpoint
	for i := range d.Endpoints {
		if d.Endpoints[i].speaks(d.speaks()) != 0 {
			visible = append(visible, &d.Endpoints[i])
		}
	}
	return visible
}

// readEndpoints takes the endpoints from the card, and keeps what its layout has no place for.
func (d *Draft) readEndpoints() {
	server, old := d.speaks(), d.visibleEndpoints()
	list := endpointsOf(d.card, server)
	if len(list) == len(old) && server != spec.Dual {
		for i := range list {
			e, other := &list[i], spec.Dual&^server
			*e.listing(other), e.Only = *old[i].listing(other), old[i].Only
			if server != spec.V100 {
				e.Tenant = old[i].Tenant
			}
		}
	}
	d.Endpoints = append(list, d.hiddenEndpoints()...)
}

func (d *Draft) hiddenEndpoints() []endpoint {
	return slices.DeleteFunc(slices.Clone(d.Endpoints), func(e endpoint) bool { return e.speaks(d.speaks()) != 0 })
}

// endpointsOf returns at least one endpoint. For a server of both generations, two entries for the same address make one.
func endpointsOf(c *card.Card, server spec.Versions) []endpoint {
	var list []endpoint
	single := map[[3]string]int{} // the endpoints that one generation lists so far
	for place, i := range c.Interfaces {
		generation := server
		if server == spec.Dual {
			generation = map[bool]spec.Versions{true: spec.V030, false: spec.V100}[i.IsLegacy()]
		}
		twin := [3]string{i.URL, i.Binding, (spec.Dual &^ generation).String()}
		at, paired := single[twin]
		if paired {
			delete(single, twin)
			list[at].Only, list[at].Tenant = "", cmp.Or(list[at].Tenant, i.Tenant)
		} else {
			at, list = len(list), append(list, endpoint{URL: i.URL, Binding: i.Binding, Tenant: i.Tenant})
			if server == spec.Dual {
				list[at].Only = generation.String()
				single[[3]string{i.URL, i.Binding, list[at].Only}] = at
			}
		}
		list[at].Extra = cmp.Or(list[at].Extra, extraMembers(i.Node()))
		*list[at].listing(generation) = listing{i.ProtocolVersion, place}
	}
	if len(list) == 0 {
		list = []endpoint{{Binding: spec.JSONRPC}}
		list[0].settleVersions(server)
	}
	return list
}

func extraMembers(entry *jsondoc.Value) string {
	if entry.Parent() == nil {
		return ""
	}
	extra := entry.Clone()
	for _, field := range slices.Concat(spec.Interface.Fields, spec.LegacyInterface.Fields) {
		extra.Delete(field.Name, cmp.Or(spec.Get(extra, field.Name).Key(), field.Name))
	}
	if extra.Len() == 0 {
		return ""
	}
	return string(extra.Compact())
}

// settleVersions makes each listing state a version of its own generation, spelt as the server's layout spells it.
func (e *endpoint) settleVersions(server spec.Versions) {
	if release, ok := spec.ParseRelease(e.Current.Version); e.Current.Version == "" || ok && release.Major == 0 {
		e.Current.Version = spec.CurrentProtocol
	}
	short := spec.MajorMinor(spec.LegacyProtocol)
	if release, ok := spec.ParseRelease(e.Legacy.Version); ok && release.Major > 0 || slices.Contains([]string{"", short, spec.LegacyProtocol}, e.Legacy.Version) {
		e.Legacy.Version = map[bool]string{true: short, false: spec.LegacyProtocol}[server == spec.Dual]
	}
}

// endpointMembers returns the members that the endpoints come to, in the layout for that server.
func (d *Draft) endpointMembers(server spec.Versions) (*jsondoc.Value, error) {
	type entry struct {
		*endpoint
		listing
	}
	var entries []entry
	var stated []string
	for _, generation := range generations() {
		for i := range d.Endpoints {
			if e := &d.Endpoints[i]; e.speaks(server).Has(generation) {
				entries = append(entries, entry{e, *e.listing(generation)})
				if generation == spec.V030 {
					stated = append(stated, e.Legacy.Version)
				}
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return a.Place - b.Place })
	list := jsondoc.NewArray()
	for _, e := range entries {
		if server == spec.V030 { // which states one version for all, below
			e.Version = spec.LegacyProtocol
		}
		v := list.Append(jsondoc.NewObject(jsondoc.NewString(e.URL).As("url"), stringUnlessEmpty(e.Binding).As("protocolBinding"),
			stringUnlessEmpty(e.Version).As("protocolVersion"), stringUnlessEmpty(e.Tenant).As("tenant")))
		if extra, err := jsondoc.Parse([]byte(cmp.Or(e.Extra, "{}"))); err == nil {
			for _, member := range extra.Root.Members() {
				v.Append(member)
			}
		}
	}
	members := jsondoc.NewObject(list.As("supportedInterfaces"), jsondoc.NewArray().As("skills")) // which marks it as a card
	if server == spec.V100 {
		return members, nil
	}
	c, err := card.Parse(members.Compact())
	if err != nil {
		return nil, err
	}
	conversion, err := card.Convert(c, card.Layout(server.String()), card.ConvertOptions{AllowLoss: true})
	if err != nil {
		return nil, err
	}
	members = conversion.Card.Doc().Root
	if len(stated) > 0 && (server == spec.V030 || stated[0] != spec.MajorMinor(stated[0])) {
		d.put(&object{value: members, typ: spec.Card}, "protocolVersion", stringUnlessEmpty(stated[0]))
	}
	return members, nil
}

// writeEndpoints writes the card's endpoints anew, after a change to which there are or to their order.
func (d *Draft) writeEndpoints(server spec.Versions) error {
	for i := range d.Endpoints {
		d.Endpoints[i].Current.Place, d.Endpoints[i].Legacy.Place = 0, 0
	}
	members, err := d.endpointMembers(server)
	if err != nil {
		return err
	}
	for _, name := range endpointFields() {
		d.put(&object{value: d.root(), typ: spec.Card}, name, members.Get(name))
	}
	return nil
}

func endpointFields() []string {
	return []string{"supportedInterfaces", "url", "preferredTransport", "additionalInterfaces", "protocolVersion"}
}

// changeEndpoint makes a change to one value of an endpoint, and touches only what holds that value.
func (d *Draft) changeEndpoint(change func()) error {
	root := &object{value: d.root(), typ: spec.Card}
	before, err := d.endpointMembers(d.speaks())
	if err != nil {
		return err
	}
	change()
	after, err := d.endpointMembers(d.speaks())
	if err != nil {
		return err
	}
	for _, members := range []*jsondoc.Value{before, after} {
		// The card's list may do no more than repeat url, and must then go on doing so.
		if root.get("additionalInterfaces").Len() > 0 && members.Get("additionalInterfaces") == nil && members.Get("url") != nil {
			members.Set("additionalInterfaces", jsondoc.NewArray(jsondoc.NewObject(members.Get("url"), members.Get("preferredTransport").As("transport"))))
		}
	}
	for _, name := range endpointFields() {
		own, was, now := root.get(name), before.Get(name), after.Get(name)
		if now != nil && own.Kind() == now.Kind() {
			patch(own, was, now)
		} else if !jsondoc.Equal(was, now) {
			d.put(root, name, now)
		}
	}
	return nil
}
