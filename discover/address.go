package discover

import (
	"cmp"
	"encoding/base64"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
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
	case scheme != "" && !strings.EqualFold(scheme, "http://") && !strings.EqualFold(scheme, "https://"):
		return address{}, notAllowed("only http and https addresses are fetched, not %.20s", scheme)
	case err != nil || u.Hostname() == "": // the parser's message would repeat a password
		return address{}, notAllowed("%.200q is no address; write one like https://agent.example.com", Redact(text))
	}
	u.Fragment, u.RawFragment = "", ""
	return address{u, scheme == "" && IsLoopback(u.Hostname())}, nil
}

// cutScheme splits after "://". The scheme is empty if there is none.
func cutScheme(text string) (scheme, rest string) {
	if name, rest, ok := strings.Cut(text, "://"); ok && !strings.ContainsAny(name, "/?#@:") {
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

// Redact makes an address fit for output: the user and the password are left out, and the value
// of a parameter that is named like a credential is starred out. The address need not be valid.
func Redact(address string) string {
	scheme, rest := cutScheme(address)
	authority := len(rest)
	if _, err := url.Parse("//" + rest); err == nil { // or else a "/" may be part of the password
		authority = strings.IndexAny(rest+"/", "/?#")
	}
	rest = rest[strings.LastIndex(rest[:authority], "@")+1:]
	rest, _, _ = strings.Cut(rest, "#")
	path, query, hasQuery := strings.Cut(rest, "?")
	if !hasQuery {
		return scheme + path
	}
	parameters := strings.Split(query, "&")
	for i, parameter := range parameters {
		if name, _, ok := strings.Cut(parameter, "="); ok && namesCredential(name) {
			parameters[i] = name + "=***"
		}
	}
	return scheme + path + "?" + strings.Join(parameters, "&")
}

func namesCredential(name string) bool {
	name = strings.ToLower(name)
	return name == "code" || slices.ContainsFunc([]string{"key", "token", "secret", "pass", "pwd", "auth", "sig", "credential", "session", "jwt"},
		func(hint string) bool { return strings.Contains(name, hint) })
}
