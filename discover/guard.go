package discover

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"syscall"

	"code.dny.dev/ssrf"

	"github.com/agentcard/agentcard/card"
)

var specialRanges = sync.OnceValue(func() *ssrf.Guardian { return ssrf.New() })

// Allowed reports whether the guard lets a connection to ip through: it is a public address, or in one of the ranges.
func Allowed(ip netip.Addr, ranges ...netip.Prefix) bool {
	ip = ip.WithZone("").Unmap()
	if slices.ContainsFunc(ranges, func(r netip.Prefix) bool { return r.Contains(ip) }) {
		return true
	}
	if ssrf.IPv6NAT64Prefix.Contains(ip) { // how a network with only IPv6 reaches the IPv4 address at the end
		return Allowed(netip.AddrFrom4([4]byte(ip.AsSlice()[12:])), ranges...)
	}
	return ip.IsValid() && specialRanges().SafeAddr(ip) == nil
}

// ParseNet reads a range such as 10.0.0.0/8, or a single address.
func ParseNet(text string) (netip.Prefix, error) {
	text = strings.TrimSpace(text)
	if ip, err := netip.ParseAddr(text); err == nil {
		return ip.Unmap().Prefix(ip.Unmap().BitLen())
	}
	prefix, err := netip.ParsePrefix(text)
	if err != nil {
		return prefix, fmt.Errorf("%q is no range of addresses; write one like 10.0.0.0/8", text)
	}
	return prefix.Masked(), nil
}

// guard runs after the name is resolved and before the connection is made.
func guard(ranges []netip.Prefix) func(network, address string, _ syscall.RawConn) error {
	ranges = slices.Clone(ranges)
	return func(_, address string, _ syscall.RawConn) error {
		peer, _ := netip.ParseAddrPort(address) // the zero value is not allowed
		if ip := peer.Addr().WithZone(""); !Allowed(ip, ranges...) {
			return notAllowed("%s is a private or internal address; if you trust it, pass --allow-net %s/%d", ip, ip, ip.BitLen())
		}
		return nil
	}
}

func notAllowed(format string, args ...any) error {
	return &card.Refusal{Code: card.AddressNotAllowed, Message: fmt.Sprintf(format, args...)}
}
