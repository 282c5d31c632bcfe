package client

import (
	"context"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/catalog"
)

// Query returns a filter and some pairs of name and value as a URL's query. It leaves out empty values.
func Query(filter catalog.Filter, pairs ...string) url.Values {
	query := url.Values{}
	maps.Copy(query, filter)
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	return query
}

// pathOf escapes an id's slashes too, so that nothing in it can step out of the operation's path.
func pathOf(prefix, id string) string {
	if id == "" || id == "." || id == ".." {
		id = "'" + id + "'"
	}
	return prefix + url.PathEscape(id)
}

// requestBytes is how much of cards one request carries. In base64, and with one card more, the server still takes it.
const requestBytes = card.MaxBytes

// Import is [catalog.Catalog.Import], in as many requests as the server's limits need.
func (c *Client) Import(ctx context.Context, request catalog.ImportRequest) ([]catalog.ImportResult, error) {
	results, items := []catalog.ImportResult{}, request.Items
	for len(items) > 0 {
		request.Items = nil
		for size := 0; len(items) > 0 && size < requestBytes && len(request.Items) < catalog.MaxLimit; items = items[1:] {
			item := items[0]
			if item.Parsed != nil {
				item.Card = item.Parsed.Bytes()
			}
			request.Items, size = append(request.Items, item), size+len(item.Card)
		}
		answer, err := Call[catalog.ResultList](ctx, c, http.MethodPost, "/imports", nil, request)
		if err != nil {
			return results, err
		}
		results = append(results, answer.Results...)
	}
	return results, nil
}

// Refresh is [catalog.Catalog.Refresh].
func (c *Client) Refresh(ctx context.Context, ids []string) ([]catalog.ImportResult, error) {
	answer, err := Call[catalog.ResultList](ctx, c, http.MethodPost, "/refreshes", nil, catalog.RefreshRequest{IDs: ids})
	return answer.Results, err
}

// List is [catalog.Catalog.List].
func (c *Client) List(ctx context.Context, q catalog.ListQuery) (*catalog.Page, error) {
	return Call[catalog.Page](ctx, c, http.MethodGet, "/agents", Query(q.Filter, "removed", strconv.FormatBool(q.Removed),
		"after", q.After, "before", q.Before, "limit", strconv.Itoa(q.Limit), "facets", strconv.Itoa(q.FacetValues)), nil)
}

// Detail is [catalog.Catalog.Detail].
func (c *Client) Detail(ctx context.Context, id string, revision int) (*catalog.Detail, error) {
	detail, err := Call[catalog.Detail](ctx, c, http.MethodGet, pathOf("/agents/", id), Query(nil, "revision", strconv.Itoa(revision)), nil)
	if err != nil {
		return nil, err
	}
	data, err := c.Export(ctx, id, detail.Revision)
	if err == nil {
		detail.Card, err = card.Parse(data)
	}
	return detail, err
}

// Export is [catalog.Catalog.Export].
func (c *Client) Export(ctx context.Context, id string, revision int) (data []byte, err error) {
	err = c.send(ctx, http.MethodGet, pathOf("/cards/", id), Query(nil, "revision", strconv.Itoa(revision)), nil, func(answer io.Reader) error {
		data, err = io.ReadAll(answer)
		return err
	})
	return data, err
}

// History is [catalog.Catalog.History].
func (c *Client) History(ctx context.Context, id string) ([]catalog.Revision, error) {
	answer, err := Call[catalog.RevisionList](ctx, c, http.MethodGet, pathOf("/history/", id), nil, nil)
	return answer.Revisions, err
}

// Compare is [catalog.Catalog.Compare].
func (c *Client) Compare(ctx context.Context, id string, from, to int) (*catalog.Comparison, error) {
	return Call[catalog.Comparison](ctx, c, http.MethodGet, pathOf("/diff/", id), Query(nil, "from", strconv.Itoa(from), "to", strconv.Itoa(to)), nil)
}

// Changes is [catalog.Catalog.Changes].
func (c *Client) Changes(ctx context.Context, q catalog.FeedQuery) (*catalog.Feed, error) {
	return Call[catalog.Feed](ctx, c, http.MethodGet, "/changes", Query(nil, "agent", q.Agent, "namespace", q.Namespace,
		"breaking", strconv.FormatBool(q.Breaking), "after", q.After, "limit", strconv.Itoa(q.Limit)), nil)
}

// Remove is [catalog.Catalog.Remove].
func (c *Client) Remove(ctx context.Context, id string) error {
	return c.send(ctx, http.MethodDelete, pathOf("/agents/", id), nil, nil, nil)
}

// Undelete is [catalog.Catalog.Undelete].
func (c *Client) Undelete(ctx context.Context, id string) error {
	return c.send(ctx, http.MethodPost, pathOf("/undelete/", id), nil, nil, nil)
}

// Purge is [catalog.Catalog.Purge].
func (c *Client) Purge(ctx context.Context, id string) error {
	return c.send(ctx, http.MethodPost, pathOf("/purge/", id), nil, nil, nil)
}

// CreateToken is [catalog.Catalog.CreateToken].
func (c *Client) CreateToken(ctx context.Context, request catalog.TokenRequest) (*catalog.NewToken, error) {
	return Call[catalog.NewToken](ctx, c, http.MethodPost, "/tokens", nil, request)
}

// Tokens is [catalog.Catalog.Tokens].
func (c *Client) Tokens(ctx context.Context) ([]catalog.Token, error) {
	answer, err := Call[catalog.TokenList](ctx, c, http.MethodGet, "/tokens", nil, nil)
	return answer.Tokens, err
}

// RevokeToken is [catalog.Catalog.RevokeToken].
func (c *Client) RevokeToken(ctx context.Context, id string) error {
	return c.send(ctx, http.MethodDelete, pathOf("/tokens/", id), nil, nil, nil)
}

// Backup is [catalog.Catalog.Backup].
func (c *Client) Backup(ctx context.Context, to io.Writer) error {
	return c.send(ctx, http.MethodGet, "/backup", nil, nil, func(answer io.Reader) error {
		_, err := io.Copy(to, answer)
		return err
	})
}

// Restore is [catalog.Catalog.Restore].
func (c *Client) Restore(ctx context.Context, from io.Reader) (*catalog.Totals, error) {
	return Call[catalog.Totals](ctx, c, http.MethodPost, "/restore", nil, from)
}
