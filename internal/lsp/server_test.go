package lsp_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"

	"github.com/agentcard/agentcard/internal/lsp"
)

const (
	goodModes = `"defaultInputModes": ["text/plain"]`
	badModes  = `"defaultInputModes": ["text"]`
)

func TestLifeCycle(t *testing.T) {
	e := connect(t)
	wantError := func(method string, params any, code jsonrpc2.Code) {
		t.Helper()
		if got, _ := errors.AsType[*jsonrpc2.Error](e.try(method, params).Err()); got == nil || got.Code != code {
			t.Errorf("%s: got %v, want code %d", method, got, code)
		}
	}
	wantError("textDocument/hover", object{}, jsonrpc2.ServerNotInitialized)
	e.call("initialize", object{"capabilities": []int{}}, new(any))
	e.notify("$/cancelRequest", object{"id": 1})
	wantError("textDocument/rename", object{}, jsonrpc2.MethodNotFound)
	wantError("textDocument/hover", object{"position": "here"}, jsonrpc2.InvalidParams)
	e.call("textDocument/hover", object{"textDocument": object{"uri": "file:///never-opened.json"}}, new(any))
	e.call("shutdown", nil, new(any))
	wantError("textDocument/hover", object{}, jsonrpc2.InvalidRequest)
	e.notify("exit", nil)
	e.must(<-e.done)

	e = start(t, `{}`)
	if e.notify("exit", nil); !errors.Is(<-e.done, lsp.ErrNoShutdown) {
		t.Error("exit without shutdown is no error")
	}
	e = start(t, `{}`)
	e.must(errors.Join(e.conn.Close(), <-e.done))

	if err := lsp.Serve(t.Context(), strings.NewReader("{\"name\": 1}\n\n"), io.Discard, lsp.Options{}); err == nil {
		t.Error("input that is not the protocol is no error")
	}
}

func TestFindingsMarkTheirText(t *testing.T) {
	text := recipe(t, goodModes, `"defaultInputModes": ["text/plain; note=\"🌊é\"", "text"]`)
	for name, text := range map[string]string{"LF": text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "one line": strings.ReplaceAll(text, "\n", "")} {
		e := start(t, `{}`)
		// An editor compares URIs as text, so this one must come back without more escapes.
		found := e.open("a+b@c%20d.json", text)
		i := slices.IndexFunc(found, func(d diagnostic) bool { return e.at(d.Range) == `"text"` })
		if i < 0 || found[i].Code != "a2a.invalid-mode" || found[i].Severity != 2 {
			t.Errorf("%s: got %+v", name, found)
		}
		if found := e.change(recipe(t)); len(found) > 0 {
			t.Errorf("%s: after mending, got %+v", name, found)
		}
		e.change(text)
		if e.notify("textDocument/didClose", object{"textDocument": object{"uri": e.uri}}); len(e.diagnostics()) > 0 {
			t.Errorf("%s: findings stay after closing", name)
		}
	}
}

func TestHalfTypedJSONGetsOneFinding(t *testing.T) {
	e, whole := start(t, `{}`), recipe(t, "Recipe Agent", "Recipe 🌊", "\n", "\r\n")
	e.open("recipe.json", whole)
	for cut := range whole[:strings.LastIndex(whole, "}")] {
		found := e.change(whole[:cut])
		if len(found) != 1 || !strings.HasPrefix(found[0].Code, "INPUT_") || cut > 0 && e.at(found[0].Range) == "" {
			t.Fatalf("%q gives %+v", whole[:cut], found)
		}
	}
	if found := e.change(recipe(t, `"search"]`, `"🌊",]`)); len(found) != 1 || e.at(found[0].Range) != "," || !strings.Contains(found[0].Message, "trailing comma") {
		t.Errorf("got %+v", found)
	}
}

func TestOtherJSONGetsNoFindings(t *testing.T) {
	for name, texts := range map[string][]string{
		"package.json":  {`{"name": "x", "version": "1"}`, `{"name": "x", "version": "1", `},
		"tsconfig.json": {"{\n// strict\n\"compilerOptions\": {\"strict\": true}}"},
		"new.json":      {``, `{`, `[1, 2]`, `[1, `},
		"agent.json":    {`{"openapi": "3.1.0"}`},
		"broken.json":   {`{"name": "x", "version": "1", "description": "d",`},
		"formula.json":  {`{"name": "x", "version": "1", "url": "https://a.dev/x.zip"}`},
		"resume.json":   {`{"name": "x", "skills": [{"name": "Go"}]}`, `{"name": "x", "skills": [{"name": "Go"},`},
		"plugin.json":   {`{"name": "x", "version": "1", "skills": "./skills/"}`},
	} {
		e := start(t, `{}`)
		found := e.open(name, texts[0])
		for _, text := range texts[1:] {
			found = append(found, e.change(text)...)
		}
		if len(found) > 0 {
			t.Errorf("%s: got %+v", name, found)
		}
	}
}

