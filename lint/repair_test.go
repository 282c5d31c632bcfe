package lint

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/testenv"
)

func repair(t *testing.T, c *card.Card, unsafe bool) *card.Card {
	t.Helper()
	repaired, _, err := Repair(c, RepairOptions{Unsafe: unsafe})
	if errors.Is(err, ErrSigned) {
		return c
	}
	if err != nil {
		t.Fatalf("%v in\n%s", err, c.Bytes())
	}
	return repaired
}

// checkRepair holds a repair to what is promised of every one.
func checkRepair(t *testing.T, c *card.Card) {
	t.Helper()
	original, wasValid := string(c.Bytes()), Check(c, Options{}).Valid
	for _, unsafe := range []bool{false, true} {
		once := repair(t, c, unsafe)
		fail := func(promise string) {
			t.Errorf("unsafe=%t: %s:\n%s\nbecame\n%s", unsafe, promise, original, once.Bytes())
		}
		if string(repair(t, once, unsafe).Bytes()) != string(once.Bytes()) {
			fail("fixing twice differs from fixing once")
		}
		if string(c.Doc().Bytes()) != original {
			fail("the input was changed")
		}
		if wasValid && !Check(once, Options{}).Valid && !slices.Contains(fired(c), "misspelt-field") {
			fail("a valid card became invalid")
		}
		for _, i := range once.Interfaces {
			if !strings.Contains(original, i.URL) && !strings.Contains(original, `\`) && i.Node().Get("url").Kind() == jsondoc.String {
				fail("an endpoint was invented")
			}
			if c.Layout < card.Layout10 && once.Layout < card.Layout10 && !i.IsLegacy() && !slices.ContainsFunc(c.Interfaces, func(i card.Interface) bool { return !i.IsLegacy() }) && len(c.Interfaces) > 0 {
				fail("1.0 was claimed")
			}
		}
		isOpen := func(c *card.Card) bool {
			return len(c.Security) == 0 || slices.ContainsFunc(c.Security, func(r card.Requirement) bool { return len(r) == 0 })
		}
		if !isOpen(c) && isOpen(once) || len(once.Schemes) < len(c.Schemes) || len(once.Skills) < len(c.Skills) {
			fail("auth or a skill was dropped")
		}
	}
}

func TestRepairKeepsItsPromises(t *testing.T) { eachCard(t, testenv.Mutants(t, 6, 1000), checkRepair) }

func TestMostRealCardsBecomeCallable(t *testing.T) {
	corpus, callable := testenv.Corpus(t), 0
	eachCard(t, corpus, func(t *testing.T, c *card.Card) {
		checkReport(t, c, Options{})
		checkRepair(t, c)
		ok := map[card.Client]bool{}
		for _, p := range repair(t, c, true).Clients() {
			ok[p.Client] = p.Verdict == card.OK
		}
		if ok[card.Go10] && ok[card.JS10] || ok[card.Go03] && ok[card.JS03] {
			callable++
		}
	})
	if callable*100 < len(corpus)*80 {
		t.Errorf("only %d of %d are callable", callable, len(corpus))
	}
}

func TestRepairChangesOnlyWhatIsWrong(t *testing.T) {
	crlf := strings.NewReplacer("\n", "\r\n")
	const before = "\uFEFF" + `{
	"name" : "Mar\u00e9es",
	"url": "https://tides.dev",

	"provider": null,
	"x-limit": 1.50e3,
	"capabilities": { "push_notifications":"False" },
	"defaultInputModes": [ "text", "text/plain" ]
}`
	const after = `{
	"name" : "Mar\u00e9es",
	"url": "https://tides.dev",
	"preferredTransport": "JSONRPC",
	"x-limit": 1.50e3,
	"capabilities": { "pushNotifications":false },
	"defaultInputModes": [ "text/plain" ]
}`
	if got := string(repair(t, mustParse(t, crlf.Replace(before)), false).Bytes()); got != crlf.Replace(after) {
		t.Errorf("got %q", got)
	}
}

func TestFixes(t *testing.T) {
	const none, noAuth = "", `"omit": ["securitySchemes", "security"], `
	for _, test := range []struct {
		layout, members, pointer string
		safe, unsafe             string // the value afterwards; none if that fix leaves the card alone
	}{
		{"0.3", `"omit": ["protocolVersion"]`, "/protocolVersion", none, `"0.3.0"`},
		{"0.3", `"protocolVersion": "1.0"`, "/protocolVersion", none, none},
		{"0.3", `"omit": ["protocolVersion"], "protocol_version": "1.0"`, "/protocolVersion", none, none},
		{"0.3", `"omit": ["url"], "endpoint": "https://tides.dev"`, "/url", none, none},
		{"0.3", `"omit": ["defaultInputModes"]`, "/defaultInputModes", none, `["text/plain"]`},
		{"0.3", `"capabilities": ["tides"]`, "/x-capabilities", none, `["tides"]`},
		{"0.3", `"version": 1.10`, "/version", `"1.10"`, `"1.10"`},
		{"0.3", `"preferredTransport": "REST"`, "/preferredTransport", `"HTTP+JSON"`, `"HTTP+JSON"`},
		{"0.3", `"preferredTransport": "stdio"`, "/preferredTransport", none, none},
		{"0.3", `"omit": ["preferredTransport"], "transport": "grpc"`, "/preferredTransport", none, `"GRPC"`},
		{"0.3", `"name": ["Tides"]`, "/name", none, `"Tides"`},
		{"0.3", `"security": [{"auth": "read write"}]`, "/security", none, `[{"auth":["read","write"]}]`},
		{"0.3", `"security": ["auth"]`, "/security", none, `[{"auth":[]}]`},
		{"0.3", `"securitySchemes": [{"type": "http", "scheme": "Bearer"}]`, "/securitySchemes", none, none},
		{"0.3", `"defaultInputModes": "a/b\u009b"`, "/defaultInputModes", "[\"a/b\u009b\"]", "[\"a/b\u009b\"]"},
		{"1.0", requirementExample(`{"schemes": ["auth"]}`), "/securityRequirements", none, none},
		{"0.3", noAuth + `"authentication": {"schemes": ["none", "bearer"]}`, "/security", none, `[{"bearer":[]},{}]`},
		{"0.3", `"security": [null]`, "/security", none, none},
		{"0.3", `"security": [{"auth": null}]`, "/security", `[{"auth":[]}]`, `[{"auth":[]}]`},
		{"0.3", noAuth + `"authentication": {"schemes": ["none"]}`, "/securitySchemes", none, none},
		{"0.3", noAuth + `"authentication": {"schemes": ["bearer", "apiKey"]}`, "/securitySchemes", none, none},
		{"0.3", noAuth + `"authentication": {"schemes": ["bearer", "basic"]}`, "/security", none, `[{"bearer":[]},{"basic":[]}]`},
		{"0.3", noAuth + `"authentication": {"schemes": ["bearer"], "credentials": "Ask us"}`, "/authentication/credentials", none, `"Ask us"`},
		{"1.0", authIgnored.Bad, "/securityRequirements", `[{"schemes":{"auth":{"list":[]}}}]`, `[{"schemes":{"auth":{"list":[]}}}]`},
		{"1.0", severalFlows.Bad, "/securityRequirements/1/schemes", `{"auth-authorizationCode":{"list":[]}}`, `{"auth-authorizationCode":{"list":[]}}`},
	} {
		c := cardWith(t, test.layout, test.members)
		for unsafe, want := range map[bool]string{false: test.safe, true: test.unsafe} {
			repaired, got := repair(t, c, unsafe), none
			if string(repaired.Bytes()) != string(c.Bytes()) {
				got = string(repaired.Doc().Root.At(test.pointer).Compact())
			}
			if got != want {
				t.Errorf("%s, unsafe=%t: %s is %q, want %q", test.members, unsafe, test.pointer, got, want)
			}
		}
	}
}

func TestASignedCardIsLeftAlone(t *testing.T) {
	c := cardWith(t, "1.0", invalidMode.Bad+", "+malformedSignature.Bad)
	if _, _, err := Repair(c, RepairOptions{}); !errors.Is(err, ErrSigned) {
		t.Errorf("got %v", err)
	}
}
