package scan

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"syscall"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/spec"
)

// maxProbed keeps a card from using the scan to flood someone.
const maxProbed = 12

func (v *visit) probeAll(ctx context.Context) []Check {
	var checks []Check
	interfaces := v.interfaces()
	for _, i := range interfaces[:min(len(interfaces), maxProbed)] {
		for _, check := range v.probe(ctx, i) {
			check.Interface = fmt.Sprintf("%.40s %.20s at %s", i.Binding, i.Speaks(), shownURL(i.URL))
			checks = append(checks, check)
		}
	}
	if len(interfaces) > maxProbed {
		checks = append(checks, skipped(fmt.Sprintf("only the first %d of %d interfaces were called", maxProbed, len(interfaces))).named("probe-protocol"))
	}
	return checks
}

func (v *visit) probe(ctx context.Context, i card.Interface) []Check {
	c, why := v.callerFor(i)
	if why != "" {
		return []Check{skipped(why).named("probe-protocol")}
	}
	anonymous := c.call(ctx, getTask)
	first := anonymous
	if !first.isA2A() && v.client.HasCredentials(c.url.String()) {
		c.anonymous = false
		first = c.call(ctx, getTask)
	}
	checks := []Check{c.speaks(ctx, first, i.Speaks()).named("probe-protocol"), judgeAuth(v.card, anonymous).named("probe-auth")}
	if !first.isA2A() {
		return checks
	}
	// Before 0.3, a server may have a capability and lack the method that asks after it.
	complete := !i.IsLegacy() || i.Speaks() == spec.MajorMinor(spec.LegacyProtocol)
	declared := v.card.Capabilities
	checks = append(checks,
		judgeCapability("streaming", declared.Streaming, c.call(ctx, subscribe), false).named("probe-streaming"),
		judgeCapability("pushNotifications", declared.PushNotifications, c.call(ctx, listPushConfigs), complete).named("probe-push"))
	if declared.ExtendedCard == card.On {
		checks = append(checks, judgeCapability("the extended card", card.On, c.call(ctx, getExtendedCard), false).named("probe-extended"))
	}
	return checks
}

// callerFor returns how to call an interface without credentials, or why it is not called.
func (v *visit) callerFor(i card.Interface) (c caller, why string) {
	u, err := discover.ParseAddress(i.URL)
	switch {
	case i.Binding != spec.JSONRPC && i.Binding != spec.HTTPJSON:
		return c, "only JSONRPC and HTTP+JSON are probed"
	case !i.IsLegacy() && !strings.HasPrefix(i.Speaks(), "1."):
		return c, "that version of A2A is unknown"
	case err != nil || card.PublishURLs(i.URL) == nil:
		return c, "the endpoint is no http(s) URL"
	}
	if ip, _ := netip.ParseAddr(u.Hostname()); ip.IsUnspecified() {
		return c, "the endpoint is no address that can be called"
	}
	u.User = nil
	c = caller{client: v.client, url: u, tenant: i.Tenant, rest: i.Binding == spec.HTTPJSON, legacy: i.IsLegacy(), anonymous: true}
	for _, extension := range v.card.Capabilities.Extensions {
		if extension.Required {
			c.extensions = append(c.extensions, extension.URI)
		}
	}
	return c, ""
}

// isA2A reports whether only an A2A server would answer so to getting an unknown task.
func (a answer) isA2A() bool { return a.kind == taskNotFound || a.kind == extensionRequired }

func (c caller) speaks(ctx context.Context, a answer, version string) Check {
	const remedy = "advertise the URL at which the agent takes requests, with the binding and the version that it speaks there"
	switch a.kind {
	case taskNotFound, extensionRequired:
		return passed("it speaks A2A " + version)
	case unauthenticated, forbidden:
		if !c.anonymous {
			return Check{Status: Skip, Message: "it refuses the credentials with " + a.shown, Remedy: "check them"}
		}
		return Check{Status: Skip, Message: "it wants credentials before it says more", Remedy: "if it is on the origin that you scan, pass them with --header"}
	case redirected:
		return warned("it redirects to "+a.shown+", and not every client follows", "if the agent is there, advertise that URL; if it is a login page, answer 401 instead")
	case noAnswer:
		check := failed(explain(a.err))
		if !failsEveryone(a.err) {
			check.Status = Skip
		}
		return check
	}
	other := c
	if other.legacy = !c.legacy; other.call(ctx, getTask).isA2A() {
		spoken := map[bool]string{true: spec.MajorMinor(spec.LegacyProtocol), false: spec.CurrentProtocol}[other.legacy]
		return failed("it speaks A2A "+spoken+", but the card says "+version, "declare "+spoken+" for this interface, or upgrade the server; rewriting a card doesn't")
	}
	switch a.kind {
	case notA2A:
		return failed("it doesn't speak A2A: asked for a task, it answers "+a.shown, remedy)
	case wrongVersion:
		return failed("it refuses A2A "+version, remedy)
	case unknownMethod:
		return warned("it doesn't know how to get a task, which every A2A server must", remedy)
	}
	return skipped("asked for an unknown task, it answers " + a.shown + ", which says nothing either way")
}

// failsEveryone tells a fault of the endpoint from one of the moment, or of where the scan runs.
func failsEveryone(err error) bool {
	name, _ := errors.AsType[*net.DNSError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, noTLS := errors.AsType[tls.RecordHeaderError](err)
	return errors.Is(err, syscall.ECONNREFUSED) || name != nil && name.IsNotFound || badCertificate || noTLS
}

// judgeAuth holds the answer to a call without credentials against what the card asks for.
func judgeAuth(c *card.Card, a answer) Check {
	const declare = "declare the scheme in securitySchemes and require it, so that clients send credentials"
	required := len(c.Security) > 0 && !slices.ContainsFunc(c.Security, func(r card.Requirement) bool { return len(r) == 0 })
	switch {
	case a.kind == taskNotFound && required:
		return failed("the card requires auth, but the endpoint answers without any", "enforce it on every method, or if anonymous calls are meant, add an empty requirement")
	case a.kind == taskNotFound:
		return passed("it needs no credentials, as the card says")
	case a.kind != unauthenticated && a.kind != forbidden:
		return skipped("the answer to a call without credentials says nothing of auth")
	case required:
		return passed("it wants credentials, as the card says")
	case slices.ContainsFunc(c.Skills, func(s card.Skill) bool { return len(s.Security) > 0 }):
		return warned("the endpoint wants credentials ("+a.shown+"), which only single skills declare", declare)
	case a.kind == forbidden:
		return warned("the endpoint answers HTTP 403, and the card requires no auth", "unless a firewall turned the scan away, "+declare)
	}
	return failed("the endpoint wants credentials ("+a.shown+"), but the card requires none", declare)
}

// judgeCapability holds an answer against a flag. With needsMethod, not knowing the method is a refusal.
func judgeCapability(name string, flag card.Flag, a answer, needsMethod bool) Check {
	isRefused := a.kind == refused || a.kind == unknownMethod && needsMethod
	answers := a.kind == taskNotFound || a.kind == success
	switch {
	case flag == card.On && isRefused:
		return failed("the card declares "+name+", but the server refuses it with "+a.shown, "turn it on in the server, or off in the card")
	case flag == card.On && answers:
		return passed(name + " is declared, and the server takes such requests")
	case isRefused:
		return passed(name + " is not declared, and the server refuses it")
	case answers:
		return warned("the card doesn't declare "+name+", but the server takes such requests", "declare it if it works, so that clients use it; if not, have the server refuse it")
	}
	return skipped("asked about " + name + ", it answers " + a.shown + ", which says nothing either way")
}
