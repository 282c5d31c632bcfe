package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

var missingPreferredTransport = &Rule{
	ID: "a2a.missing-preferred-transport", Severity: Warning, ExampleLayout: "0.3",
	Summary: "A card with a top-level url has no preferredTransport.",
	Why:     "The schema calls it optional, with JSONRPC as its default, but the Go 0.3 SDK creates no client without it.",
	Bad:     `"omit": ["preferredTransport"]`, Good: `"preferredTransport": "JSONRPC"`,
	check: func(p *pass) {
		url, preferred := p.root.Get("url").Str(), spec.Get(p.root, "preferredTransport")
		if url == "" || !p.readers.Has(spec.V030) || !isBlank(preferred) || p.isMisspelt("preferredTransport") {
			return
		}
		binding, sure := spec.JSONRPC, true
		if listed := p.listedAs(url); len(listed) > 0 && !slices.ContainsFunc(listed, func(i card.Interface) bool { return standardBinding(i.Binding) == binding }) {
			binding, sure = listed[0].Binding, false
		}
		if stated := cmp.Or(p.root.Get("transport"), p.root.Get("protocolBinding")); stated.IsSet() { // no field here, but it says what was meant
			binding, sure = cmp.Or(standardBinding(stated.Str()), binding), standardBinding(stated.Str()) == spec.JSONRPC
		}
		f := p.report(p.root.Get("url"), `the Go 0.3 SDK can't call this url without its binding; add "preferredTransport": `+quote(binding))
		if binding != "" {
			f.fixByAdding(p.root, spec.Card, "preferredTransport", jsondoc.NewString(binding), sure)
		}
		p.absorbWithin(map[*jsondoc.Value]int{p.root.Get("preferredTransport"): p.last()})
	},
}

// isMisspelt reports whether an earlier finding suggests this field for a key of the card.
func (p *pass) isMisspelt(field string) bool { return slices.Contains(p.misspelt, field) }

// listedAs returns the entries of supportedInterfaces and additionalInterfaces that have this URL.
func (p *pass) listedAs(url string) []card.Interface {
	return slices.DeleteFunc(slices.Concat(p.current, p.legacy), func(i card.Interface) bool { return i.URL != url || i.Node() == p.root })
}

// standardBinding returns the standard binding that a name stands for, or "".
func standardBinding(name string) string {
	if binding := spec.MeantBinding(name); slices.Contains(spec.Bindings, binding) {
		return binding
	}
	return ""
}

var unknownBinding = &Rule{
	ID: "a2a.unknown-binding", Severity: Warning,
	Summary: "A binding is none of JSONRPC, HTTP+JSON and GRPC, spelt exactly so, and no URI.",
	Why:     "Clients pass over an endpoint whose binding they don't know.",
	Bad:     strings.Replace(goodEndpoint, "JSONRPC", "jsonrpc", 1), Good: goodEndpoint,
	check: func(p *pass) {
		if p.hasUsableBinding() {
			p.reportBindings("clients don't know the binding ")
		}
	},
}

var noUsableBinding = &Rule{
	ID: "a2a.no-usable-binding", Severity: Error,
	Summary: "No endpoint has a binding that any client knows, or a URI for a custom one.",
	Why:     "No SDK can call the agent.",
	Bad:     strings.Replace(goodEndpoint, "JSONRPC", "REST", 1), Good: strings.Replace(goodEndpoint, "JSONRPC", "HTTP+JSON", 1),
	check: func(p *pass) {
		if !p.hasUsableBinding() {
			p.reportBindings("no client can call the agent, since none knows the binding ")
		}
	},
}

// hasUsableBinding is as lenient as the most lenient SDK: JavaScript ignores letter case.
func (p *pass) hasUsableBinding() bool {
	return slices.ContainsFunc(p.card.Interfaces, func(i card.Interface) bool {
		return strings.Contains(i.Binding, ":") || slices.ContainsFunc(spec.Bindings, func(name string) bool { return strings.EqualFold(i.Binding, name) })
	})
}

