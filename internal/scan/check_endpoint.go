package scan

import (
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/spec"
)

// interfaces returns the endpoints that any client is told of.
func (v *visit) interfaces() []card.Interface {
	all := v.card.Interfaces
	if variant := v.variant(); variant != nil {
		all = slices.Concat(all, variant.Interfaces)
	}
	seen := map[[4]string]bool{}
	return slices.DeleteFunc(slices.Clone(all), func(i card.Interface) bool {
		key := [4]string{i.URL, i.Binding, i.Speaks(), i.Tenant}
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

func (v *visit) endpoints() Check {
	asked, _ := discover.ParseAddress(v.found.URL)
	site := site{asked: asked, answered: v.cardURL(), peer: v.found.Response.Peer}
	var checks []Check
	for _, i := range v.interfaces() {
		checks = append(checks, site.judge(i))
	}
	if checks == nil {
		return failed("the card names no endpoint", `write "supportedInterfaces": `+spec.Card.Field("supportedInterfaces").Example)
	}
	return merge(checks...)
}

// A site is where a card came from.
type site struct {
	asked, answered *url.URL
	peer            netip.Addr
}

// judge holds an advertised URL against the site, and connects to nothing.
func (s site) judge(i card.Interface) Check {
	shown := shownURL(i.URL)
	remedy := "advertise the address that callers use, as `agentcard convert --base-url " + s.answered.Scheme + "://" + s.answered.Host + "` would"
	u, err := i.Address()
	if err != nil || u.Hostname() == "" {
		return failed(fmt.Sprintf("the endpoint %q is no absolute URL", shown), remedy)
	}
	host := strings.ToLower(strings.TrimSuffix(u.Hostname(), "."))
	ip, _ := netip.ParseAddr(host)
	// "localhost" may be any loopback address, but a server on one of those isn't on the others.
	isAlias := discover.IsLoopback(host) && s.peer.IsLoopback() && (!ip.IsValid() || ip == s.peer || s.answered.Hostname() != s.peer.String())
	sameHost := isAlias || host == strings.ToLower(s.answered.Hostname())
	isContainer := !ip.IsValid() && !discover.IsLoopback(host) && isInternalName(host)
	switch {
	case ip.Unmap().IsUnspecified():
		return failed(shown+" is where the server listens, which no caller can reach", remedy)
	case strings.HasSuffix(u.Path, spec.WellKnownPath), strings.HasSuffix(u.Path, spec.LegacyWellKnownPath):
		return failed(shown+" is the address of a card, so every call fails", "advertise the URL at which the agent takes requests")
	case discover.SameOrigin(u, s.answered), u.Scheme == "https" && discover.SameOrigin(u, s.asked):
		return passed("on the card's own origin")
	case isAlias && u.Scheme == s.answered.Scheme && u.Port() == s.answered.Port():
		return passed("on the card's own port, under another name for this machine")
	case discover.IsLoopback(host) && !s.peer.IsLoopback():
		return failed(shown+" is a private address on loopback, which sends each caller to its own machine", remedy)
	case discover.Allowed(s.peer) && (isContainer || ip.IsValid() && !discover.Allowed(ip)):
		return failed(shown+" is a private address or a container's host, on a public site", remedy)
	case s.answered.Scheme == "https" && (u.Scheme == "http" || u.Scheme == "ws"):
		return failed(shown+" is plain http, but the card came over https, as happens behind a TLS proxy", remedy)
	case sameHost && strings.EqualFold(i.Binding, spec.GRPC):
		return passed("on the card's own host") // gRPC has a port of its own as a rule
	case sameHost && u.Scheme == s.answered.Scheme:
		return warned(shown+" is on another port than the card, perhaps a container's inner port", "unless callers can reach that port, "+remedy)
	case isContainer:
		return warned(shown+" is on another origin, and looks like a container's host, known only inside its network", "unless callers are there too, "+remedy)
	}
	return warned(shown+" is on another origin than the card", "unless that is meant, "+remedy)
}

// isInternalName reports whether no public DNS can know a host's name.
func isInternalName(host string) bool {
	return !strings.Contains(host, ".") || slices.ContainsFunc([]string{".internal", ".local", ".svc", ".localdomain", ".home.arpa"},
		func(suffix string) bool { return strings.HasSuffix(host, suffix) })
}
