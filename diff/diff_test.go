package diff_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/diff"
	"github.com/agentcard/agentcard/internal/jsondoc"
)

const base = `{
	"name": "Tides", "description": "Tide tables.", "version": "1", "protocolVersion": "0.3.0",
	"url": "https://example.com/a2a", "preferredTransport": "JSONRPC", "capabilities": {},
	"securitySchemes": {
		"key": {"type": "apiKey", "in": "header", "name": "X-Key"},
		"oauth": {"type": "oauth2", "flows": {"clientCredentials": {"tokenUrl": "https://example.com/token", "scopes": {"read": "Read"}}}}},
	"security": [{"key": []}],
	"defaultInputModes": ["text/plain", "image/png"], "defaultOutputModes": ["text/plain"],
	"skills": [{"id": "a", "name": "A", "description": "A.", "tags": ["x", "y"]}]
}`

// patched returns the base card with the members of an object, whose keys are pointers. A null deletes.
func patched(patch string) *card.Card {
	return edited(mustParse(base), func(root *jsondoc.Value) {
		for _, member := range parseJSON("{" + patch + "}").Root.Members() {
			pointer := "/" + member.Key()
			cut := strings.LastIndex(pointer, "/")
			switch parent := root.At(pointer[:cut]); {
			case !member.IsSet():
				root.At(pointer).Remove()
			case parent.Kind() == jsondoc.Array:
				parent.Append(member)
			default:
				parent.Set(pointer[cut+1:], member)
			}
		}
	})
}

// brief lists the details as "skill:field level", leaving out the skill for the agent.
func brief(r diff.Result) string {
	var parts []string
	for _, change := range r.Changes {
		for _, d := range change.Details {
			parts = append(parts, strings.TrimPrefix(change.Skill+":", ":")+d.Field+" "+string(d.Level))
		}
	}
	return strings.Join(parts, ", ")
}

func signed(headers ...string) string {
	var list []string
	for i, header := range headers {
		list = append(list, fmt.Sprintf(`{"protected": %q, "signature": "c2ln%d%d"}`, base64.RawURLEncoding.EncodeToString([]byte(header)), len(header), i))
	}
	return `"signatures": [` + strings.Join(list, ",") + "]"
}

