package lsp_test

import (
	"slices"
	"strings"
	"testing"
)

type item struct {
	Label               string
	TextEdit            textEdit
	AdditionalTextEdits []textEdit
	InsertTextFormat    int
}

func (e *editor) complete(name, text string) (items []item, labels []string) {
	var list struct{ Items []item }
	e.call("textDocument/completion", e.openAt(name, text), &list)
	for _, item := range list.Items {
		labels = append(labels, item.Label)
	}
	return list.Items, labels
}

const schemes = `"securitySchemes": {"k$": {"type": "apiKey", "in": "header", "name": "X-Key"}, "sso": {"oauth2SecurityScheme": {"flows": {"password": {"scopes": {"read": "", "write": ""}}}}}}`

func TestCompletionOffers(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{`{"url": "u", "capabilities": {"streaming": true, |`, "pushNotifications stateTransitionHistory extensions"},
		{`{"capabilities": {"|", "streaming": true}, "supportedInterfaces": []}`, "pushNotifications extendedAgentCard extensions"},
		{`{"name": "🌊", "capabilities": {"streaming": |}}`, "true false"},
		{`{"supportedInterfaces": [{"protocolBinding": "|`, "JSONRPC HTTP+JSON GRPC"},
		{"{\r\n\"preferredTransport\": \"J|\r\n\"url\": \"u\"}", "JSONRPC HTTP+JSON GRPC"},
		{`{"url": "u", "skills": [{"id": "a", "na|, "tags": []}]}`, "name description examples inputModes outputModes security"},
		{`{"skills": [{"inputModes": ["text/plain", "text/markdown", "image/png", "image/jpeg", "audio/mpeg", "video/mp4", "app|"]}]}`, "application/json application/pdf"},
		{`{"skills": [{"tags": ["sea", "port"]}, {"tags": ["port", |]}]}`, "sea"},
		{`{"security": [{"|"}], ` + schemes + `}`, "k$ sso"},
		{`{` + schemes + `, "skills": [{"securityRequirements": [{"schemes": {"sso": {}, |`, "k$"},
		{`{` + schemes + `, "security": [{"sso": ["read", "|"]}]}`, "write"},
		{`{` + schemes + `, "securityRequirements": [{"schemes": {"sso": {"list": [|`, "read write"},
		{`{"url": "u", "securitySchemes": {"k": {"type": "apiKey", "name": "X", |}}}`, "in description"},
		{`{"url": "u", "securitySchemes": {"k": {"in": |, "type": "apiKey"}}}`, "header cookie query"},
		{`{"description": "one, \"two|\" {"}`, ""},
		{`{"name": "x"|}`, ""},
		{`{"x": {|}}`, ""},
		{`{"skills": []} |`, ""},
		{`{"skills": ` + strings.Repeat("[", 1000) + "|", ""},
	} {
		if _, labels := start(t, `{}`).complete("agent-card.json", test.text); strings.Join(labels, " ") != test.want {
			t.Errorf("%s: got %v, want %s", test.text, labels, test.want)
		}
	}
	if _, labels := start(t, `{}`).complete("package.json", `{"name": "x", "scripts": {}, "main": "m", |}`); labels != nil {
		t.Errorf("package.json: got %v", labels)
	}
}

