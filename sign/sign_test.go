package sign

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/testenv"
)

var testKey = sync.OnceValue(func() *Key { return must(GenerateKey("ES256")) })

func fixture(name string) *card.Card {
	return must(card.Parse(must(os.ReadFile(testenv.Repo("testdata", "cards", name+".json")))))
}

// edited returns the card with JSON texts put at pointers, given in pairs. An empty text removes the value.
func edited(c *card.Card, edits ...string) *card.Card {
	doc := must(jsondoc.Parse(c.Bytes()))
	for edit := range slices.Chunk(edits, 2) {
		cut := strings.LastIndex(edit[0], "/")
		switch parent := doc.Root.At(edit[0][:cut]); {
		case edit[1] == "":
			doc.Root.At(edit[0]).Remove()
		case parent.Kind() == jsondoc.Array:
			parent.Append(must(jsondoc.Parse([]byte(edit[1]))).Root)
		default:
			parent.Set(edit[0][cut+1:], must(jsondoc.Parse([]byte(edit[1]))).Root)
		}
	}
	return must(card.Parse(doc.Bytes()))
}

func signedFor(c *card.Card, clients ...card.Client) *Signed {
	return must(Sign(c, testKey(), Options{For: clients}))
}

func rejecting(s *Signed) string {
	var clients []string
	for _, r := range s.Rejections {
		clients = append(clients, string(r.Client))
	}
	return strings.Join(clients, " ")
}

func TestOtherFormsAreAddedOnlyWhereTheyAreAsStrong(t *testing.T) {
	for name, want := range map[string][2]string{
		"v1":                 {"[raw]", "python-0.3"},
		"v1-unicode":         {"[raw python-1.0]", "python-0.3"},
		"v1-empty-required":  {"[raw pruned]", "python-0.3"},
		"v1-false-plain":     {"[raw]", "python-0.3"},
		"v1-auth-scoped":     {"[raw]", "js-1.0 python-0.3"},
		"v1-auth-empty-list": {"[raw]", "js-1.0 python-1.0 python-0.3"},
		"v1-params-empty":    {"[raw]", "js-1.0 python-1.0 python-0.3"},
		"v1-unknown":         {"[raw]", "js-1.0 python-1.0 python-0.3"},
		"v03":                {"[raw python-1.0 python-0.3]", "js-1.0"},
		"v03-auth":           {"[raw]", "js-1.0 python-1.0 python-0.3"},
		"hybrid":             {"[raw]", "js-1.0 python-1.0 python-0.3"},
	} {
		s := signedFor(fixture(name))
		if got := [2]string{fmt.Sprint(s.Forms), rejecting(s)}; got != want || s.Open != nil {
			t.Errorf("%s: forms and rejections are %q, want %q; open: %v", name, got, want, s.Open)
		}
	}
}

func TestForAddsFormsAndListsWhatIsOpen(t *testing.T) {
	s := signedFor(fixture("hybrid"), card.JS10, card.Python10, card.Python03)
	const want = "[{js-1.0 pruned [/url /preferredTransport /protocolVersion]} {python-1.0 python-1.0 [/url /preferredTransport /protocolVersion]} {python-0.3 python-0.3 [/supportedInterfaces]}]"
	var got []string
	for _, o := range s.Open {
		got = append(got, fmt.Sprintf("{%s %s %v}", o.Client, o.Form, o.Pointers))
	}
	if fmt.Sprint(got) != want || rejecting(s) != "" || fmt.Sprint(s.Forms) != "[raw pruned python-0.3]" {
		t.Errorf("open: %v; rejecting: %s; forms: %v", got, rejecting(s), s.Forms)
	}
	s = signedFor(fixture("v1-auth-empty-obj"), card.JS10)
	if r, _ := rejectionOf(s.Rejections, card.JS10); !r.ResolverOnly || !strings.Contains(r.Remedy, "dual") {
		t.Errorf("JavaScript's resolver drops the schemes, but the prediction is %+v", r)
	}
	s = signedFor(edited(fixture("v1-auth-scoped"), "/securitySchemes/oauth/oauth2SecurityScheme/flows/password", `{"tokenUrl": "https://example.com/t"}`), card.JS10)
	if r, _ := rejectionOf(s.Rejections, card.Python10); !strings.Contains(r.Reason, "has both") {
		t.Errorf("Python can't parse two flows, but the prediction is %+v", r)
	}
}