func TestChanges(t *testing.T) {
	const (
		rest     = `{"url": "https://example.com/rest", "transport": "HTTP+JSON"}`
		grpc     = `{"url": "example.com:443", "transport": "GRPC"}`
		restV1   = `"supportedInterfaces": [{"url": "https://example.com/rest", "protocolBinding": "HTTP+JSON", "protocolVersion": "0.3"}]`
		oauth    = `"security": [{"oauth": ["read"]}]`
		flow     = "securitySchemes/oauth/flows/clientCredentials"
		password = `"securitySchemes/oauth/flows/password": {"tokenUrl": "https://example.com/token", "scopes": {}}`
		dualKey  = `"securitySchemes/key/apiKeySecurityScheme": {"location": "header", "name": "X-Key"}, "securityRequirements": [{"schemes": {"key": {}}}]`
		noAuth   = `"security": null, "securitySchemes": null`
	)
	for _, test := range []struct{ name, before, after, want string }{
		{"order of tags and modes", ``, `"skills/0/tags": ["y", "x"], "defaultInputModes": ["image/png", "text/plain"]`, ""},
		{"number text", `"x": [10.0, 1e-1]`, `"x": [1e1, 0.10]`, ""},
		{"large numbers", `"x": 9007199254740993`, `"x": 9007199254740992`, "x info"},
		{"version as a number", `"version": 1.10`, `"version": 1.1`, "version info"},
		{"order in an unknown list", `"x": [1, 2]`, `"x": [2, 1]`, "x info"},
		{"unknown field of a skill", ``, `"skills/0/price": 3`, "a:price info"},
		{"wrong type", `"capabilities/streaming": "True"`, `"capabilities/streaming": "False"`, "capabilities.streaming info"},
		{"absent and false", ``, `"capabilities/streaming": false`, "layout info"},
		{"spelling beside a change", `"skills/0/inputModes": ["text"]`, `"name": "T", "skills/0/inputModes": ["text/plain"]`, "name info, layout info"},

		{"skill added", ``, `"version": "2", "skills/-": {"id": "b", "name": "B", "description": "B.", "tags": []}`, "version info, b:id info"},
		{"skill added in the same version", ``, `"skills/-": {"id": "b", "name": "B", "description": "B.", "tags": []}`, "b:version warning, b:id info"},
		{"skill removed", ``, `"version": "2", "skills": []`, "version info, a:id breaking"},
		{"skill renamed", ``, `"skills/0/name": "Z"`, "a:name info"},
		{"one of two skills with one id", `"skills/-": {"id": "a", "name": "B"}`, `"skills/-": {"id": "a", "name": "C"}`, "a:name info"},

		{"inherited mode lost", ``, `"defaultInputModes": ["text/plain"]`, "defaultInputModes breaking, a:inputModes breaking"},
		{"mode lost by overriding", ``, `"skills/0/inputModes": ["text/plain"]`, "a:inputModes breaking"},
		{"modes moved into the skill", ``, `"defaultInputModes": ["text/plain"], "skills/0/inputModes": ["text/plain", "image/png"]`, "defaultInputModes info, layout info"},
		{"mode widened", `"skills/0/inputModes": ["image/png"]`, `"skills/0/inputModes": ["image/*"]`, "a:inputModes info, a:inputModes info"},
		{"mode narrowed", `"skills/0/inputModes": ["image/*"]`, `"skills/0/inputModes": ["image/png"]`, "a:inputModes breaking, a:inputModes info"},

		{"the charset that text has anyway", `"skills/0/inputModes": ["text/plain"]`, `"skills/0/inputModes": ["text/plain; charset=UTF-8"]`, "layout info"},

		{"a rival of the endpoint", ``, `"URL": "https://example.com/other"`, "URL breaking"},
		{"a rival of a capability", `"capabilities/pushNotifications": true`, `"capabilities/pushNotifications": true, "capabilities/push_notifications": false`, "capabilities.push_notifications breaking"},
		{"a rival of a description", ``, `"skills/0/Description": "Other."`, "a:Description warning"},
		{"a rival removed", `"URL": "https://example.com/other"`, ``, "URL warning"},
		{"a repeat in other letters", ``, `"URL": "https://example.com/a2a"`, "URL info"},

		{"binding misspelt, and right too", `"additionalInterfaces": [` + rest + `]`, `"additionalInterfaces": [` + strings.Replace(rest, "HTTP+JSON", "REST", 1) + `,` + rest + `]`, "layout info"},
		{"interface added", ``, `"additionalInterfaces": [` + rest + `]`, "interfaces info"},
		{"interface removed", `"additionalInterfaces": [` + rest + `]`, ``, "interfaces breaking"},
		{"interfaces reordered", `"additionalInterfaces": [` + rest + `,` + grpc + `]`, `"additionalInterfaces": [` + grpc + `,` + rest + `]`, "interfaces info"},
		{"interface lost to one generation", restV1 + `, "additionalInterfaces": [` + rest + `]`, restV1, "interfaces breaking"},
		{"same address", ``, `"url": "https://EXAMPLE.com:443/a2a"`, "layout info"},
		{"binding misspelt", `"additionalInterfaces": [` + rest + `]`, `"additionalInterfaces": [` + strings.Replace(rest, "HTTP+JSON", "REST", 1) + `]`, "interfaces breaking"},
		{"client lost", ``, `"preferredTransport": null`, "clients breaking, layout info"},

		{"capability on", ``, `"capabilities/streaming": true`, "capabilities.streaming info"},
		{"capability left out", `"capabilities/streaming": true`, ``, "capabilities.streaming breaking"},
		{"optional extension", ``, `"capabilities/extensions": [{"uri": "urn:x"}]`, "capabilities.extensions info"},
		{"required extension", ``, `"capabilities/extensions": [{"uri": "urn:x", "required": true}]`, "capabilities.extensions breaking"},

		{"auth added", `"security": null`, ``, "security breaking"},
		{"auth dropped", ``, `"security": null`, "security warning"},
		{"anonymous allowed", ``, `"security/-": {}`, "security warning"},
		{"alternative dropped", `"security/-": {"oauth": []}`, ``, "security breaking"},
		{"or becomes and", `"security/-": {"oauth": []}`, `"security": [{"key": [], "oauth": []}]`, "security breaking"},
		{"needless alternative", ``, `"security/-": {"key": [], "oauth": []}`, "security info"},
		{"scope added", oauth, `"security": [{"oauth": ["read", "write"]}]`, "security breaking"},
		{"scope dropped", oauth, `"security": [{"oauth": []}]`, "security warning"},
		{"skill stricter than the card", ``, `"skills/0/security": [{"key": [], "oauth": []}]`, "a:security breaking"},
		{"auth moved up from the skill", `"security": null, "skills/0/security": [{"key": []}]`, ``, "security warning, layout info"},
		{"another header", ``, `"securitySchemes/key/name": "X-Other"`, "securitySchemes.key.name breaking"},
		{"header in lower case", ``, `"securitySchemes/key/name": "x-key"`, "layout info"},
		{"another header that nothing requires", `"security": null`, `"security": null, "securitySchemes/key/name": "X-Other"`, "securitySchemes.key.name breaking"},
		{"another token URL", oauth, oauth + `, "` + flow + `/tokenUrl": "https://example.com/t2"`, "securitySchemes.oauth.flows.clientCredentials.tokenUrl breaking"},
		{"unused scheme changed", ``, `"` + flow + `/tokenUrl": "https://example.com/t2"`, "securitySchemes.oauth.flows.clientCredentials.tokenUrl warning"},
		{"flow dropped", oauth + "," + password, oauth, "security breaking, securitySchemes.oauth.flows.password info, clients info"},
		{"required scheme undefined", ``, `"securitySchemes/key": null`, "security breaking, securitySchemes.key info"},
		{"required scheme defined", `"securitySchemes/key": null`, ``, "securitySchemes.key info"},
		{"scheme renamed", ``, `"securitySchemes/key": null, "securitySchemes/k": {"type": "apiKey", "in": "header", "name": "X-Key"}, "security": [{"k": []}]`, "securitySchemes.key info"},
		{"0.3 half of a scheme", dualKey, dualKey + `, "securitySchemes/key/name": "X-Other"`, "securitySchemes.key.name breaking, clients breaking"},
		{"a scheme's type mended", `"securitySchemes/key": {"type": "httpAuth", "scheme": "Bearer"}`, `"securitySchemes/key": {"type": "http", "scheme": "Bearer"}`, "securitySchemes.key.type info, clients info"},
		{"an unknown type replaced", `"securitySchemes/key": {"type": "bearer"}`, `"securitySchemes/key": {"type": "mutualTLS"}`, "securitySchemes.key.definition breaking, securitySchemes.key.type breaking, clients info"},
		{"0.1 auth no longer optional", noAuth + `, "authentication": {"schemes": ["bearer", "none"]}`, noAuth + `, "authentication": {"schemes": ["bearer"]}`, "security breaking, authentication warning"},
		{"0.1 auth added", noAuth, noAuth + `, "authentication": {"schemes": ["OAuth2"]}`, "security breaking, authentication warning, securitySchemes.OAuth2 info"},

		{"signed again", signed(`{"alg":"ES256","kid":"1"}`), signed(`{"kid":"1","alg":"ES256","iat":5}`, `{"alg":"ES256","kid":"1"}`), ""},
		{"signed", ``, signed(`{"alg":"ES256","kid":"1"}`), "signatures info"},
		{"signature gone", signed(`{"alg":"ES256","kid":"1"}`), ``, "signatures warning"},
		{"another key", signed(`{"alg":"ES256","kid":"1"}`), signed(`{"alg":"ES256","kid":"2"}`), "signatures warning, signatures info"},
		{"another key set", signed(`{"kid":"1","jku":"https://a.example"}`), signed(`{"kid":"1","jku":"https://b.example"}`), "signatures warning"},
	} {
		result := diff.Compare(patched(test.before), patched(test.after))
		if got := brief(result); got != test.want || result.Breaking != strings.Contains(got, " breaking") {
			t.Errorf("%s: got %q, want %q\n%s", test.name, got, test.want, show(result))
		}
	}
}

