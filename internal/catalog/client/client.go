// Package client does a catalog's work through its server.
package client

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/server"
)

// A Client is a [catalog.Service]. Its token, and not the context, says who it acts for.
type Client struct {
	base, token string
	http        *http.Client
}

// New returns a client for the server at a URL. The token may be empty.
func New(address, token string) (*Client, error) {
	base, err := card.ParseBaseURL(address)
	if err != nil {
		return nil, fmt.Errorf("the server's URL must look like https://catalog.example.com, with no credentials or query")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout = time.Hour
	return &Client{strings.TrimRight(base.String(), "/") + server.APIPrefix, strings.TrimSpace(token), &http.Client{
		Transport: transport,
		// A redirect would turn a write into a GET, which seems to succeed.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Close closes the idle connections.
func (c *Client) Close() error {
	c.http.CloseIdleConnections()
	return nil
}

// Call runs the operation at a path below the API's prefix. It sends in as JSON, unless that is nil,
// and decodes the answer. An error that the server explains is a [*catalog.Error] or a [*card.Refusal].
func Call[Out any](ctx context.Context, c *Client, method, path string, query url.Values, in any) (*Out, error) {
	out := new(Out)
	body, isStream := in.(io.Reader)
	if in != nil && !isStream {
		data, err := json.Marshal(in, jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return out, err
		}
		body = bytes.NewReader(data)
	}
	return out, c.send(ctx, method, path, query, body, func(answer io.Reader) error { return json.UnmarshalRead(answer, out) })
}

func (c *Client) send(ctx context.Context, method, path string, query url.Values, body io.Reader, read func(io.Reader) error) error {
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(c.base+path+"?"+query.Encode(), "?"), body)
	if err != nil {
		return err
	}
	if request.Header.Set("Content-Type", "application/json"); c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return fmt.Errorf("can't reach the catalog's server: %w", err)
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode >= http.StatusMultipleChoices:
		return problem(response)
	case response.StatusCode == http.StatusNoContent:
		return nil
	case read == nil || !strings.HasPrefix(response.Header.Get("Content-Type"), "application/json"):
		return strange(response)
	}
	return read(response.Body)
}

func problem(response *http.Response) error {
	var p server.Problem
	switch err := json.UnmarshalRead(io.LimitReader(response.Body, card.MaxBytes), &p); {
	case err != nil || p.Status != response.StatusCode:
		return strange(response)
	case p.Refusal != nil:
		return p.Refusal
	case p.Status == http.StatusUnauthorized:
		p.Detail += "; give the token in AGENTCARD_TOKEN"
	}
	for _, detail := range p.Errors {
		p.Detail += "; " + detail.Error()
	}
	return &catalog.Error{Status: p.Status, Message: cmp.Or(p.Detail, p.Title)}
}

func strange(response *http.Response) error {
	what := response.Status
	if location := response.Header.Get("Location"); location != "" {
		what += " and pointed to " + discover.Redact(location)
	}
	return fmt.Errorf("%s answered %s, and not as a catalog's server does; check the URL", response.Request.URL.Host, what)
}
