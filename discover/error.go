package discover

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"

	"github.com/agentcard/agentcard/card"
)

// An Error is a failure of the network or the server.
type Error struct {
	URL string
	// Status is the HTTP status that was not wanted, or 0 if the fault is another.
	Status int
	// Cause says what happened, and Remedy what to do.
	Cause, Remedy string
	Err           error
}

func (e *Error) Error() string { return e.URL + ": " + e.Cause + "; " + e.Remedy }
func (e *Error) Unwrap() error { return e.Err }

func statusError(r *Response) *Error {
	e := &Error{URL: r.URL, Status: r.Status, Cause: fmt.Sprintf("HTTP %d", r.Status)}
	if text := http.StatusText(r.Status); text != "" {
		e.Cause += " " + text
	}
	switch {
	case r.Status == http.StatusUnauthorized, r.Status == http.StatusForbidden:
		e.Remedy = "let callers read it without credentials, or if it is private, pass them with --header"
	case r.Status == http.StatusNotFound, r.Status == http.StatusGone:
		e.Remedy = "check the address"
	case r.Status == http.StatusTooManyRequests:
		e.Remedy = "try again later"
	case r.Status >= 500:
		e.Remedy = "look at the logs of the server, and of any proxy before it"
	default:
		e.Remedy = "check the address, and what the server does with that path"
	}
	return e
}

// networkError names the cause of a request's failure.
func (c *Client) networkError(ctx context.Context, u *url.URL, echoes *strings.Replacer, err error) error {
	if refusal, ok := errors.AsType[*card.Refusal](err); ok {
		return refusal
	}
	e := &Error{URL: shown(u, echoes), Err: err}
	timeout, _ := errors.AsType[net.Error](err)
	certificate, _ := errors.AsType[*tls.CertificateVerificationError](err)
	operation, _ := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		e.Cause, e.Remedy = "the request was cancelled", "try again"
	case isA[*net.DNSError](err):
		e.Cause, e.Remedy = "the name "+u.Hostname()+" doesn't resolve", "check its spelling and its DNS record"
	case ctx.Err() != nil || timeout != nil && timeout.Timeout():
		e.Cause, e.Remedy = fmt.Sprintf("timed out, with no complete answer within %s", c.timeout), "look for a stalled server or a firewall, or allow more time with --timeout"
	case errors.Is(err, syscall.ECONNREFUSED):
		e.Cause, e.Remedy = "the connection was refused", "check the port, and that the server is running"
	case isA[x509.UnknownAuthorityError](err):
		e.Cause, e.Remedy = "the TLS certificate is from an unknown authority", "serve the whole chain of a public authority, or trust a private one with --ca-file"
	case certificate != nil:
		e.Cause, e.Remedy = "the TLS certificate is not valid: "+certificate.Err.Error(), "give the server a current certificate for that name"
	case isA[tls.RecordHeaderError](err):
		e.Cause, e.Remedy = "the server doesn't speak TLS on that port", "serve https there, or write http:// in the address"
	case operation != nil && operation.Op == "remote error":
		e.Cause, e.Remedy = "the server refused the handshake ("+operation.Err.Error()+")", "if it wants a client certificate, pass --cert and --cert-key"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		e.Cause, e.Remedy = "the server closed the connection before its answer was complete", "look at the logs of the server, and of any proxy before it"
	default:
		e.Cause, e.Remedy = fmt.Sprintf("%.300s", echoes.Replace(err.Error())), "check the address and the server"
	}
	return e
}

func isA[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
