package card

import (
	"cmp"
	"errors"
	"slices"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// ErrNoEndpoint stops the conversion of a card that lists no endpoint, since none can be made up.
var ErrNoEndpoint = errors.New("the card lists no endpoint")

func (w *rewriter) convertEndpoints(added []Interface) error {
	w.loseUnreadableEndpoints()
	all := readInterfaces(w.root)
	for _, i := range added {
		if i = i.withDefaults(); slices.ContainsFunc(all, func(other Interface) bool { return other.key() == i.key() }) {
			continue
		}
		if i.IsLegacy() {
			all = append(all, i)
		} else { // before the 0.x endpoints, so that clients which speak both prefer it
			all = slices.Insert(all, firstIndexOr(all, Interface.IsLegacy, len(all)), i)
		}
	}
	if len(all) == 0 {
		return ErrNoEndpoint
	}
	if slices.ContainsFunc(all, func(i Interface) bool { return i.ProtocolVersion == "" && !i.current }) {
		w.note("the card states no protocol version, so its endpoint is written as speaking 0.3, which is what clients assume")
	}
	if url := w.root.Get("url").Str(); spec.Get(w.root, "preferredTransport") == nil && slices.ContainsFunc(all, func(i Interface) bool {
		return i.URL == url && i.Binding != spec.JSONRPC
	}) {
		w.note("url has no preferredTransport, so it is written as JSONRPC, as clients assume, though the card also lists it with another binding")
	}
	if w.to.Has(spec.V100) {
		w.writeCurrentEndpoints(all)
		if !slices.ContainsFunc(all, func(i Interface) bool { return !i.IsLegacy() }) {
			w.note("no endpoint speaks 1.0, so 1.0 clients have none to call: rewriting a card doesn't upgrade its server")
		}
	}
	if w.to.Has(spec.V030) {
		w.writeLegacyEndpoints(all)
	}
	switch w.to {
	case spec.V030:
		w.root.Delete("supportedInterfaces")
	case spec.V100:
		if stated := w.root.Get("protocolVersion"); stated.IsSet() && losesPatch(stated.Text()) {
			w.lose(LostDetail, stated, "1.0 states protocol versions as Major.Minor, so the patch number goes")
		}
		w.root.Delete("url", "preferredTransport", "additionalInterfaces", "protocolVersion")
	}
	return nil
}

func firstIndexOr[T any](list []T, match func(T) bool, otherwise int) int {
	if i := slices.IndexFunc(list, match); i >= 0 {
		return i
	}
	return otherwise
}

func losesPatch(version string) bool {
	release, ok := spec.ParseRelease(version)
	return ok && release.Patch >= 0 && legacyVersion(spec.MajorMinor(version)) != version
}

// legacyVersion writes Major.Minor as 0.x cards do, with that line's last patch.
func legacyVersion(speaks string) string {
	return cmp.Or(map[string]string{"0.1": "0.1.0", "0.2": "0.2.6", "0.3": spec.LegacyProtocol}[speaks], speaks)
}

// loseUnreadableEndpoints reports what stands in the fields that the conversion replaces, and is no endpoint.
func (w *rewriter) loseUnreadableEndpoints() {
	const message = "this can't be read as an endpoint; `agentcard lint` says how to mend it"
	for _, name := range []string{"url", "preferredTransport"} {
		if v := spec.Get(w.root, name); v != nil && v.Kind() != jsondoc.String {
			w.lose(LostEndpoint, v, message)
		}
	}
	for _, name := range []string{"supportedInterfaces", "additionalInterfaces"} {
		list := spec.Get(w.root, name)
		if list != nil && (list.Kind() != jsondoc.Array || slices.ContainsFunc(list.Elements(), func(v *jsondoc.Value) bool {
			return v.Get("url").Kind() != jsondoc.String
		})) {
			w.lose(LostEndpoint, list, message)
		}
	}
}

func (i Interface) withDefaults() Interface {
	i.Binding, i.ProtocolVersion, i.node = cmp.Or(i.Binding, spec.JSONRPC), i.Speaks(), nil
	return i
}

func writeInterface(i Interface) *jsondoc.Value {
	v := jsondoc.NewObject(required("url", i.URL), optional("protocolBinding", i.Binding), required("protocolVersion", i.Speaks()), optional("tenant", i.Tenant))
	return withUnknownFields(v, i)
}

func writeLegacyInterface(i Interface) *jsondoc.Value {
	return withUnknownFields(jsondoc.NewObject(required("url", i.URL), optional("transport", i.Binding)), i)
}

func withUnknownFields(v *jsondoc.Value, i Interface) *jsondoc.Value {
	for _, member := range i.unknownFields() {
		v.Append(member)
	}
	return v
}

func (i Interface) unknownFields() []*jsondoc.Value {
	if i.node.Parent() == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(i.node.Members()), func(member *jsondoc.Value) bool {
		return spec.Interface.Field(member.Key()) != nil || member.Key() == "transport"
	})
}

