package publish_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/publish"
	"github.com/agentcard/agentcard/sign"
)

func hasNote(h *publish.Handler, part string) bool {
	return slices.ContainsFunc(h.Notes(), func(note string) bool { return strings.Contains(note, part) })
}

func TestEachLayoutIsSignedWithTheServedKey(t *testing.T) {
	options := publish.Options{Key: must(sign.GenerateKey("ES256")), PublicURL: "https://example.com/invoices"}
	h := must(publish.New(example("invoices-dual"), options))
	group := must(publish.Group(map[string]*publish.Handler{"a": h}, options))
	for _, server := range []*publish.Handler{h, group} {
		if jwks := ask(server, "GET "+publish.JWKSPath).Body.Bytes(); !bytes.Equal(jwks, options.Key.JWKS()) {
			t.Errorf("the JWKS is %s", jwks)
		}
	}
	for version, layout := range map[string]card.Layout{"": card.LayoutDual, "1.0": card.Layout10} {
		c := must(card.Parse(get(h, "A2A-Version: "+version)))
		status, jku := sign.Verify(c, options.Key.Public()).Status, sign.KeySetURLs(c, options.PublicURL)
		if c.Layout != layout || status != sign.Valid || !slices.Equal(jku, []string{options.PublicURL + publish.JWKSPath}) {
			t.Errorf("for %q: the layout %s is %s, with the jku %q", version, c.Layout, status, jku)
		}
	}
	if !hasNote(h, "in the dual layout, python-1.0 will reject") || !hasNote(h, "in the 1.0 layout, js-1.0 will reject") {
		t.Errorf("the notes don't tell the layouts apart: %q", h.Notes())
	}
	if replica := must(publish.New(example("invoices-dual"), options)); !bytes.Equal(get(replica), get(h)) {
		t.Error("a second server signs differently, so their ETags differ")
	}
}

func TestForJavaScriptEveryoneGetsTheDualLayout(t *testing.T) {
	options := publish.Options{Key: must(sign.GenerateKey("EdDSA")), For: []card.Client{card.JS10}}
	dual := example("invoices-dual")
	pure := must(card.Convert(must(card.Parse(dual)), card.Layout10, card.ConvertOptions{})).Card.Bytes()
	for _, source := range [][]byte{dual, bytes.ReplaceAll(pure, []byte(`"0.3"`), []byte(`"1.0"`))} {
		h := must(publish.New(source, options))
		if body := get(h, "A2A-Version: 1.0"); must(card.Parse(body)).Layout != card.LayoutDual || !bytes.Equal(body, get(h)) {
			t.Errorf("1.0 clients get %s", body)
		}
		if hasNote(h, "js-1.0 will reject") || !hasNote(h, "js-1.0 leaves open") {
			t.Errorf("the notes are %q", h.Notes())
		}
	}
	if _, err := publish.New(dual, publish.Options{For: options.For}); err == nil {
		t.Error("For was taken without a key")
	}
}

func TestAKeyLeavesASignedCardAlone(t *testing.T) {
	h := must(publish.New(signedByOthers(), publish.Options{Key: must(sign.GenerateKey("EdDSA"))}))
	if !bytes.Equal(get(h), signedByOthers()) || !hasNote(h, "already signed") {
		t.Errorf("served %s with the notes %q", get(h), h.Notes())
	}
}
