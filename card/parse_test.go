package card_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/testenv"
)

func mustParse(t testing.TB, text string) *card.Card {
	t.Helper()
	c, err := card.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return c
}

func fixture(t testing.TB, name string) *card.Card {
	t.Helper()
	return mustParse(t, string(testenv.Files(t, testenv.Repo("testdata", "cards", name+".json"))[0].Data))
}

func TestLayouts(t *testing.T) {
	for name, want := range map[string]card.Layout{"v02": card.Layout02, "v03-auth": card.Layout03, "v1-auth": card.Layout10, "hybrid-both": card.LayoutDual} {
		if got := fixture(t, name).Layout; got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestTheModelReadsBothSpellingsOnce(t *testing.T) {
	c := fixture(t, "hybrid-both")
	if len(c.Interfaces) != 2 || c.Interfaces[0].IsLegacy() || c.Interfaces[1].Speaks() != "0.3" {
		t.Errorf("interfaces: %+v", c.Interfaces)
	}
	if c.Capabilities.Streaming != card.On || c.Capabilities.PushNotifications != card.Unset {
		t.Errorf("capabilities: %+v", c.Capabilities)
	}
	want := []string{"an API key in the X-Key header", "an OAuth 2.0 token from https://auth.example.com/token (clientCredentials) with the scope read"}
	if got := c.Explain(c.SkillSecurity(c.Skills[0])); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestOtherFormatsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		`{"openapi": "3.1.0", "skills": []}`:                                  "OpenAPI",
		`{"swagger": "2.0"}`:                                                  "OpenAPI",
		`{"serverInfo": {}, "url": "u", "version": "1"}`:                      "MCP",
		`{"name_for_model": "tides"}`:                                         "plugin",
		`{"type": "https://eips.ethereum.org/EIPS/eip-8004#v1", "skills": 1}`: "ERC-8004",
		`{"agent": {"name": "a", "skills": []}}`:                              "/agent",
		`[{"name": "a", "skills": []}]`:                                       "/0",
		`{}`:                                                                  "without skills",
		`null`:                                                                "null",
	} {
		_, err := card.Parse([]byte(text))
		if refusal, ok := errors.AsType[*card.Refusal](err); !ok || refusal.Code != card.FormatMismatch || !strings.Contains(refusal.Message, want) {
			t.Errorf("%s: got %v, want a mismatch that names %q", text, err, want)
		}
	}
	for _, text := range []string{`{"skills": 1}`, `{"skills": [], "tools": []}`, `{"skills": [], "openapi": "https://tides.dev/openapi.json"}`} {
		mustParse(t, text)
	}
}

func TestMayBeCard(t *testing.T) {
	for text, want := range map[string]bool{
		"":                                 true,
		`{"name": "Tides", "descr`:         true,
		`{name: Tides, 'skills': []}`:      true,
		"{\x00\"\x00u\x00r\x00l\x00\"\x00": true,
		"{ // editor\n\"compilerOptions\": {\"strict\": true}}":      false,
		`{"name": "dev", "image": "go", "features": {}, "mounts": [`: false,
	} {
		if got := card.MayBeCard([]byte(text)); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}

func TestRealCardsAreRefusedOnlyForBrokenJSON(t *testing.T) {
	for _, file := range testenv.Corpus(t) {
		if _, err := card.Parse(file.Data); (err == nil) != json.Valid(file.Data) {
			t.Errorf("%s: %v", file.Name(), err)
		}
	}
}

func TestPublishURLs(t *testing.T) {
	for endpoint, want := range map[string][]string{
		"https://Tides.dev:443///":                      {"https://tides.dev/.well-known/agent-card.json"},
		"https://ops:pw@tides.dev:8443/a/b/?q=1":        {"https://tides.dev:8443/.well-known/agent-card.json", "https://tides.dev:8443/a/b/.well-known/agent-card.json"},
		"https://tides.dev/.well-known/agent-card.json": {"https://tides.dev/.well-known/agent-card.json"},
		"tides.dev:443":                                 nil,
	} {
		if got := card.PublishURLs(endpoint); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q", endpoint, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, file := range testenv.Mutants(f, 7, 30) {
		f.Add(file.Data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := card.Parse(data)
		if refusal, ok := errors.AsType[*card.Refusal](err); err != nil && (!ok || refusal.Line < 1) {
			t.Fatalf("refused with %#v", err)
		}
		if err == nil {
			c.Clients()
			checkConversions(t, c)
		}
	})
}