func TestNewAndDeletedCards(t *testing.T) {
	c := mustParse(base)
	if got := brief(diff.Compare(nil, c)); got != "card info, a:id info" {
		t.Errorf("new: %s", got)
	}
	if got := brief(diff.Compare(c, nil)); got != "card breaking, a:id breaking" {
		t.Errorf("deleted: %s", got)
	}
}

func TestResultCanBeStored(t *testing.T) {
	want := diff.Compare(mustParse(everything), mustParse(base))
	data, err := json.Marshal(want)
	var got diff.Result
	if err == nil {
		err = json.Unmarshal(data, &got)
	}
	if err != nil || !reflect.DeepEqual(got, want) || !got.Breaking {
		t.Errorf("read back %+v (%v) from %s", got, err, data)
	}
}

func TestMessagesHoldNoSecrets(t *testing.T) {
	const tail = "Q7rT2mXv9LpK4sWz8NbC3dFg6HjY"
	token := "ghp_" + tail
	for _, patch := range []string{
		`"description": "` + strings.Repeat("long ", 29) + token + `"`, // where the excerpt is cut
		`"url": "https://user:` + tail + `@example.com/a2a"`,
		`"x": {"client_secret": "` + tail + `"}`,
		`"x": "-----BEGIN PRIVATE KEY-----\u000a` + tail + `\/\n-----END"`,
		`"skills/0/id": "` + token + `"`,
		`"defaultInputModes": ["` + token + `"]`,
		`"additionalInterfaces": [{"url": "https://example.com/?token=` + tail + `", "x": 1}]`,
		`"security": [{"key": ["` + token + `"]}]`,
	} {
		for _, result := range []diff.Result{diff.Compare(patched(""), patched(patch)), diff.Compare(patched(patch), patched(""))} {
			if text := strings.ToLower(show(result)); result.Empty() || strings.Contains(text, strings.ToLower(tail[:6])) {
				t.Errorf("%s gives:\n%s", patch, text)
			}
		}
	}
}

