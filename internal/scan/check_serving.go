package scan

import (
	"context"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/discover"
)

func (v *visit) contentType() Check {
	value := v.found.Response.Header.Get("Content-Type")
	if name, _, _ := mime.ParseMediaType(value); name == "application/json" || strings.HasPrefix(name, "application/") && strings.HasSuffix(name, "+json") {
		return passed(name)
	}
	return warned(fmt.Sprintf("the Content-Type is %.80q, which strict clients and registries refuse", value), "send Content-Type: application/json")
}

func (v *visit) https() Check {
	const inClear, remedy = "anyone on the path can change the card", "serve it over https"
	switch peer := v.found.Response.Peer; {
	case v.cardURL().Scheme == "https" && strings.HasPrefix(v.found.URL, "http:") && !peer.IsLoopback():
		return warned("the address is plain http and redirects to https, so "+inClear, "give callers the https address")
	case v.cardURL().Scheme == "https":
		return passed("the certificate is valid")
	case peer.IsLoopback():
		return skipped("plain http, which is safe on loopback")
	case !discover.Allowed(peer):
		return warned("plain http on a private network, so "+inClear, remedy)
	}
	return failed("plain http on a public site, so "+inClear, remedy)
}

func (v *visit) public(ctx context.Context) Check {
	const remedy = "exempt /.well-known/ from auth, and keep what is private in the extended card"
	// The attempt's URL differs from its request's by the credentials in it.
	if !v.client.HasCredentials(v.found.Request.URL) && v.found.URL == v.found.Request.URL {
		if v.card == nil {
			return failed(fmt.Sprintf("the card needs auth (HTTP %d), and callers learn how to authenticate from the card", v.found.Status()), remedy)
		}
		return passed("no auth is needed")
	}
	if v.card == nil {
		return failed(fmt.Sprintf("the card needs auth, and the credentials were refused (HTTP %d)", v.found.Status()), "check them; they don't follow a redirect to another origin")
	}
	if anonymous := v.client.Try(ctx, discover.Request{URL: v.found.URL, Anonymous: true}); anonymous.Err != nil {
		return warned("without credentials there is no card: "+causeOf(anonymous.Err), "unless it is meant to be private, "+remedy)
	}
	return passed("no auth is needed")
}

func (v *visit) cors(ctx context.Context) Check {
	r := v.versioned.Response
	if r == nil || r.Status != http.StatusOK {
		r = v.found.Response
	}
	if allowed := r.Header.Values("Access-Control-Allow-Origin"); len(allowed) == 0 {
		return warned("no Access-Control-Allow-Origin header, so CORS keeps clients in a browser from reading the card", "send Access-Control-Allow-Origin: *")
	} else if !allowsPage(r) {
		return warned(fmt.Sprintf("Access-Control-Allow-Origin is %.120q, so CORS keeps other pages from reading the card", strings.Join(allowed, ", ")), "send Access-Control-Allow-Origin: *, once")
	}
	if v.canUse(card.JS10) && !v.preflightPasses(ctx) {
		return warned("the CORS preflight doesn't allow A2A-Version, which the JavaScript 1.x SDK sends, so it can't read the card in a browser",
			"answer OPTIONS with 204, Access-Control-Allow-Origin: * and Access-Control-Allow-Headers: A2A-Version")
	}
	return passed("any web page may read the card")
}

func (v *visit) preflightPasses(ctx context.Context) bool {
	url := v.found.Request.URL
	if v.found.Response.URL != v.found.URL {
		url = v.found.Response.URL // a preflight follows no redirect
	}
	r, err := v.client.Do(ctx, discover.Request{Method: http.MethodOptions, URL: url, Anonymous: true, Header: http.Header{
		"Origin": {pageOrigin}, "Access-Control-Request-Method": {http.MethodGet}, "Access-Control-Request-Headers": {strings.ToLower(versionHeader)},
	}})
	return err == nil && r.Status/100 == 2 && allowsPage(r) && lists(r.Header, "Access-Control-Allow-Headers", "*", versionHeader)
}

func allowsPage(r *discover.Response) bool {
	allowed := strings.Join(r.Header.Values("Access-Control-Allow-Origin"), ", ")
	return allowed == "*" || allowed == pageOrigin
}

// lists reports whether a header's comma-separated list has one of the names, with or without "=value".
func lists(header http.Header, key string, names ...string) bool {
	for item := range strings.SplitSeq(strings.Join(header.Values(key), ","), ",") {
		item, _, _ = strings.Cut(strings.TrimSpace(item), "=")
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(item, name) }) {
			return true
		}
	}
	return false
}

func (v *visit) caching(ctx context.Context) Check {
	header, validators := v.found.Response.Header, v.found.Response.Validators()
	var faults, remedies []string
	fault := func(what, remedy string) { faults, remedies = append(faults, what), append(remedies, remedy) }
	if lists(header, "Cache-Control", "no-store") {
		fault("Cache-Control forbids storing the card", "send Cache-Control: max-age=300")
	} else if !lists(header, "Cache-Control", "max-age", "no-cache") {
		fault("no Cache-Control with a max-age, so clients guess how long the card holds", "send Cache-Control: max-age=300")
	}
	if validators.ETag == "" && validators.LastModified == "" {
		fault("no ETag, so every check for a change downloads the card", "send an ETag, such as a hash of the card")
	} else if conditional := v.again(ctx, discover.Request{Since: validators}); !conditional.NotModified {
		fault("a conditional request gets "+outcome(conditional)+", not 304", "answer 304 when If-None-Match or If-Modified-Since matches")
	}
	if v.variant() != nil && v.variant().Layout != v.card.Layout && !lists(header, "Vary", "*", versionHeader) {
		fault("the card depends on A2A-Version, but Vary doesn't say so, and a cache will hand out the wrong one", "send Vary: A2A-Version")
	}
	if faults != nil {
		return warned(strings.Join(faults, "; "), strings.Join(remedies, "; "))
	}
	return passed("it may be cached, and a conditional request gets 304")
}

// outcome says in a few words what came of an attempt.
func outcome(a discover.Attempt) string {
	if a.Err != nil {
		return causeOf(a.Err)
	}
	return fmt.Sprintf("HTTP %d", a.Status())
}