func TestDefaultsGoAndMeaningStays(t *testing.T) {
	c := edited(fixture("v1-params-empty"), "/iconUrl", "null", "/documentationUrl", `""`, "/x-list", "[]", "/description", `""`,
		"/capabilities/streaming", "false", "/capabilities/stateTransitionHistory", "false", "/capabilities/extensions/0/required", "false",
		"/skills/0/examples", "[]", "/securityRequirements", `[{"schemes": {}}, {"schemes": {"key": {"list": []}}}]`)
	dropped := []string{"/capabilities/extensions/0/required", "/skills/0/examples", "/iconUrl", "/securityRequirements/0/schemes", "/securityRequirements/1/schemes/key/list"}
	s := signedFor(c)
	if !slices.Equal(s.Dropped, dropped) || fmt.Sprint(s.Forms) != "[raw]" {
		t.Errorf("dropped %v, forms %v", s.Dropped, s.Forms)
	}
	for _, pointer := range dropped {
		c = edited(c, pointer, "")
	}
	if got := edited(s.Card, "/signatures", ""); !bytes.Equal(got.Bytes(), c.Bytes()) {
		t.Errorf("the rest of the text changed:\n%s", got.Bytes())
	}
}

func TestADefaultThatClientsNeedStaysAndBothFormsAreSigned(t *testing.T) {
	for _, edit := range [][]string{{"/capabilities/extensions", `[{"uri": ""}]`}, {"/securityRequirements", "[]"}} {
		if s := signedFor(edited(fixture("v03-auth"), edit...)); s.Dropped != nil || fmt.Sprint(s.Forms) != "[raw spec]" {
			t.Errorf("%v: dropped %v, forms %v", edit, s.Dropped, s.Forms)
		}
	}
}

func TestSigningAgain(t *testing.T) {
	other := must(GenerateKey("EdDSA"))
	first := signedFor(fixture("hybrid"), card.JS10).Card
	both := must(Sign(first, other, Options{})).Card
	if again := signedFor(both, card.JS10); !bytes.Equal(again.Card.Bytes(), both.Bytes()) {
		t.Errorf("signing again changed the file:\n%s", again.Card.Bytes())
	}
	strict := signedFor(both).Card
	if len(strict.Signatures) != 2 || Verify(strict, other.Public()).Status != Valid {
		t.Errorf("want one signature by each key:\n%s", strict.Bytes())
	}
	changed := signedFor(edited(both, "/skills/0/examples", "[]"))
	if changed.Discarded != 1 || len(changed.Card.Signatures) != 1 {
		t.Errorf("discarded %d, and left %d", changed.Discarded, len(changed.Card.Signatures))
	}
	junk := signedFor(edited(fixture("v1"), "/signatures", `[{"protected": "...", "signature": "..."}]`)).Card
	if len(junk.Signatures) != 2 || junk.Signatures[1].Protected != "..." {
		t.Errorf("the new signature must come before the one that stops Python:\n%s", junk.Bytes())
	}
}

