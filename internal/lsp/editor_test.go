package lsp_test

import (
	"encoding/json"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"github.com/agentcard/agentcard/internal/lsp"
	"github.com/agentcard/agentcard/internal/testenv"
)

type object = map[string]any

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type textRange struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type diagnostic struct {
	Range         textRange
	Code, Message string
	Severity      int
}

type textEdit struct {
	Range   textRange
	NewText string
}

// An editor is the other end of a server, with one file open.
type editor struct {
	testing.TB
	conn      io.Closer
	stream    jsonrpc2.Stream
	done      chan error
	dir       string
	uri, text string
	version   int
}

func connect(t testing.TB) *editor {
	near, far := net.Pipe()
	_ = near.SetDeadline(time.Now().Add(time.Minute))
	e := &editor{TB: t, conn: near, stream: jsonrpc2.NewHeaderStream(near), done: make(chan error, 1), dir: t.TempDir()}
	go func() { e.done <- lsp.Serve(t.Context(), far, far, lsp.Options{Version: "test"}) }()
	t.Cleanup(func() { near.Close() })
	return e
}

func start(t testing.TB, capabilities string) *editor {
	e := connect(t)
	e.call("initialize", object{"capabilities": json.RawMessage(capabilities)}, new(any))
	e.notify("initialized", object{})
	return e
}

func (e *editor) must(err error) {
	e.Helper()
	if err != nil {
		e.Fatal(err)
	}
}

func (e *editor) marshal(v any) []byte {
	data, err := json.Marshal(v)
	e.must(err)
	return data
}

func (e *editor) notify(method string, params any) {
	_, err := e.stream.Write(e.Context(), jsonrpc2.NewNotification(method, e.marshal(params)))
	e.must(err)
}

func (e *editor) read() jsonrpc2.Message {
	message, _, err := e.stream.Read(e.Context())
	e.must(err)
	return message
}

func (e *editor) try(method string, params any) *jsonrpc2.Response {
	_, err := e.stream.Write(e.Context(), jsonrpc2.NewCall(jsonrpc2.NewStringID(method), method, e.marshal(params)))
	e.must(err)
	response, ok := e.read().(*jsonrpc2.Response)
	if !ok || response.ID() != jsonrpc2.NewStringID(method) {
		e.Fatalf("%s got no answer of its own", method)
	}
	return response
}

func (e *editor) call(method string, params, result any) {
	e.Helper()
	response := e.try(method, params)
	e.must(response.Err())
	e.must(json.Unmarshal(response.Result(), result))
}

func (e *editor) diagnostics() []diagnostic {
	e.Helper()
	var published struct {
		URI         string
		Diagnostics []diagnostic
	}
	e.must(json.Unmarshal(e.read().(*jsonrpc2.Notification).Params(), &published))
	if published.URI != e.uri || published.Diagnostics == nil {
		e.Fatalf("got %+v for %s", published, e.uri)
	}
	return published.Diagnostics
}

func (e *editor) open(name, text string) []diagnostic {
	e.uri, e.text = uri.File(e.dir).String()+"/"+name, text
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.uri, "languageId": "json", "version": 0, "text": text}})
	return e.diagnostics()
}

func (e *editor) change(text string) []diagnostic {
	e.text, e.version = text, e.version+1
	e.notify("textDocument/didChange", object{"textDocument": object{"uri": e.uri, "version": e.version}, "contentChanges": []object{{"text": text}}})
	return e.diagnostics()
}

// openAt opens a text in which "|" marks the cursor, and returns the parameters of a request there.
func (e *editor) openAt(name, text string) object {
	before, after, _ := strings.Cut(text, "|")
	e.open(name, before+after)
	lines := strings.Split(before, "\n")
	at := position{len(lines) - 1, len(utf16.Encode([]rune(lines[len(lines)-1])))}
	return object{"textDocument": object{"uri": e.uri}, "position": at, "range": textRange{at, at}}
}

func (e *editor) offset(p position) int {
	lines := strings.SplitAfter(e.text, "\n")
	return len(strings.Join(lines[:p.Line], "")) + len(string(utf16.Decode(utf16.Encode([]rune(lines[p.Line]))[:p.Character])))
}

func (e *editor) at(r textRange) string { return e.text[e.offset(r.Start):e.offset(r.End)] }

// applied returns the text with edits made, which are in the order of the text.
func (e *editor) applied(edits ...textEdit) string {
	text := e.text
	for _, edit := range slices.Backward(edits) {
		text = text[:e.offset(edit.Range.Start)] + edit.NewText + text[e.offset(edit.Range.End):]
	}
	return text
}

func (e *editor) writeSettings(yaml string) {
	e.must(os.WriteFile(filepath.Join(e.dir, ".agentcard.yaml"), []byte(yaml), 0o600))
}

// recipe returns a card without findings, with some replacements made.
func recipe(t testing.TB, replacements ...string) string {
	return strings.NewReplacer(append(replacements, "example.com", "leek-kitchens.dev")...).Replace(string(testenv.Files(t, testenv.Repo("examples", "recipe.json"))[0].Data))
}
