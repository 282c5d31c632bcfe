// Package discover finds and fetches Agent Cards, through an HTTP client that is safe to point at
// strangers' addresses.
//
// A [Client] connects only to public addresses, unless it is told of others. It checks the address
// that is being dialled, so neither a redirect nor a DNS answer gets round it, and it uses no proxy.
// Credentials go to their own origin alone. Time, redirects and size are limited.
//
// An error is a [*card.Refusal] where the address or the document is refused, and an [*Error] where
// the network or the server failed. No URL in an error or a result holds a credential.
package discover

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"os"
	"strings"
	"sync/atomic"
	"time"
)

// DefaultTimeout is the time that one request may take, with its redirects and its body.
const DefaultTimeout = 10 * time.Second

// Options adjust a [Client]. The zero value allows public addresses, and sends no credentials.
type Options struct {
	// AllowNets opens ranges that are not public. [ParseNet] reads one.
	AllowNets []netip.Prefix
	// CAFile names a PEM file of authorities to trust beside the system's.
	CAFile string
	// Headers are credentials, by the origin that gets them: "https://agents.example.com".
	// A key without a scheme means https, and on loopback http too.
	Headers map[string]http.Header
	// CertFile and KeyFile name a client certificate in PEM; without KeyFile, CertFile holds both.
	// It is shown only to the origins in Headers and to an address given to [Client.Trusting].
	CertFile, KeyFile string
	// Timeout is in place of DefaultTimeout.
	Timeout time.Duration
}

// A Client makes guarded requests. It is safe for concurrent use.
type Client struct {
	transports  map[route]*http.Transport
	credentials map[string]http.Header // by origin
	hasCert     bool
	timeout     time.Duration
	trusted     *trustedHost
}

// A route is a kind of connection. Each kind has its own pool, so that a request
// can't ride on a connection that was opened with more trust than it has itself.
type route struct{ unguarded, withCert bool }

type trustedHost struct {
	name string
	// public is set once the host has answered from a public address. From then
	// on it is guarded like any other, so that its DNS can't turn it inwards.
	public atomic.Bool
}

// New returns a client. It fails if a file or an origin in the options can't be read.
func New(options Options) (*Client, error) {
	roots, err := loadRoots(options.CAFile)
	if err != nil {
		return nil, err
	}
	var certs []tls.Certificate
	if options.CertFile != "" || options.KeyFile != "" {
		cert, err := tls.LoadX509KeyPair(options.CertFile, cmp.Or(options.KeyFile, options.CertFile))
		if err != nil {
			return nil, fmt.Errorf("the client certificate: %w", err)
		}
		certs = append(certs, cert)
	}
	c := &Client{
		transports: map[route]*http.Transport{}, credentials: map[string]http.Header{},
		hasCert: certs != nil, timeout: cmp.Or(options.Timeout, DefaultTimeout),
	}
	for _, r := range []route{{false, false}, {false, true}, {true, false}, {true, true}} {
		dialer, config := &net.Dialer{Timeout: c.timeout}, &tls.Config{RootCAs: roots}
		if !r.unguarded {
			dialer.Control = guard(options.AllowNets)
		}
		if r.withCert {
			config.Certificates = certs
		}
		c.transports[r] = &http.Transport{
			DialContext: dialer.DialContext, TLSClientConfig: config, TLSHandshakeTimeout: c.timeout, ForceAttemptHTTP2: true,
			MaxIdleConns: 256, MaxIdleConnsPerHost: 8, IdleConnTimeout: 30 * time.Second, MaxResponseHeaderBytes: 256 << 10,
		}
	}
	for key, header := range options.Headers {
		a, err := parseAddress(key)
		if err != nil {
			return nil, fmt.Errorf("headers for %s: %w", Redact(key), err)
		}
		c.bind(a, header)
	}
	return c, nil
}

func loadRoots(file string) (*x509.CertPool, error) {
	if file == "" {
		return nil, nil
	}
	pem, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("the CA file: %w", err)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("the CA file %s holds no certificate in PEM form", file)
	}
	return roots, nil
}

func (c *Client) bind(a address, header http.Header) {
	header = header.Clone()
	if header == nil {
		header = http.Header{}
	}
	if a.User != nil && header.Get("Authorization") == "" {
		header.Set("Authorization", basicAuth(a.User))
	}
	c.credentials[origin(a.URL)] = header
	if a.mayBePlain {
		c.credentials[origin(a.plain().URL)] = header
	}
}

// Trusting returns a client for an address that the user gave in person, and never for one from a
// card or an API caller. That host is allowed wherever it is, and that origin gets the header and
// the client certificate. All else is guarded as before. The two clients share their connections.
func (c *Client) Trusting(address string, header http.Header) *Client {
	a, err := parseAddress(address)
	if err != nil {
		return c // the request will say what is wrong with it
	}
	trusting := *c
	trusting.trusted = &trustedHost{name: strings.ToLower(a.Hostname())}
	if _, bound := c.credentials[origin(a.URL)]; !bound || len(header) > 0 {
		trusting.credentials = maps.Clone(c.credentials)
		trusting.bind(a, header)
	}
	return &trusting
}

// HasCredentials reports whether a request to that URL would carry a header or a client certificate.
func (c *Client) HasCredentials(url string) bool {
	a, err := parseAddress(url)
	if err != nil {
		return false
	}
	header, bound := c.credentials[origin(a.URL)]
	return a.User != nil || len(header) > 0 || bound && c.hasCert
}

// Close closes the connections that are idle.
func (c *Client) Close() {
	for _, transport := range c.transports {
		transport.CloseIdleConnections()
	}
}
