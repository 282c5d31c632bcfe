package scan

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/testenv"
	"github.com/agentcard/agentcard/publish"
	"github.com/agentcard/agentcard/sign"
)

// Where a site is can't be staged on loopback, so these are judged without a connection.
func TestWhatDependsOnWhereTheSiteIs(t *testing.T) {
	const public, private = "93.184.215.14", "10.0.0.5"
	for _, c := range []struct {
		site, peer, endpoint, binding string
		want                          Status
	}{
		{"https://tides.dev", public, "https://TIDES.dev:443/a2a", "JSONRPC", Pass},
		{"https://tides.dev", public, "tides.dev:50051", "GRPC", Pass},
		{"https://tides.dev", public, "https://api.tides.dev", "JSONRPC", Warn},
		{"https://tides.dev", public, "http://api.tides.dev", "JSONRPC", Fail},
		{"https://tides.dev", public, "https://10.0.0.7", "JSONRPC", Fail},
		{"https://tides.dev", public, "https://[fd00::7]", "JSONRPC", Fail},
		{"https://tides.dev", public, "https://localhost:8080", "JSONRPC", Fail},
		{"https://tides.dev", public, "tides:50051", "GRPC", Fail},
		{"https://tides.dev", public, "https://tides.default.svc.cluster.local", "JSONRPC", Fail},
		{"https://tides.internal", private, "https://10.0.0.7", "JSONRPC", Warn},
		{"https://tides.internal", private, "https://tides.internal/a2a", "JSONRPC", Pass},
		{"https://tides.internal", private, "https://127.0.0.1", "JSONRPC", Fail},
		{"http://localhost:8080", "127.0.0.1", "http://127.0.0.1:8080/a2a", "JSONRPC", Pass},
		{"http://127.0.0.1:8080", "127.0.0.1", "http://localhost:8080/a2a", "JSONRPC", Pass},
		{"http://127.0.0.1:8080", "127.0.0.1", "http://127.0.0.2:8080/a2a", "JSONRPC", Warn},
		{"https://tides.dev", public, "https://tides.dev/.well-known/agent.json", "JSONRPC", Fail},
	} {
		u, _ := url.Parse(c.site)
		if got := (site{u, u, netip.MustParseAddr(c.peer)}).judge(card.Interface{URL: c.endpoint, Binding: c.binding}); got.Status != c.want {
			t.Errorf("%s on %s: got %+v, want %s", c.endpoint, c.site, got, c.want)
		}
	}
	for peer, status := range map[string]Status{public: Fail, private: Warn, "::1": Skip} {
		v := visit{found: discover.Attempt{Response: &discover.Response{URL: "http://tides.dev", Peer: netip.MustParseAddr(peer)}}}
		if got := v.https(); got.Status != status {
			t.Errorf("http at %s: got %+v", peer, got)
		}
	}
}

func newKey(t *testing.T) *sign.Key {
	key, err := sign.GenerateKey("ES256")
	if err != nil {
		t.Fatal(err)
	}
	return key
}

func TestWhatServeAnswersPassesAndIsNoDrift(t *testing.T) {
	t.Run("own cards", func(t *testing.T) { serveAndScan(t, testenv.Cards(t), publish.Options{}) })
	t.Run("signed", func(t *testing.T) { serveAndScan(t, testenv.Cards(t), publish.Options{Key: newKey(t)}) })
	t.Run("real cards", func(t *testing.T) { serveAndScan(t, testenv.Corpus(t), publish.Options{}) })
}

// serveAndScan doesn't probe, so it requests no URL that a card names.
func serveAndScan(t *testing.T, files []testenv.File, options publish.Options) {
	served := 0
	for _, file := range files {
		handler, err := publish.New(file.Data, options)
		if err != nil {
			continue // a few are broken
		}
		served++
		t.Run(file.Name(), func(t *testing.T) {
			scanner := newScanner(t)
			scanner.Expect = parse(t, string(file.Data))
			target := scanner.Scan(t.Context(), serve(t, handler))
			want(t, target, "reachable pass", "paths pass", "content-type pass", "public pass", "cors pass", "caching pass", "expect pass")
		})
	}
	if served < len(files)*9/10 {
		t.Errorf("only %d of %d were served", served, len(files))
	}
}

func TestDrift(t *testing.T) {
	changed := published(edited(`"capabilities": {}`, `"capabilities": {"streaming": true}`))
	for words, handler := range map[string]http.Handler{"streaming": changed, "A2A-Version": when(versionHeader, changed, published(tides))} {
		url, scanner := serve(t, atBoth(handler)), newScanner(t)
		scanner.Expect = parse(t, edited("ORIGIN", url))
		want(t, scanner.Scan(t.Context(), url), "expect fail "+words)
	}
	url, scanner := serve(t, atBoth(published(tides))), newScanner(t)
	signed, err := sign.Sign(parse(t, edited("ORIGIN", url)), newKey(t), sign.Options{})
	if err != nil {
		t.Fatal(err)
	}
	scanner.Expect = signed.Card
	want(t, scanner.Scan(t.Context(), url), "expect fail the source is signed")
}

func TestSignature(t *testing.T) {
	key, site := newKey(t), routes{}
	url, scanner := serveTLS(t, site)
	text := edited("ORIGIN", url, `"securityRequirements": [{}],`, "")
	signed, err := sign.Sign(parse(t, text), key, sign.Options{JKU: url + publish.JWKSPath})
	if err != nil {
		t.Fatal(err)
	}
	signedText, keys := string(signed.Card.Bytes()), plain(200, string(key.JWKS()))
	for _, c := range []struct {
		card   string
		jwks   http.Handler
		pinned *sign.KeySet
		want   string
	}{
		{text, nil, nil, "skip not signed"},
		{text, nil, key.Public(), "fail unsigned"},
		{signedText, keys, nil, "pass the site publishes"},
		{signedText, nil, key.Public(), "pass you gave"},
		{signedText, keys, newKey(t).Public(), "fail unknown-key"},
		{signedText, nil, nil, "warn HTTP 404"},
		{strings.Replace(signedText, "Brest", "Cork", 1), keys, nil, "fail invalid"},
	} {
		site[current], site[publish.JWKSPath], scanner.Keys = plain(200, c.card), c.jwks, c.pinned
		want(t, scanner.Scan(t.Context(), url), "signature "+c.want)
	}
	scanner.Keys = nil
	want(t, scanner.Scan(t.Context(), serve(t, atBoth(plain(200, signedText)))), "signature skip --jwks")
}