func TestLongTextShowsWhereItDiffers(t *testing.T) {
	long := strings.Repeat("é", 500)
	message := diff.Compare(patched(`"description": "`+long+`ebb"`), patched(`"description": "`+long+`flood"`)).Changes[0].Details[0].Message
	if want := `changed from "…` + long[:40] + `ebb" to "…` + long[:40] + `flood"`; message != want {
		t.Errorf("got %s", message)
	}
}

func TestADifferenceIsNeverInvisible(t *testing.T) {
	long := strings.Repeat("x", 200)
	for _, test := range []struct{ patch, old, next, want string }{
		{`"name": "%s"`, "High tide", "High\u00a0tide", `tide" (U+00A0 in place of U+0020)`},
		{`"name": "%s"`, "Caf\u00e9", "Cafe\u0301", "(U+0065 in place of U+00E9)"},
		{`"name": "%s"`, "Tides", "Tides\u3164", "(U+3164 in place of the end)"},
		{`"name": "%s"`, "満潮", "干潮", `to "干潮"`},
		{`"url": "https://%s.com"`, "example", "ex\u0430mple", "(U+0430 in place of U+0061)"},
		{`"url": "https://example.com/%s"`, long + "1", long + "2", "xx2 (JSONRPC, A2A 0.3)"},
		{`"skills/0/examples": ["%s"]`, long + "1", long + "2", `xx2"`},
		{`"x": {"password": "%s"}`, "Q7rT2mXv9LpK", "4sWz8NbC3dFg", "(a secret in it differs)"},
	} {
		result := diff.Compare(patched(fmt.Sprintf(test.patch, test.old)), patched(fmt.Sprintf(test.patch, test.next)))
		if message := result.Changes[0].Details[0].Message; !strings.HasSuffix(message, test.want) {
			t.Errorf("got %s, want it to end in %s", message, test.want)
		}
	}
}

func repeated(n int, format string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(format, "#", fmt.Sprint(i))
	}
	return "[" + strings.Join(items, ",") + "]"
}

func TestWhatIsTooLargeToMatchIsBreaking(t *testing.T) {
	before := patched(`"security": ` + repeated(3000, `{"oauth": ["a#", "b"]}`))
	after := patched(`"security": ` + repeated(3000, `{"oauth": ["a#"]}`))
	if result := diff.Compare(before, after); !result.Breaking || !strings.Contains(show(result), "too many") {
		t.Errorf("got\n%s", show(result))
	}
}

func BenchmarkCompare(b *testing.B) {
	const skill = `{"id": "skill-#", "name": "Skill #", "description": "Takes a port, and returns its tide table number #.", "tags": ["tides", "t#"],
		"examples": ["When is high tide in port #?"], "outputModes": ["text/plain"], "security": [{"oauth": ["read"]}]}`
	for _, n := range []int{5, 5000} {
		before := patched(`"skills": ` + repeated(n, skill))
		for name, after := range map[string]*card.Card{
			"one-changed": edited(before, func(root *jsondoc.Value) { root.At("/skills/3").Set("name", jsondoc.NewString("Other")) }),
			"all-changed": patched(`"skills": ` + repeated(n, strings.NewReplacer("tide", "wave", "read", "write").Replace(skill))),
		} {
			b.Run(fmt.Sprint(n, "-skills/", name), func(b *testing.B) {
				for b.Loop() {
					if !slices.ContainsFunc(diff.Compare(before, after).Changes, func(c diff.Change) bool { return c.Skill == "skill-3" }) {
						b.Fatal("the change was missed")
					}
				}
			})
		}
	}
}
