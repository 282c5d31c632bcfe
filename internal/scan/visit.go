package scan

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

const (
	versionHeader = "A2A-Version"
	// pageOrigin is the web page from which the scan pretends to call.
	pageOrigin = "https://scan.invalid"
)

// A visit holds what one site answered.
type visit struct {
	*Scanner
	client   *discover.Client
	address  *url.URL
	attempts []discover.Attempt
	// found is the attempt that decided discovery. current and legacy asked for the two well-known files beside it.
	found, current, legacy discover.Attempt
	// prefix is the path under which those files were asked for.
	prefix string
	// card is set for any JSON, even if found.Card is not, so that the checks can say what it lacks.
	card *card.Card
	// versioned is the answer to a 1.0 client in a browser.
	versioned discover.Attempt
	// host is set where it matters what else the origin has.
	host *host
}

// A host is what an origin offers to a caller who knows no path. Many agents can share one.
type host struct {
	status  int
	hasCard bool
	// listed counts the cards in its listing, and example is the URL of one.
	listed  int
	example string
	listErr error
}

func (s *Scanner) visit(ctx context.Context, address string) *visit {
	v := &visit{Scanner: s, client: s.Client.Trusting(address, s.Header)}
	result, err := v.client.Discover(ctx, address, discover.Validators{})
	v.found, v.attempts, v.card = result.Attempt, result.Attempts, result.Card
	if len(v.attempts) == 0 || errors.Is(err, context.DeadlineExceeded) { // a stalled server would only stall again
		return v
	}
	if refusal := refusalIn(err); refusal != nil && refusal.Code == card.FormatMismatch {
		doc, _ := jsondoc.Parse(v.found.Response.Body)
		v.card = card.FromDoc(doc)
	}
	v.address, _ = discover.ParseAddress(address)
	asked, _ := discover.ParseAddress(v.found.Request.URL)
	for _, file := range []string{spec.WellKnownPath, spec.LegacyWellKnownPath} {
		if prefix, ok := strings.CutSuffix(asked.EscapedPath(), file); ok {
			v.prefix = prefix
		}
	}
	v.current, v.legacy = v.ask(ctx, at(asked, v.prefix+spec.WellKnownPath)), v.ask(ctx, at(asked, v.prefix+spec.LegacyWellKnownPath))
	if v.card != nil {
		v.versioned = v.again(ctx, discover.Request{Header: http.Header{versionHeader: {spec.CurrentProtocol}, "Origin": {pageOrigin}}})
	}
	if v.card != nil && v.prefix != "" || v.found.Status() == http.StatusNotFound {
		v.host = v.lookAtHost(ctx, asked)
	}
	return v
}

// at returns the URL of another escaped path on u's origin.
func at(u *url.URL, path string) string {
	other := *u
	other.RawPath = path
	other.Path, _ = url.PathUnescape(path) // it is made of parts that were escaped
	return other.String()
}

// ask requests a card, unless discovery already has.
func (v *visit) ask(ctx context.Context, url string) discover.Attempt {
	if i := slices.IndexFunc(v.attempts, func(a discover.Attempt) bool { return a.Request.URL == url }); i >= 0 {
		return v.attempts[i]
	}
	attempt := v.client.Try(ctx, discover.Request{URL: url})
	v.attempts = append(v.attempts, attempt)
	return attempt
}

// again requests the card that was found in another way.
func (v *visit) again(ctx context.Context, request discover.Request) discover.Attempt {
	request.URL = v.found.Request.URL
	return v.client.Try(ctx, request)
}

// variant returns the card that 1.0 clients get by sending A2A-Version, if it is another text.
func (v *visit) variant() *card.Card {
	if v.versioned.Card == nil || bytes.Equal(v.versioned.Response.Body, v.found.Response.Body) {
		return nil
	}
	return v.versioned.Card
}

// cardURL returns the URL that answered, after redirects.
func (v *visit) cardURL() *url.URL {
	u, _ := discover.ParseAddress(v.found.Response.URL) // it was just requested
	return u
}

func (v *visit) lookAtHost(ctx context.Context, u *url.URL) *host {
	root := at(u, "")
	look, _ := v.hosts.LoadOrStore(root, sync.OnceValue(func() *host {
		atRoot := v.current
		if v.prefix != "" {
			atRoot = v.client.Try(ctx, discover.Request{URL: at(u, spec.WellKnownPath)})
		}
		h := &host{status: atRoot.Status(), hasCard: atRoot.Card != nil}
		var listed []discover.Listed
		if listed, h.listErr = v.client.List(ctx, root); len(listed) > 0 {
			h.listed, h.example = len(listed), discover.Redact(listed[0].URL)
		}
		return h
	}))
	return look.(func() *host)()
}

func refusalIn(err error) *card.Refusal {
	refusal, _ := errors.AsType[*card.Refusal](err)
	return refusal
}

// explain splits an error of package discover into what happened and what to do.
func explain(err error) (cause, remedy string) {
	if failure, ok := errors.AsType[*discover.Error](err); ok {
		return failure.Cause, failure.Remedy
	}
	text := err.Error()
	if i := strings.LastIndex(text, "; "); i >= 0 {
		return text[:i], text[i+2:]
	}
	return text, "check the address, and what the server sends"
}

func causeOf(err error) string {
	cause, _ := explain(err)
	return cause
}

func wantsAuth(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}
