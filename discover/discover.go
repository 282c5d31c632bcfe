package discover

import (
	"bytes"
	"context"
	"crypto/tls"
	"net/http"
	"slices"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/spec"
)

// A Result is the outcome of looking for a card. It is never nil: beside an error, it holds the attempts.
type Result struct {
	// Attempt is the one that decided: it found the card, or its failure says most.
	Attempt
	// Attempts lists every request, in order.
	Attempts []Attempt
}

// An Attempt is one request for a card.
type Attempt struct {
	// URL is the one that was asked for. The one that answered, after redirects, is the Response's.
	URL string
	// Request can be sent again. Unlike URL, it may hold credentials.
	Request Request
	// Response is nil if nothing answered.
	Response *Response
	// Card is nil if Err or NotModified is set. Its Bytes are exactly those that were served.
	Card *card.Card
	// NotModified is set if the card is still the one that the validators stand for.
	NotModified bool
	// Validators are to be stored with the card, and passed to the next call.
	Validators Validators
	Err        error
}

// Status returns the HTTP status, or 0 if nothing answered.
func (a Attempt) Status() int {
	if a.Response == nil {
		return 0
	}
	return a.Response.Status
}

// Try makes one request for a card.
func (c *Client) Try(ctx context.Context, request Request) Attempt {
	a := Attempt{URL: Redact(request.URL), Request: request}
	a.Response, a.Err = c.Do(ctx, request)
	switch r := a.Response; {
	case a.Err != nil:
	case r.Status == http.StatusNotModified && request.Since.applyTo(r.URL):
		a.NotModified, a.Validators = true, request.Since
	case r.Status != http.StatusOK:
		a.Err = statusError(r)
	default:
		if a.Card, a.Err = card.Parse(r.Body); a.Err == nil {
			a.Validators = r.Validators()
		} else if isCompressed(r) {
			a.Err = &card.Refusal{Code: card.InputEncodingInvalid, Message: "the answer is compressed, and not as was asked or as its Content-Encoding says; compress it once, and only in a way that Accept-Encoding names"}
		}
	}
	return a
}

// isCompressed is for a body that is no card. The transport has already undone the gzip that it asked for.
func isCompressed(r *Response) bool {
	return slices.Contains([]string{"br", "zstd", "deflate"}, r.Header.Get("Content-Encoding")) || bytes.HasPrefix(r.Body, []byte("\x1f\x8b"))
}

// Fetch gets the card at exactly that URL. With validators from an earlier result, the request is conditional.
func (c *Client) Fetch(ctx context.Context, url string, since Validators) (*Result, error) {
	return c.search(ctx, url, since, (*search).exactly)
}

// Discover finds the card of the agent at an address. A bare host means https; on loopback, http is tried next.
//
// At the origin it asks for /.well-known/agent-card.json, and only after a 404 for /.well-known/agent.json.
// If the address has a path, it first asks for both under that path and then for the address itself,
// and there any answer that is no card moves on. A URL that ends in .json is fetched as it is.
func (c *Client) Discover(ctx context.Context, address string, since Validators) (*Result, error) {
	return c.search(ctx, address, since, (*search).discover)
}

type search struct {
	client   *Client
	since    Validators
	attempts []Attempt
}

func (c *Client) search(ctx context.Context, text string, since Validators, look func(*search, context.Context, address) Attempt) (*Result, error) {
	a, err := parseAddress(text)
	if err != nil {
		return &Result{Attempt: Attempt{URL: Redact(text), Err: err}}, err
	}
	s := &search{client: c, since: since}
	decisive := look(s, ctx, a)
	if a.retriesPlain(decisive.Err) {
		decisive = look(s, ctx, a.plain())
	}
	return &Result{decisive, s.attempts}, decisive.Err
}

func (a address) retriesPlain(err error) bool { return a.mayBePlain && isA[tls.RecordHeaderError](err) }

func (s *search) try(ctx context.Context, url string) Attempt {
	attempt := s.client.Try(ctx, Request{URL: url, Since: s.since})
	s.attempts = append(s.attempts, attempt)
	return attempt
}

func (s *search) exactly(ctx context.Context, a address) Attempt { return s.try(ctx, a.String()) }

func (s *search) discover(ctx context.Context, a address) Attempt {
	path, isFile := a.base()
	if isFile {
		return s.exactly(ctx, a)
	}
	var underPath []Attempt
	if path != "" {
		for _, file := range []string{spec.WellKnownPath, spec.LegacyWellKnownPath} {
			attempt := s.try(ctx, a.at(path+file))
			if attempt.Err == nil || attempt.Response == nil {
				return attempt
			}
			underPath = append(underPath, attempt)
		}
		// A card's URL need not end in .json, and the origin's card may be another agent's.
		if attempt := s.exactly(ctx, a); attempt.Err == nil {
			return attempt
		}
	}
	current := s.try(ctx, a.at(spec.WellKnownPath))
	atOrigin := current
	if current.Status() == http.StatusNotFound {
		atOrigin = s.try(ctx, a.at(spec.LegacyWellKnownPath))
	}
	if atOrigin.Err == nil {
		return atOrigin
	}
	// What is wrong nearest to the address says most.
	failures := slices.Concat(underPath, []Attempt{current, atOrigin})
	if i := slices.IndexFunc(failures, func(f Attempt) bool { return f.Status() != http.StatusNotFound }); i >= 0 {
		return failures[i]
	}
	missing, cause := failures[0], "HTTP 404 Not Found, as for agent.json"
	if path != "" {
		cause += ", under that path and at the origin"
	}
	missing.Err = &Error{
		URL: missing.URL, Status: http.StatusNotFound, Cause: cause,
		Remedy: "serve the card there, or if the agent lives under another path, give that path in the address",
	}
	return missing
}