func TestCompletionInserts(t *testing.T) {
	const snippets = `{"textDocument": {"completion": {"completionItem": {"snippetSupport": true}}}}`
	for _, test := range []struct{ capabilities, text, label, want string }{
		{`{}`, "|\n", "AgentCard", "{\n  \"name\": \"\",\n  \"description\": \"\",\n  \"supportedInterfaces\": [],\n  \"version\": \"\",\n  \"capabilities\": {},\n" +
			"  \"defaultInputModes\": [],\n  \"defaultOutputModes\": [],\n  \"skills\": []\n}\n"},
		{`{}`, `{|}`, "name", `{"name": ""}`},
		{`{}`, `{"name": "🌊", "ver|"}`, "version", `{"name": "🌊", "version": ""}`},
		{`{}`, `{ver|sio: "1"}`, "version", `{"version": "1"}`},
		{`{}`, "{\"name\": \"x\"\r\n\"sk|\r\n\"url\": \"u\"}", "skills", "{\"name\": \"x\",\r\n\"skills\": [],\r\n\"url\": \"u\"}"},
		{`{}`, `{"preferredTransport": "GR|X"}`, "GRPC", `{"preferredTransport": "GRPC"}`},
		{snippets, `{"skills": [|]}`, "AgentSkill", `{"skills": [{"id": "$1", "name": "$2", "description": "$3", "tags": [$4]}]}`},
		{snippets, `{"skills": [], "security": [{|}], ` + schemes + `}`, "k$", `{"skills": [], "security": [{"k\$": [$1]}], ` + schemes + `}`},
	} {
		e := start(t, test.capabilities)
		items, labels := e.complete("my-card.json", test.text)
		i := slices.Index(labels, test.label)
		if i < 0 {
			t.Errorf("%s: got %v", test.text, labels)
		} else if got := e.applied(append(items[i].AdditionalTextEdits, items[i].TextEdit)...); got != test.want || (items[i].InsertTextFormat == 2) != (test.capabilities == snippets) {
			t.Errorf("%s: got %s from %+v", test.text, got, items[i])
		}
	}
}

func TestHover(t *testing.T) {
	for _, test := range []struct{ text, on, want string }{
		{`{"name": "🌊", "skills": [{"|id": "a"}]}`, `"id"`, "A stable name for programs"},
		{`{"skills": [{"inputModes": ["te|xt"`, `"text"`, "Usual values: `text/plain`"},
		{`{"skills": [], "u|rl": 1}`, `"url"`, "In A2A 0.1, 0.2, 0.3. Required in 0.1, 0.2, 0.3."},
		{`{"skills": [], "security": [{"k|$": []}], ` + schemes + `}`, `"k$"`, "an API key in the X-Key header"},
		{`{"skills": [{"pri|ce": 1}]}`, "", ""},
		{`{"skills": [ | ]}`, "", ""},
	} {
		e := start(t, `{}`)
		var hover struct {
			Contents struct{ Value string }
			Range    textRange
		}
		e.call("textDocument/hover", e.openAt("card.json", test.text), &hover)
		if got := hover.Contents.Value; !strings.Contains(got, test.want) || (got == "") != (test.want == "") || e.at(hover.Range) != test.on {
			t.Errorf("%s: got %+v", test.text, hover)
		}
	}
}

func TestOutline(t *testing.T) {
	e := start(t, `{}`)
	var symbols []struct {
		Name, Detail          string
		Range, SelectionRange textRange
	}
	e.call("textDocument/documentSymbol", e.openAt("card.json", "{\"skills\": [{\"name\": \"🌊\", \"id\": \"a\"},\r\n1, {}, {\"name\": \"B\", \"ta"), &symbols)
	var got []string
	for _, s := range symbols {
		got = append(got, s.Name+" "+s.Detail+" "+e.at(s.SelectionRange)+" "+e.at(s.Range))
	}
	if want := []string{`a 🌊 "a" {"name": "🌊", "id": "a"}`, `(no id)  {} {}`, `B B "B" {"name": "B", "ta`}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// Whatever is typed, and wherever the cursor is, every request gets an answer, and a completion replaces text at the cursor.
func FuzzHelp(f *testing.F) {
	for _, text := range []string{`{"a\`, `{"skills": [{"id": "\ud83c", :: ]]} "`, "\uFEFF{é: \"🌊\n}", `{"security": [{"": [{` + schemes} {
		for at := range len(text) + 1 {
			f.Add(text, uint8(at))
		}
	}
	f.Fuzz(func(t *testing.T, text string, at uint8) {
		runes := []rune(strings.NewReplacer("|", "", "\r", "").Replace(text))
		cut := min(int(at), len(runes))
		e, marked := start(t, `{}`), string(runes[:cut])+"|"+string(runes[cut:])
		items, _ := e.complete("agent-card.json", marked)
		for _, item := range items {
			if r, cursor := item.TextEdit.Range, strings.Index(marked, "|"); e.offset(r.Start) > cursor || e.offset(r.End) < cursor || r.Start.Line != r.End.Line {
				t.Fatalf("%s: got %+v", marked, item)
			}
		}
		for _, method := range []string{"hover", "documentSymbol", "codeAction"} {
			e.call("textDocument/"+method, e.openAt("agent-card.json", marked), new(any))
		}
	})
}
