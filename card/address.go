package card

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// Address parses the endpoint's URL. gRPC's host:port form gives a URL with only a host.
func (i Interface) Address() (*url.URL, error) {
	if host, port, err := net.SplitHostPort(i.URL); err == nil && host != "" && !strings.Contains(host, "/") {
		if _, err := strconv.ParseUint(port, 10, 16); err == nil {
			return &url.URL{Host: i.URL}, nil
		}
	}
	return url.Parse(i.URL)
}

// PublishURLs returns where the card of the agent at that endpoint belongs: at the origin and,
// if the endpoint has a path, under that path, for hosts with several agents.
// It returns nil for what is no http(s) URL.
func PublishURLs(endpoint string) []string {
	u, err := url.Parse(strings.TrimSpace(endpoint))
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil
	}
	defaultPort := map[string]string{"https": ":443", "http": ":80"}[u.Scheme]
	origin := u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
	urls := []string{origin + spec.WellKnownPath}
	path, _, _ := strings.Cut(u.EscapedPath(), "/.well-known/")
	if path = strings.TrimRight(path, "/"); path != "" {
		urls = append(urls, origin+path+spec.WellKnownPath)
	}
	return urls
}

// Rebase moves every endpoint to another origin, and changes nothing else. Paths stay, under
// the path of baseURL if it has one. A gRPC host:port keeps its port unless baseURL names one.
// A signed card gives a [*LossError].
func Rebase(c *Card, baseURL string) (*Card, error) {
	conversion, err := rewrite(c, false, func(w *rewriter) error { return w.rebase(baseURL) })
	if err != nil {
		return nil, err
	}
	return conversion.Card, nil
}

// ParseBaseURL checks an address that endpoints are to be moved to.
func ParseBaseURL(baseURL string) (*url.URL, error) {
	base, err := url.Parse(baseURL)
	if err != nil || PublishURLs(baseURL) == nil || base.User != nil || base.RawQuery != "" || base.Fragment != "" {
		return nil, fmt.Errorf("the base URL must look like https://agents.example.com, with no credentials or query")
	}
	return base, nil
}

func (w *rewriter) rebase(baseURL string) error {
	if baseURL == "" {
		return nil
	}
	base, err := ParseBaseURL(baseURL)
	if err != nil {
		return err
	}
	for _, i := range slices.Concat(currentInterfaces(w.root), legacyInterfaces(w.root)) {
		node := i.node.Get("url")
		if node.Kind() != jsondoc.String {
			continue
		}
		old, err := i.Address()
		if err != nil || old.Opaque != "" || old.Host == "" && !strings.HasPrefix(i.URL, "/") {
			return fmt.Errorf("the endpoint at %s is no URL, so it can't be moved; `agentcard lint` says how to mend it", node.Pointer())
		}
		node.Replace(jsondoc.NewString(moved(old, base)))
	}
	return nil
}

func moved(old, base *url.URL) string {
	scheme := old.Scheme
	switch {
	case scheme == "" && old.Port() != "" && old.Path == "":
		return net.JoinHostPort(base.Hostname(), cmp.Or(base.Port(), old.Port()))
	case scheme == "", scheme == "http", scheme == "https":
		scheme = base.Scheme
	case scheme == "ws", scheme == "wss":
		scheme = strings.Replace(base.Scheme, "http", "ws", 1)
	}
	rest := url.URL{Path: old.Path, RawPath: old.RawPath, RawQuery: old.RawQuery, Fragment: old.Fragment}
	return scheme + "://" + base.Host + strings.TrimRight(base.EscapedPath(), "/") + rest.String()
}