func (p *pass) reportBindings(problem string) {
	check := func(v *jsondoc.Value) {
		name := strings.TrimSpace(v.Str())
		if v.Kind() != jsondoc.String || name == "" && v.Parent() == p.root || slices.Contains(spec.Bindings, name) || strings.Contains(name, ":") {
			return
		}
		if binding := standardBinding(name); binding != "" {
			p.report(v, problem+p.show(v)+"; write "+quote(binding)).fixTo(v, jsondoc.NewString(binding), true)
			return
		}
		p.report(v, problem+p.show(v)+`; write "JSONRPC", "HTTP+JSON", "GRPC", or a URI for a custom one`)
	}
	check(p.root.Get("preferredTransport"))
	for _, i := range p.current {
		check(i.Node().Get("protocolBinding"))
	}
	for _, i := range p.legacy {
		if i.Node() != p.root {
			check(i.Node().Get("transport"))
		}
	}
}

var dualMismatch = &Rule{
	ID: "a2a.dual-mismatch", Severity: Error, ExampleLayout: "dual",
	Summary: "The 0.3 and the 1.0 half of a dual card disagree on an endpoint, a scheme, the requirements or the extended card.",
	Why:     "Each generation reads only its own half, so some callers get a stale address or the wrong auth.",
	Bad:     `"url": "https://old.tides.dev/a2a"`, Good: `"url": "https://tides.dev/a2a"`,
	check: func(p *pass) {
		if p.card.Spec() != spec.Dual {
			return
		}
		p.compareEndpoints()
		for _, scheme := range p.card.Schemes {
			if current, legacy := authdoc.Halves(scheme.Node()); !authdoc.Agree(current, legacy) && isSound(scheme.Node(), spec.Scheme) {
				p.reportKey(scheme.Node(), "the 0.3 fields of the scheme "+quote(scheme.Name)+" disagree with its "+current.Kind.Wrapper+"; make both say the same")
			}
		}
		for _, o := range p.owners {
			if len(o.current.Alternatives) > 0 && len(o.legacy.Alternatives) > 0 && !o.current.Malformed && !o.legacy.Malformed &&
				!o.current.SameAs(o.legacy) && !p.namesUndeclared(o) {
				p.reportKey(o.legacy.Node, "security and securityRequirements ask for different things; make both say the same")
			}
		}
		current, legacy := p.root.Get("capabilities").Get("extendedAgentCard"), p.root.Get("supportsAuthenticatedExtendedCard")
		if current.Kind() == jsondoc.Bool && legacy.Kind() == jsondoc.Bool && current.IsTrue() != legacy.IsTrue() {
			p.report(legacy, "this is "+legacy.Text()+", but capabilities.extendedAgentCard is "+current.Text()+"; make both say the same")
		}
	},
}

// isSound reports whether a part of a dual card has no fault of its own, which would explain why its halves differ.
func isSound(v *jsondoc.Value, t *spec.Type) bool {
	sound := true
	t.Visit(v, spec.Dual, func(d spec.Deviation) { sound = sound && d.Breaks == 0 })
	return sound
}

// compareEndpoints wants each 0.x endpoint in supportedInterfaces. Where that lists no 0.x
// endpoint at all, the halves may name different paths, one for each generation, but not different hosts.
func (p *pass) compareEndpoints() {
	origin := func(i card.Interface) string {
		if urls := card.PublishURLs(i.URL); urls != nil {
			return urls[0]
		}
		return i.URL
	}
	if slices.ContainsFunc(p.current, func(i card.Interface) bool { return i.URL == "" }) {
		return
	}
	bindings, origins := map[string][]string{}, map[string]bool{}
	for _, i := range p.current {
		bindings[i.URL], origins[origin(i)] = append(bindings[i.URL], standardBinding(i.Binding)), true
	}
	listsLegacy, reported := slices.ContainsFunc(p.current, card.Interface.IsLegacy), map[string]bool{}
	for _, i := range p.legacy {
		url, binding := i.Node().Get("url"), standardBinding(i.Binding)
		isStated := i.Node() != p.root || p.root.Get("preferredTransport").IsSet()
		switch listed := bindings[i.URL]; {
		case len(p.current) == 0 || i.URL == "" || reported[i.URL]:
			continue
		case listed == nil && (listsLegacy || !origins[origin(i)]):
			p.report(url, "0.3 clients call "+p.show(url)+", which supportedInterfaces doesn't list; write the same address in both")
		case listed != nil && isStated && binding != "" && !slices.Contains(listed, binding) && !slices.Contains(listed, ""):
			p.report(url, "0.3 clients call "+p.show(url)+" with "+binding+", but supportedInterfaces gives it as "+listed[0]+"; write the same binding in both")
		default:
			continue
		}
		reported[i.URL] = true
	}
}