// writeCurrentEndpoints adds what supportedInterfaces lacks, and leaves its entries as they stand.
func (w *rewriter) writeCurrentEndpoints(all []Interface) {
	list := w.root.Get("supportedInterfaces")
	if list.Kind() != jsondoc.Array {
		if url := w.root.Get("url"); url != nil && list == nil {
			list = w.root.Insert(url.Index(), jsondoc.NewArray().As("supportedInterfaces"))
		} else {
			list = spec.Card.Put(w.root, "supportedInterfaces", jsondoc.NewArray())
		}
	}
	entries := map[interfaceKey]*jsondoc.Value{}
	for at, i := range all {
		entry := i.node
		if !i.current {
			entry = list.Insert(at, writeInterface(i))
		} else if spec.Get(entry, "protocolVersion") == nil && (i.ProtocolVersion != "" || w.to == spec.Dual) {
			// Otherwise the version would come, or cease to come, from the card's own protocolVersion.
			spec.Interface.Put(entry, "protocolVersion", jsondoc.NewString(i.Speaks()))
		}
		entries[i.key()] = entry
	}
	for _, i := range legacyInterfaces(w.root) {
		if entry := entries[i.key()]; entry != nil && w.to == spec.V100 && len(Interface{origin: origin{entry}}.unknownFields()) == 0 {
			withUnknownFields(entry, i) // a repeat of the main endpoint can say more about it
		}
		if stated := spec.Get(i.node, "protocolVersion"); i.node != w.root && stated != nil && spec.MajorMinor(stated.Text()) != i.Speaks() {
			w.lose(LostDetail, stated, "0.x clients ignore this version, so the endpoint is written with the card's, %s", i.Speaks())
		}
	}
}

// writeLegacyEndpoints fills url and its neighbours, which can hold endpoints of one protocol version only.
func (w *rewriter) writeLegacyEndpoints(all []Interface) {
	listed := legacyInterfaces(w.root)
	main := all[firstIndexOr(all, Interface.IsLegacy, 0)]
	if len(listed) > 0 && listed[0].node == w.root { // url stays, unless a 0.x endpoint can take the place of a 1.0 one
		isURL := func(i Interface) bool { return i.URL == listed[0].URL && i.IsLegacy() == main.IsLegacy() }
		isExact := func(i Interface) bool { return isURL(i) && i.key() == listed[0].key() }
		if at := firstIndexOr(all, isExact, slices.IndexFunc(all, isURL)); at >= 0 {
			main = all[at]
		}
	}
	if !main.IsLegacy() {
		w.note("no endpoint speaks 0.3, so 0.3 clients will call one that speaks %s, and fail: rewriting a card doesn't change its server", main.Speaks())
	}
	held := []Interface{main}
	for _, i := range all {
		switch {
		case i.Speaks() != main.Speaks():
			if w.to == spec.V030 {
				w.lose(LostEndpoint, cmp.Or(i.node, w.root), "a 0.3 card states one protocol version, so this endpoint for %s has no place; the dual layout keeps it", i.Speaks())
			}
			continue
		case i.key() != main.key():
			held = append(held, i)
		}
		if i.Tenant != "" {
			w.lose(LostEndpoint, cmp.Or(i.node.Get("tenant"), w.root), "0.3 has no tenant, so its clients may not reach this agent")
		}
	}
	if w.to == spec.V030 && len(held) > 1 && main.key() != all[0].key() && all[0].Speaks() == main.Speaks() {
		w.lose(LostDetail, w.root.Get("url"), "url and supportedInterfaces prefer different endpoints, and url's choice stays")
	}
	spec.Card.Put(w.root, "url", jsondoc.NewString(main.URL))
	spec.Card.Put(w.root, "preferredTransport", jsondoc.NewString(cmp.Or(main.Binding, spec.JSONRPC)))
	if stated := w.root.Get("protocolVersion"); stated.Str() == "" || spec.MajorMinor(stated.Str()) != main.Speaks() {
		spec.Card.Put(w.root, "protocolVersion", jsondoc.NewString(legacyVersion(main.Speaks())))
	}
	switch {
	case sameEndpoints(legacyInterfaces(w.root), held) && (w.to == spec.Dual || !slices.ContainsFunc(held, hasUnlistedFields)):
	case len(held) > 1 || hasUnlistedFields(main): // 0.3 asks that the list repeat the main endpoint
		spec.Card.Put(w.root, "additionalInterfaces", writeEach(held, writeLegacyInterface))
	default:
		w.root.Delete("additionalInterfaces")
	}
}

// hasUnlistedFields reports whether dropping supportedInterfaces would drop unknown fields of the endpoint.
func hasUnlistedFields(i Interface) bool { return i.current && len(i.unknownFields()) > 0 }

func sameEndpoints(a, b []Interface) bool {
	const inA, inB = 1, 2
	seen := map[interfaceKey]int{}
	for _, i := range a {
		seen[i.key()] |= inA
	}
	for _, i := range b {
		seen[i.key()] |= inB
	}
	for _, where := range seen {
		if where != inA|inB {
			return false
		}
	}
	return true
}