func TestASparseCardGetsFindings(t *testing.T) {
	for name, text := range map[string]string{
		"my-card.json": `{"skills": []}`,
		"modes.json":   `{"default_input_modes": [], "skills": []}`,
		"tides.json":   `{"url": "https://a.dev", "skills": [{"id": "a", "name": "A"}]}`,
		"cut.json":     `{"name": "A", "supportedInterfaces": [{"url": "htt`,
	} {
		e := start(t, `{}`)
		if len(e.open(name, text)) == 0 {
			t.Errorf("%s has no findings", name)
		}
	}
	e := start(t, `{}`)
	if e.open("tides.json", recipe(t)); len(e.change(`{"skills": []}`)) == 0 {
		t.Error("a card that lost most of its fields has no findings")
	}
}

func TestSettings(t *testing.T) {
	e := start(t, `{"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}}`)
	if call := e.read().(*jsonrpc2.Call); !strings.Contains(string(call.Params()), "**/.agentcard.yaml") {
		t.Errorf("got %s %s", call.Method(), call.Params())
	}
	e.open("card.json", recipe(t, goodModes, badModes))
	for yaml, want := range map[string]string{
		"":                                 "[a2a.invalid-mode 2]",
		"rules: {a2a.invalid-mode: error}": "[a2a.invalid-mode 1]",
		"overrides: [{paths: [card.json], rules: {a2a.invalid-mode: off}}]": "[]",
		"exclude: [card.json]": "[]",
		"rules: {typo: off}":   "[settings 1]",
	} {
		e.writeSettings(yaml)
		e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{}})
		got := []any{}
		for _, d := range e.diagnostics() {
			got = append(got, d.Code, d.Severity)
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%q: got %v, want %s", yaml, got, want)
		}
	}
}

func TestCodeActions(t *testing.T) {
	card := func(input, output, binding string) string {
		return recipe(t, goodModes, `"defaultInputModes": [`+input+`]`, `"application/json"`, output, "JSONRPC", binding, "Recipe Agent", "🌊", "\n", "\r\n")
	}
	const plain, json = `"text/plain"`, `"application/json"`
	fixAll := card(plain, json, "JSONRPC")
	for _, test := range []struct {
		name, text string
		only, want []string
	}{
		{"on a finding", card(`"te|xt"`, `"json"`, "jsonrpc"), nil, []string{card(plain, `"json"`, "jsonrpc"), card(plain, json, "jsonrpc"), fixAll}},
		{"on its line", card(`|  "text"`, json, "JSONRPC"), []string{"quickfix"}, []string{card("  "+plain, json, "JSONRPC")}},
		{"on save", "|" + card(`"text"`, `"json"`, "jsonrpc"), []string{"source.fixAll"}, []string{fixAll}},
		{"a guess is no part of fix-all", card(plain, `"im|age"`, "JSONRPC"), nil, []string{card(plain, `"image/*"`, "JSONRPC")}},
		{"signed", strings.Replace(card(`"te|xt"`, json, "JSONRPC"), "{", `{"signatures": [{"protected": "e30", "signature": "AA"}],`, 1), nil, nil},
		{"half typed", card(`"te|xt",`, json, "JSONRPC"), nil, nil},
	} {
		e := start(t, `{}`)
		params := e.openAt("card.json", test.text)
		params["context"] = object{"only": test.only}
		var actions []struct {
			Edit struct{ Changes map[string][]textEdit }
		}
		e.call("textDocument/codeAction", params, &actions)
		var got []string
		for _, action := range actions {
			got = append(got, e.applied(action.Edit.Changes[e.uri]...))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q", test.name, got)
		}
	}
}

// BenchmarkChange times a change to a card of 100 skills, from the editor's write until it has read the findings.
func BenchmarkChange(b *testing.B) {
	for _, size := range []int{100, 1000} {
		for name, mode := range map[string]string{"clean": "text/plain", "a-finding-in-each": "text"} {
			var skills strings.Builder
			for i := range size - 2 {
				fmt.Fprintf(&skills, `
    {"id": "dish-%d", "name": "Dish %[1]d", "description": "Takes a number of guests, and returns the steps for dish%[1]d with wine%[1]d and side%[1]d.",
     "tags": ["cooking", "menu%[1]d"], "examples": ["Cook dish%[1]d for six", "Which wine suits dish%[1]d?"], "inputModes": [%q]},`, i, mode)
			}
			text := recipe(b, `"skills": [`, `"skills": [`+skills.String())
			b.Run(fmt.Sprint(size, "-skills/", name), func(b *testing.B) {
				e := start(b, `{}`)
				e.writeSettings("rules: {a2a.invalid-mode: error}")
				e.open("agent-card.json", text)
				for b.Loop() {
					if found := e.change(text); mode == "text" && len(found) < size-2 {
						b.Fatalf("got %d findings", len(found))
					}
				}
			})
		}
	}
}
