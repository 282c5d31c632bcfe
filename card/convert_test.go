package card_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
	"github.com/agentcard/agentcard/internal/testenv"
)

var writable = []card.Layout{card.Layout03, card.Layout10, card.LayoutDual}

func convert(t *testing.T, c *card.Card, to card.Layout, options card.ConvertOptions) *card.Conversion {
	t.Helper()
	conversion, err := card.Convert(c, to, options)
	if err != nil {
		t.Fatalf("to %s: %v", to, err)
	}
	return conversion
}

// meaning writes out the model and the unknown fields, with nothing that is only spelling.
func meaning(t *testing.T, c *card.Card) string {
	t.Helper()
	model := *c
	model.Layout, model.Interfaces = "", nil
	var rest []string
	for _, i := range c.Interfaces {
		rest = append(rest, fmt.Sprint(i.URL, cmp.Or(i.Binding, "JSONRPC"), i.Speaks(), i.Tenant))
	}
	for _, d := range spec.Check(c.Doc().Root, spec.All) {
		if d.Fault == spec.Unknown && !strings.Contains(d.Value.Key(), "_") && !strings.Contains(d.Value.Pointer(), "/security") && d.Value.Key() != "transport" && d.Value.Key() != "protocolBinding" {
			rest = append(rest, d.Value.Key()+string(d.Value.Compact()))
		}
	}
	text, err := json.Marshal(model)
	if err != nil {
		t.Fatal(err)
	}
	return string(text) + fmt.Sprint(slices.Compact(slices.Sorted(slices.Values(rest))))
}

func isValid(c *card.Card) bool {
	return !slices.ContainsFunc(spec.Check(c.Doc().Root, spec.All), func(d spec.Deviation) bool { return d.Breaks.Has(c.Spec()) })
}

// checkConversions wants every conversion that reports no loss to keep the meaning, there and back.
func checkConversions(t *testing.T, c *card.Card) {
	t.Helper()
	home := c.Layout
	if !slices.Contains(writable, home) {
		home = card.Layout03
	}
	for _, to := range writable {
		there, err := card.Convert(c, to, card.ConvertOptions{AllowLoss: true})
		if err != nil || len(there.Losses) > 0 {
			continue
		}
		back := convert(t, there.Card, home, card.ConvertOptions{AllowLoss: true})
		if there.Card.Layout != to && (to != card.Layout03 || there.Card.Layout > card.Layout03) {
			t.Errorf("asked for %s, got %s:\n%s", to, there.Card.Layout, there.Card.Bytes())
		}
		if isValid(c) && len(back.Losses) == 0 && (meaning(t, there.Card) != meaning(t, c) || meaning(t, back.Card) != meaning(t, c)) {
			t.Errorf("through %s, with no loss reported:\n%s\n%s\n%s\n%s", to, c.Bytes(), meaning(t, c), meaning(t, there.Card), meaning(t, back.Card))
		}
	}
}

func checkAllConversions(t *testing.T, files []testenv.File) {
	t.Helper()
	for _, file := range files {
		if c, err := card.Parse(file.Data); err == nil {
			if checkConversions(t, c); t.Failed() {
				t.Fatalf("in %s", file.Path)
			}
		}
	}
}

func TestThereAndBackKeepsTheMeaning(t *testing.T) {
	checkAllConversions(t, append(testenv.Cards(t), testenv.Mutants(t, 8, 1000)...))
}

func TestThereAndBackKeepsTheMeaningOfRealCards(t *testing.T) {
	checkAllConversions(t, testenv.Corpus(t))
}

func TestThereAndBackGivesTheSameJSON(t *testing.T) {
	c := mustParse(t, string(testenv.Files(t, testenv.Repo("examples", "invoices-0.3.json"))[0].Data))
	for _, through := range []card.Layout{card.Layout10, card.LayoutDual} {
		there := convert(t, c, through, card.ConvertOptions{})
		back := convert(t, there.Card, card.Layout03, card.ConvertOptions{})
		if !isValid(there.Card) || len(there.Losses)+len(back.Losses) > 0 || !jsondoc.Equal(back.Card.Doc().Root, c.Doc().Root) {
			t.Errorf("through %s: lost %v and %v, and got\n%s", through, there.Losses, back.Losses, back.Card.Bytes())
		}
	}
}

func TestSeveralFlowsBecomeAlternatives(t *testing.T) {
	c := mustParse(t, `{"url": "https://tides.dev", "skills": [{"security": [{"oauth": ["write"], "key": []}]}], "securitySchemes": {
		"oauth": {"type": "oauth2", "flows": {"implicit": {}, "password": {}}}, "oauth-password": {"type": "mutualTLS"}, "key": {"type": "mutualTLS"}}}`)
	got := convert(t, c, card.LayoutDual, card.ConvertOptions{}).Card
	if text := fmt.Sprint(got.Skills[0].Security); text != "[[{oauth [write]} {key []}] [{oauth-password-2 [write]} {key []}]]" {
		t.Errorf("got %s", text)
	}
	if scheme, _ := got.Scheme("oauth-password-2"); len(scheme.Flows) != 1 || scheme.Flows[0].Kind != "password" || len(got.Schemes[0].Flows) != 1 {
		t.Errorf("got\n%s", got.Bytes())
	}
}

