package discover

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
)

const (
	maxRedirects = 5
	maxErrorBody = 64 << 10
)

// A Request is what [Client.Do] sends.
type Request struct {
	// Method is GET if it is empty. Only a GET follows redirects.
	Method string
	URL    string
	// Header is sent to every origin on the way, so a GET's must hold no credential.
	Header http.Header
	Body   []byte
	// Since makes the request conditional.
	Since Validators
	// Anonymous leaves out all credentials.
	Anonymous bool
}

// Validators identify the version of a document that a caller holds. Store them whole.
type Validators struct {
	// URL is where they came from, and the only URL that they are sent to. If it is empty, any is.
	URL          string `json:"url,omitempty"`
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"lastModified,omitempty"`
}

func (v Validators) applyTo(url string) bool {
	return (v.ETag != "" || v.LastModified != "") && (v.URL == "" || v.URL == url)
}

// A Response is an answer that has been read.
type Response struct {
	// URL is the one that answered, after any redirects.
	URL    string
	Status int
	// Header has stars where it repeats a credential of the request.
	Header http.Header
	// Body is decompressed. Of an error it holds the start, and of an event stream the first event's data.
	Body []byte
	// Peer is the IP address that answered.
	Peer netip.Addr

	location string
}

// Validators returns what makes a later request for the same document conditional.
func (r *Response) Validators() Validators {
	return Validators{r.URL, r.Header.Get("ETag"), r.Header.Get("Last-Modified")}
}

// Get returns a document that must be there, such as a JWKS. Any status but 200 is an error.
func (c *Client) Get(ctx context.Context, url string) ([]byte, error) {
	r, err := c.get(ctx, url)
	if err != nil {
		return nil, err
	}
	return r.Body, nil
}

func (c *Client) get(ctx context.Context, url string) (*Response, error) {
	r, err := c.Do(ctx, Request{URL: url})
	if err == nil && r.Status != http.StatusOK {
		return nil, statusError(r)
	}
	return r, err
}

// Post sends a body, as a webhook does. It follows no redirect, and any status outside 2xx is an error.
func (c *Client) Post(ctx context.Context, url string, header http.Header, body []byte) error {
	r, err := c.Do(ctx, Request{Method: http.MethodPost, URL: url, Header: header, Body: body})
	if err == nil && r.Status/100 != 2 {
		return statusError(r)
	}
	return err
}

// Do sends a request and reads the answer, up to [card.MaxBytes]. No status is an error.
// Beside an error, the response is the last one that began to arrive, or nil.
func (c *Client) Do(ctx context.Context, request Request) (*Response, error) {
	a, err := parseAddress(request.URL)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	var last *Response
	var visited []string
	echoes := echoMask(c.credentials[origin(a.URL)])
	for u := a.URL; ; {
		r, err := c.exchange(ctx, request, u, echoes)
		if last = cmp.Or(r, last); err != nil {
			return last, c.networkError(ctx, u, echoes, err)
		}
		if !isRedirect(r) || request.Method != "" && request.Method != http.MethodGet {
			return r, nil
		}
		visited = append(visited, u.String())
		if u, err = follow(u, r, visited); err != nil {
			return r, err
		}
		// Once a stranger has had a say in the URL, it gets no credentials, even back at home.
		request.Anonymous = request.Anonymous || !SameOrigin(u, a.URL)
		u.User = a.User
	}
}

func isRedirect(r *Response) bool {
	return slices.Contains([]int{301, 302, 303, 307, 308}, r.Status) && r.location != ""
}

func follow(from *url.URL, r *Response, visited []string) (*url.URL, error) {
	refuse := func(cause, remedy string) (*url.URL, error) {
		return nil, &Error{URL: r.URL, Cause: cause, Remedy: remedy}
	}
	to, err := from.Parse(r.location)
	switch {
	case err == nil && to.Scheme != "http" && to.Scheme != "https":
		return nil, notAllowed("%s redirects to a %.20s: address, and only http and https are fetched", r.URL, to.Scheme)
	case err != nil || to.Hostname() == "":
		return refuse("it redirects to something that is no URL", "mend the server's Location header")
	case from.Scheme == "https" && to.Scheme == "http":
		return refuse("it redirects from https to plain http", "redirect to https; behind a TLS proxy, have the server heed X-Forwarded-Proto")
	case slices.Contains(visited, to.String()):
		return refuse("a redirect loop", "look for two rules that undo each other, such as one for a trailing slash and one for https")
	case len(visited) > maxRedirects:
		return refuse(fmt.Sprintf("more than %d redirects", maxRedirects), "redirect straight to the last address")
	}
	return to, nil
}

// exchange makes one round trip.
func (c *Client) exchange(ctx context.Context, request Request, u *url.URL, echoes *strings.Replacer) (*Response, error) {
	r := &Response{URL: shown(u, echoes)}
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		if peer, ok := info.Conn.RemoteAddr().(*net.TCPAddr); ok {
			r.Peer = peer.AddrPort().Addr().Unmap()
		}
	}})
	out, err := http.NewRequestWithContext(ctx, request.Method, u.String(), bytes.NewReader(request.Body))
	if err != nil {
		return nil, notAllowed("%.200q is no address that can be requested", r.URL)
	}
	out.Header = http.Header{"Accept": {"application/json, */*;q=0.5"}, "User-Agent": {"agentcard"}}
	credentials, bound := c.credentials[origin(u)]
	if !request.Anonymous {
		if u.User != nil {
			out.Header.Set("Authorization", basicAuth(u.User))
		}
		setAll(out.Header, credentials)
		out.Host = cmp.Or(out.Header.Get("Host"), out.Host)
	}
	setAll(out.Header, request.Header)
	out.Header.Del("Accept-Encoding") // as copied from a browser, it would keep the transport from decompressing
	if since := request.Since; since.applyTo(r.URL) && since.ETag != "" {
		out.Header.Set("If-None-Match", since.ETag)
	} else if since.applyTo(r.URL) {
		out.Header.Set("If-Modified-Since", since.LastModified)
	}
	trusted := c.trusted != nil && c.trusted.name == strings.ToLower(u.Hostname()) && !c.trusted.public.Load()
	in, err := c.transports[route{trusted, bound && c.hasCert && !request.Anonymous}].RoundTrip(out)
	if err != nil {
		return nil, err
	}
	defer in.Body.Close()
	if trusted && Allowed(r.Peer) {
		c.trusted.public.Store(true)
	}
	r.Status, r.Header, r.location = in.StatusCode, in.Header, in.Header.Get("Location")
	for _, values := range r.Header {
		for i := range values {
			values[i] = echoes.Replace(values[i])
		}
	}
	r.Body, err = readBody(in)
	return r, err
}

func setAll(to, from http.Header) {
	for name, values := range from {
		to[http.CanonicalHeaderKey(name)] = values
	}
}

func readBody(in *http.Response) ([]byte, error) {
	if in.StatusCode/100 != 2 {
		body, _ := io.ReadAll(io.LimitReader(in.Body, maxErrorBody)) // the status is the answer, whatever becomes of the body
		return body, nil
	}
	limited := io.LimitReader(in.Body, card.MaxBytes+1)
	if strings.HasPrefix(in.Header.Get("Content-Type"), "text/event-stream") {
		return firstEvent(limited)
	}
	body, err := io.ReadAll(limited)
	if len(body) > card.MaxBytes {
		size := fmt.Sprintf("%d MiB", card.MaxBytes>>20)
		if in.Uncompressed {
			size += " once it is decompressed"
		}
		return nil, &card.Refusal{Code: card.InputTooLarge, Message: "the answer is larger than " + size + "; check that the address is right, and that the answer ends"}
	}
	return body, err
}

// firstEvent doesn't wait for the end of the stream, which may never come.
func firstEvent(stream io.Reader) ([]byte, error) {
	var data [][]byte
	lines := bufio.NewScanner(stream)
	for lines.Scan() && (len(lines.Bytes()) > 0 || data == nil) {
		if value, ok := bytes.CutPrefix(lines.Bytes(), []byte("data:")); ok {
			data = append(data, bytes.Clone(bytes.TrimPrefix(value, []byte(" "))))
		}
	}
	return bytes.Join(data, []byte("\n")), lines.Err()
}
