package discover

import (
	"cmp"
	"encoding/base64"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/agentcard/agentcard/card"
)

// An address is a URL as a person writes it.
type address struct {
	*url.URL
	// mayBePlain is set for a loopback host that came without a scheme.
	// Nobody is on the path to it, and a server under development seldom has TLS.
	mayBePlain bool
}

// ParseAddress reads an agent's address. A bare host means https. Its error is a [*card.Refusal].
func ParseAddress(text string) (*url.URL, error) {
	a, err := parseAddress(text)
	return a.URL, err
}

func parseAddress(text string) (address, error) {
	text = strings.TrimSpace(text)
	scheme, _ := cutScheme(text)
	full := text
	if scheme == "" {
		full = "https://" + text
	}
	u, err := url.Parse(full)
	switch {
	case strings.ContainsRune(text, utf8.RuneError):
		return address{}, &card.Refusal{Code: card.InputEncodingInvalid, Message: "the address is not UTF-8 text; save its file as UTF-8"}
	case scheme != "" && !strings.EqualFold(scheme, "http://") && !strings.EqualFold(scheme, "https://"):
		return address{}, notAllowed("only http and https addresses are fetched, not %.20s; write one like https://agent.example.com", scheme)
	case err != nil || u.Hostname() == "" || strings.ContainsAny(u.Host, `"'<>(),;`): // the parser's message would repeat a password
		return address{}, notAllowed("%.200q is no address; write one like https://agent.example.com", Redact(text))
	}
	u.Fragment, u.RawFragment = "", ""
	return address{u, scheme == "" && IsLoopback(u.Hostname())}, nil
}

// cutScheme splits after "://". The scheme is empty if there is none.
func cutScheme(text string) (scheme, rest string) {
	if name, rest, ok := strings.Cut(text, "://"); ok && !strings.ContainsAny(name, "/?#@:\"'<( ") {
		return name + "://", rest
	}
	return "", text
}

func (a address) plain() address {
	u := *a.URL
	u.Scheme = "http"
	return address{URL: &u}
}

// base returns the escaped path under which the well-known files are, or that the address names a file itself.
func (a address) base() (path string, isFile bool) {
	path = strings.TrimRight(a.EscapedPath(), "/")
	return strings.TrimSuffix(path, "/.well-known"), strings.HasSuffix(strings.ToLower(path), ".json")
}

// at returns the URL of another path, given in its escaped form, on the same origin.
func (a address) at(path string) string {
	u := *a.URL
	u.RawPath = path
	u.Path, _ = url.PathUnescape(path) // it is made of what EscapedPath gave
	return u.String()
}

// IsLoopback reports whether a host's name or address stands for this machine, without looking it up.
func IsLoopback(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback()
	}
	return strings.HasSuffix("."+strings.ToLower(strings.TrimSuffix(host, ".")), ".localhost")
}

// SameOrigin reports whether two URLs have the same scheme, host and port.
func SameOrigin(a, b *url.URL) bool { return origin(a) == origin(b) }

func origin(u *url.URL) string {
	port := "443"
	if u.Scheme == "http" {
		port = "80"
	}
	return u.Scheme + "://" + net.JoinHostPort(strings.ToLower(u.Hostname()), cmp.Or(u.Port(), port))
}

func basicAuth(user *url.Userinfo) string {
	password, _ := user.Password()
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password))
}