func TestOnlyFlowsThatGrantTheScopesBecomeAlternatives(t *testing.T) {
	c := mustParse(t, `{"url": "https://tides.dev", "skills": [], "security": [{"o": ["write"]}],
		"securitySchemes": {"o": {"type": "oauth2", "flows": {"implicit": {"scopes": {"read": ""}}, "password": {"scopes": {"write": ""}}}}}}`)
	if got := fmt.Sprint(convert(t, c, card.Layout10, card.ConvertOptions{}).Card.Security); got != "[[{o-password [write]}]]" {
		t.Errorf("got %s", got)
	}
}

func TestGraveLossesStopAConversion(t *testing.T) {
	const current = `"supportedInterfaces": [{"url": "https://tides.dev", "protocolBinding": "JSONRPC", "protocolVersion": "0.3"`
	for _, test := range []struct {
		members string
		to      card.Layout
		kind    card.LossKind
	}{
		{current + `, "tenant": "t"}]`, card.Layout03, card.LostEndpoint},
		{current + `}, {"url": "https://tides.dev/v1", "protocolVersion": "1.0"}]`, card.Layout03, card.LostEndpoint},
		{current + `}], "securitySchemes": {"o": {"oauth2SecurityScheme": {"flows": {"deviceCode": {}}}}}`, card.Layout03, card.LostAuth},
		{current + `}], "security": [{"a": []}], "securityRequirements": [{}]`, card.Layout10, card.LostAuth},
		{current + `}], "signatures": [{}]`, card.LayoutDual, card.LostSignature},
		{`"url": "https://tides.dev", "authentication": {"schemes": ["OAuth2"]}`, card.Layout10, card.LostAuth},
		{`"url": "https://tides.dev", "securitySchemes": {"x": {"type": "x402"}}`, card.Layout10, card.LostAuth},
	} {
		c := mustParse(t, `{"skills": [], `+test.members+"}")
		_, err := card.Convert(c, test.to, card.ConvertOptions{})
		if stopped, ok := errors.AsType[*card.LossError](err); !ok || stopped.Losses[0].Kind != test.kind {
			t.Errorf("%s: got %v, want a loss of %s", test.members, err, test.kind)
		}
		convert(t, c, test.to, card.ConvertOptions{AllowLoss: true})
	}
}

func TestAnEndpointKeepsItsVersion(t *testing.T) {
	up := convert(t, fixture(t, "v03"), card.Layout10, card.ConvertOptions{})
	down := convert(t, fixture(t, "v1"), card.Layout03, card.ConvertOptions{})
	if up.Card.Interfaces[0].ProtocolVersion != "0.3" || down.Card.Interfaces[0].ProtocolVersion != "1.0" || len(up.Notes) != 1 || len(down.Notes) != 1 {
		t.Errorf("got %+v with %q, and %+v with %q", up.Card.Interfaces, up.Notes, down.Card.Interfaces, down.Notes)
	}
	both := convert(t, fixture(t, "v1-auth"), card.LayoutDual, card.ConvertOptions{Add: []card.Interface{{URL: "https://tides.dev/old", ProtocolVersion: "0.3"}}})
	if slices.ContainsFunc(both.Card.Clients(), func(p card.Prediction) bool { return p.Verdict != card.OK }) || both.Card.Doc().Root.Get("url").Str() != "https://tides.dev/old" {
		t.Errorf("got %+v for\n%s", both.Card.Clients(), both.Card.Bytes())
	}
}

func TestAnInterfaceWithoutAVersionDoesNotInheritTheNewOne(t *testing.T) {
	c := mustParse(t, `{"url": "https://tides.dev/old", "supportedInterfaces": [{"url": "https://tides.dev/new", "protocolBinding": "JSONRPC"}]}`)
	if got := convert(t, c, card.LayoutDual, card.ConvertOptions{}).Card.Interfaces; got[0].Speaks() != "1.0" || got[1].Speaks() != "0.3" {
		t.Errorf("got %+v", got)
	}
}

func TestRebaseMovesEveryEndpointAndNothingElse(t *testing.T) {
	const text = `{"skills": [], "url": "%s", "additionalInterfaces": [{"url": "%s"}], "supportedInterfaces": [{"url": "%s"}, {"url": "%s"}], "iconUrl": "http://localhost:8080/i"}`
	c := mustParse(t, fmt.Sprintf(text, "http://localhost:8080", "/a%2Fb?x=1", "localhost:50051", "ws://localhost/ws"))
	moved, err := card.Rebase(c, "https://tides.dev/eu/")
	if want := fmt.Sprintf(text, "https://tides.dev/eu", "https://tides.dev/eu/a%2Fb?x=1", "tides.dev:50051", "wss://tides.dev/eu/ws"); err != nil || string(moved.Bytes()) != want {
		t.Errorf("got %v, %v", moved, err)
	}
}
