package discover_test

import (
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/discover"
)

// Nothing here is dialled.
func TestAllowedClassifiesAddresses(t *testing.T) {
	const public = "1.1.1.1 93.184.215.14 172.15.255.255 172.32.0.0 100.128.0.0 2606:4700::1111 ::ffff:1.1.1.1 64:ff9b::101:101"
	const notPublic = `0.0.0.0 0.1.2.3 127.0.0.1 127.255.0.9 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.169.254 100.64.0.1
		100.100.100.200 192.0.0.192 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fc00::1 fd00:ec2::254 ff02::1
		::ffff:127.0.0.1 ::ffff:10.0.0.1 ::127.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1 2001:db8::1 2001:db8::1%eth0`
	for want, list := range map[bool]string{true: public, false: notPublic} {
		for text := range strings.FieldsSeq(list) {
			if got := discover.Allowed(netip.MustParseAddr(text)); got != want {
				t.Errorf("Allowed(%s) = %v", text, got)
			}
		}
	}
	if discover.Allowed(netip.Addr{}) {
		t.Error("the zero address is allowed")
	}
}

func TestARangeOpensOnlyItself(t *testing.T) {
	for _, c := range []struct {
		net, ip string
		want    bool
	}{
		{"10.1.0.0/16", "10.1.2.3", true}, {"10.1.9.9/16", "10.1.2.3", true}, {"10.1.0.0/16", "::ffff:10.1.2.3", true}, {"10.1.0.0/16", "10.2.0.1", false},
		{"10.1.2.3", "10.1.2.3", true}, {"10.1.2.3", "10.1.2.4", false}, {"fd00::/8", "fd00::1", true}, {"127.0.0.0/8", "::1", false},
	} {
		prefix, err := discover.ParseNet(c.net)
		if got := discover.Allowed(netip.MustParseAddr(c.ip), prefix); err != nil || got != c.want {
			t.Errorf("%s in %s: %v, %v", c.ip, c.net, got, err)
		}
	}
	if _, err := discover.ParseNet("intranet"); err == nil {
		t.Error("a name passes for a range")
	}
}

func TestTheGuardStopsTheDial(t *testing.T) {
	inner := serve(t, routes{current: cardNamed("Inner")})
	guarded := newClient(t, discover.Options{})
	for _, address := range []string{inner.URL, inner.byName()} {
		_, err := guarded.Discover(t.Context(), address, none)
		wantRefusal(t, err, card.AddressNotAllowed)
		wantRefusal(t, guarded.Post(t.Context(), address, nil, nil), card.AddressNotAllowed)
		_, err = guarded.List(t.Context(), address)
		wantRefusal(t, err, card.AddressNotAllowed)
	}
	if n := inner.connections.Load(); n != 0 {
		t.Errorf("the server saw %d connections", n)
	}
	if _, err := onLoopback(t).Discover(t.Context(), inner.URL, none); err != nil {
		t.Errorf("with the range open: %v", err)
	}
}

func TestTrustEndsAtTheTypedHost(t *testing.T) {
	inner := serve(t, routes{current: cardNamed("Inner")})
	outer := serve(t, routes{current: redirect(inner.byName() + current)})
	client := newClient(t, discover.Options{})
	// This leaves an open connection in the pool, which the redirect must not get.
	if _, err := client.Trusting(inner.byName(), nil).Discover(t.Context(), inner.byName(), none); err != nil {
		t.Fatal(err)
	}
	_, err := client.Trusting(outer.URL, nil).Discover(t.Context(), outer.URL, none)
	wantRefusal(t, err, card.AddressNotAllowed)
	_, err = client.Discover(t.Context(), inner.byName(), none)
	wantRefusal(t, err, card.AddressNotAllowed)
	if got := inner.paths(); len(got) != 1 {
		t.Errorf("the inner server got %v", got)
	}
}

func TestOnlyHTTPIsFetched(t *testing.T) {
	site := serve(t, routes{current: redirect("file:///card.json")})
	for _, address := range []string{"file:///card.json", "gopher://" + site.host(), "", "https://", site.URL} {
		_, err := onLoopback(t).Discover(t.Context(), address, none)
		wantRefusal(t, err, card.AddressNotAllowed)
	}
}

func TestNoTransportHasAProxy(t *testing.T) {
	for _, transport := range newClient(t, discover.Options{}).Transports() {
		if transport.Proxy != nil || transport == http.DefaultTransport {
			t.Error("a proxy would dial in the guard's place")
		}
	}
}
