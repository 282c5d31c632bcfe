package jsondoc_test

import (
	"math/rand/v2"
	"testing"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/testenv"
)

func TestEditsKeepTheRestOfTheText(t *testing.T) {
	nested := func() *jsondoc.Value { return jsondoc.NewObject(jsondoc.NewStrings("x", "y").As("list")) }
	for name, test := range map[string]struct {
		before string
		edit   func(root *jsondoc.Value)
		after  string
	}{
		"replace":  {`{ "a" :"\u0041" , "b":1e3 }`, func(v *jsondoc.Value) { v.Set("b", jsondoc.NewBool(true)) }, `{ "a" :"\u0041" , "b":true }`},
		"equal":    {`{"a": "\u0041"}`, func(v *jsondoc.Value) { v.Set("a", jsondoc.NewString("A")) }, `{"a": "\u0041"}`},
		"rename":   {`{"a"  : [ 1 ]}`, func(v *jsondoc.Value) { v.Get("a").Rename("b") }, `{"b"  : [ 1 ]}`},
		"hidden":   {`{}`, func(v *jsondoc.Value) { v.Set("a", jsondoc.NewString("é\u009b\U000E0041")) }, `{"a": "é\u009b\udb40\udc41"}`},
		"first":    {`["a", "b", "c"]`, func(v *jsondoc.Value) { v.Elements()[0].Remove() }, `["b", "c"]`},
		"last":     {"{\n  \"a\": 1,\n\n  \"b\": 2,\n  \"c\": 3\n}\n", func(v *jsondoc.Value) { v.Delete("c") }, "{\n  \"a\": 1,\n\n  \"b\": 2\n}\n"},
		"only":     {"{\n  \"a\": 1\n}", func(v *jsondoc.Value) { v.Delete("a") }, "{}"},
		"minified": {`{"a":1}`, func(v *jsondoc.Value) { v.Set("b", nested()) }, `{"a":1,"b":{"list":["x","y"]}}`},
		"front":    {`{"a": 1}`, func(v *jsondoc.Value) { v.Insert(0, jsondoc.NewBool(true).As("b")) }, `{"b": true, "a": 1}`},
		"tabs and CRLF": {
			"\uFEFF{\r\n\t\"a\": {}\r\n}\r\n", func(v *jsondoc.Value) { v.Get("a").Set("b", nested()) },
			"\uFEFF{\r\n\t\"a\": {\r\n\t\t\"b\": {\r\n\t\t\t\"list\": [\"x\", \"y\"]\r\n\t\t}\r\n\t}\r\n}\r\n",
		},
	} {
		doc := parse(t, test.before)
		if test.edit(doc.Root); string(doc.Bytes()) != test.after {
			t.Errorf("%s: got %q, want %q", name, doc.Bytes(), test.after)
		}
	}
}

func TestTheTextAlwaysSaysWhatTheTreeSays(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, file := range testenv.Mutants(t, 1, 300) {
		doc := parse(t, string(file.Data))
		for range 6 {
			var values []*jsondoc.Value
			doc.Root.Walk(func(v *jsondoc.Value) { values = append(values, v) })
			switch v, other := values[random.IntN(len(values))], values[random.IntN(len(values))]; {
			case v == doc.Root:
			case random.IntN(3) == 0:
				v.Remove()
			case random.IntN(2) == 0:
				v.Replace(other)
			default:
				v.Parent().Insert(random.IntN(v.Parent().Len()+1), other.As("new\n"))
			}
		}
		if !jsondoc.Equal(parse(t, string(doc.Bytes())).Root, doc.Root) {
			t.Fatalf("%s: the text\n%s\nis not the tree\n%s", file.Path, doc.Bytes(), doc.Root.Pretty())
		}
	}
}