func TestSignRefuses(t *testing.T) {
	var wide, many strings.Builder
	for i := range MaxSignatures {
		fmt.Fprintf(&wide, `"key%d": 1, `, i)
		many.WriteString(`,{"protected": "e30", "signature": "AA"}`)
	}
	for _, test := range []struct {
		client         card.Client
		pointer, value string
		want           string
	}{
		{card.Go10, "/x", `{"a": 1, "a": 1}`, "/x/a is there twice"},
		{card.Go10, "/Name", `"Other"`, "only in case"},
		{card.Go10, "/ſkills", `[]`, "only in case"},
		{card.Go10, "/x", "{" + wide.String() + `"\u212Aey7": 2}`, `differs from "key7"`},
		{card.Go10, "/x", "9007199254740993", "write it as a string"},
		{card.Go10, "/x", "[1e999]", "/x/0 is 1e999"},
		{card.Go10, "/signatures", `{"a": "b"}`, "/signatures is an object"},
		{card.Go10, "/signatures", `[{"protected": 1}]`, "/signatures/0/protected is a number"},
		{card.Go10, "/signatures", "[" + many.String()[1:] + "]", "the limit is 32"},
		{card.JS10, "/capabilities/streaming", `"False"`, "/capabilities/streaming is a string"},
		{card.JS10, "/skills/0/tags", `["a", null]`, "/skills/0/tags/1 is null"},
		{card.Python10, "/version", "1", "/version is a number"},
		{card.Python10, "/skills", "null", "/skills is null"},
		{card.Python03, "/name", `"No url"`, `the card has no "url"`},
	} {
		_, err := Sign(edited(fixture("v1"), test.pointer, test.value), testKey(), Options{For: []card.Client{test.client}})
		if r, ok := errors.AsType[*card.Refusal](err); !ok || !strings.Contains(r.Message, test.want) || r.Line == 0 {
			t.Errorf("%s = %.40s: got %v, want %q", test.pointer, test.value, err, test.want)
		}
	}
	for _, options := range []Options{{For: []card.Client{card.JS03}}, {JKU: "jwks.json"}, {JKU: "https://me:secret@example.com/"}} {
		if _, err := Sign(fixture("v1"), testKey(), options); err == nil {
			t.Errorf("%+v was accepted", options)
		}
	}
}

func TestTheWayAFileIsSavedChangesNoSignature(t *testing.T) {
	clean := fixture("v1-unicode")
	saved := must(card.Parse([]byte(jsondoc.BOM + strings.ReplaceAll(string(clean.Bytes()), "\n", "\r\n"))))
	want := strings.ReplaceAll(string(signedFor(clean).Card.Bytes()), "\n", "\r\n")
	if got := string(signedFor(saved).Card.Bytes()); got != want {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestPythonsEscapesAndKeyOrder(t *testing.T) {
	v := must(jsondoc.Parse([]byte(`{"😀": "\u007f\u001f\b\/é", "\uffee": 1}`))).Root
	if got, want := string(pythonMixed.append(nil, v, nil)), `{"\uffee":1,"\ud83d\ude00":"\u007f\u001f\b/\u00e9"}`; got != want {
		t.Errorf("got %s, and json.dumps gives %s", got, want)
	}
}

func TestNumbers(t *testing.T) {
	// The columns are from JSON.stringify, repr(float(json.loads(x))) and json.dumps(json.loads(x)).
	for _, row := range [][4]string{
		{"10", "10", "10.0", "10"}, {"1.50", "1.5", "1.5", "1.5"}, {"1E2", "100", "100.0", "100.0"}, {"-0", "0", "0.0", "0"},
		{"0.0001", "0.0001", "0.0001", "0.0001"}, {"0.00001", "0.00001", "1e-05", "1e-05"}, {"1e-7", "1e-7", "1e-07", "1e-07"},
		{"10000000000000000", "10000000000000000", "1e+16", "10000000000000000"}, {"1e21", "1e+21", "1e+21", "1e+21"}, {"0e999", "0", "0.0", "0.0"},
	} {
		v := jsondoc.NewNumber(row[0])
		got := [4]string{row[0], string(rfc8785.append(nil, v, nil)), string(pythonFloats.append(nil, v, nil)), string(pythonMixed.append(nil, v, nil))}
		if got != row || isRounded(v) {
			t.Errorf("got %v, want %v; rounded: %v", got, row, isRounded(v))
		}
	}
	for _, literal := range []string{"9007199254740993", "1152921504606846976", "0.10000000000000001", "1e999", "-1e-999", "4e-324"} {
		if !isRounded(jsondoc.NewNumber(literal)) {
			t.Errorf("RFC 8785 changes the value of %s", literal)
		}
	}
}
