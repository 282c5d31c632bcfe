package jsondoc_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/testenv"
)

func parse(t testing.TB, text string) *jsondoc.Doc {
	t.Helper()
	doc, err := jsondoc.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return doc
}

func TestRefusalsNameTheCause(t *testing.T) {
	for _, test := range []struct {
		text, code, cause string
		line, column      int
	}{
		{"", jsondoc.Malformed, "empty", 1, 1},
		{"\uFEFF \n", jsondoc.Malformed, "empty", 1, 1},
		{"\n<!doctype html>", jsondoc.Malformed, "HTML", 2, 1},
		{"{\"a\": 1,\r\n}", jsondoc.Malformed, "trailing comma", 1, 8},
		{`{"a": [1, ]}`, jsondoc.Malformed, "trailing comma", 1, 9},
		{"{\n  // note\n}", jsondoc.Malformed, "comment", 2, 3},
		{"{} /* note */", jsondoc.Malformed, "comment", 1, 4},
		{`{“a”: 1}`, jsondoc.Malformed, "curly quotes", 1, 2},
		{"{\"a\": \"b”\n}", jsondoc.Malformed, "curly quotes", 1, 10},
		{`{'a': 1}`, jsondoc.Malformed, "single quotes", 1, 2},
		{`{"潮": True}`, jsondoc.Malformed, "true, false", 1, 7},
		{`{name: 1}`, jsondoc.Malformed, "double quotes", 1, 2},
		{"{\"a\": 1\n\"b\": 2}", jsondoc.Malformed, "comma is missing", 2, 1},
		{"{\u00A0}", jsondoc.Malformed, "U+00A0", 1, 2},
		{`{"a": "C:\dir"}`, jsondoc.Malformed, "backslash", 1, 10},
		{"```json\n{}\n```", jsondoc.Malformed, "code fence", 1, 1},
		{"name: Tides", jsondoc.Malformed, "not JSON", 1, 1},
		{"{}\n{}", jsondoc.Malformed, "more text", 2, 1},
		{"{\n\"a\": [1, 2", jsondoc.Truncated, "cut off", 2, 11},
		{"{\"a\": \"b\n", jsondoc.Truncated, "cut off", 1, 9},
		{"{\"a\": \"\xe6\xbd", jsondoc.Truncated, "cut off", 1, 10},
		{"{\"a\": \"caf\xe9\"}", jsondoc.EncodingInvalid, "0xE9", 1, 11},
		{"\xff\xfe{\x00}\x00", jsondoc.EncodingInvalid, "UTF-16", 1, 1},
		{"{\x00}\x00", jsondoc.EncodingInvalid, "UTF-16", 1, 1},
		{`{"a": "\ud800"}`, jsondoc.EncodingInvalid, "surrogate", 1, 8},
		{strings.Repeat("[", 65), jsondoc.TooLarge, "64", 1, 65},
		{strings.Repeat(" ", jsondoc.MaxBytes) + "1", jsondoc.TooLarge, "4 MiB", 1, 1},
	} {
		_, err := jsondoc.Parse([]byte(test.text))
		got, ok := errors.AsType[*jsondoc.Error](err)
		if !ok || got.Code != test.code || !strings.Contains(got.Message, test.cause) || got.Line != test.line || got.Column != test.column {
			t.Errorf("%.40q: got %#v, want %s about %q at %d:%d", test.text, got, test.code, test.cause, test.line, test.column)
		}
	}
}

func TestInputsAtTheLimitsAreRead(t *testing.T) {
	parse(t, strings.Repeat("[", 64)+strings.Repeat("]", 64))
	parse(t, strings.Repeat(" ", jsondoc.MaxBytes-1)+"1")
}

func TestEveryPrefixOfACardIsTruncated(t *testing.T) {
	text := `{"名": "潮\u00e9\ud83c\udf0a", "n": [-1.5e+3, true, null], "o": {}}`
	for n := 1; n < len(text); n++ {
		_, err := jsondoc.Parse([]byte(text[:n]))
		if got, ok := errors.AsType[*jsondoc.Error](err); !ok || got.Code != jsondoc.Truncated {
			t.Errorf("%q: got %v", text[:n], err)
		}
	}
}

func TestTheTreeKeepsWhatDecodersDrop(t *testing.T) {
	doc := parse(t, "\uFEFF"+`{"b": 1.50, "a/~": ["\u00e9"], "b": 9007199254740993}`)
	if got, want := string(doc.Root.Compact()), `{"b":1.50,"a/~":["é"],"b":9007199254740993}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := doc.Root.Get("b").Text(); got != "9007199254740993" {
		t.Errorf("the last duplicate should count, got %s", got)
	}
	v := doc.Root.At("/a~1~0/0")
	if start, end := v.Span(); v.Pointer() != "/a~1~0/0" || doc.Source[start:end] != `"\u00e9"` {
		t.Errorf("got %s at %d to %d", v.Pointer(), start, end)
	}
}

func FuzzParse(f *testing.F) {
	for _, file := range testenv.Cards(f)[:4] {
		f.Add(file.Data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		doc, err := jsondoc.Parse(data)
		if err != nil {
			if refusal, ok := errors.AsType[*jsondoc.Error](err); !ok || refusal.Line < 1 || refusal.Code == jsondoc.Malformed && json.Valid(data) {
				t.Fatalf("refused with %#v", err)
			}
			return
		}
		if !json.Valid([]byte(strings.TrimPrefix(doc.Source, jsondoc.BOM))) || string(doc.Bytes()) != string(data) {
			t.Fatal("read what is no JSON, or changed it")
		}
		if !jsondoc.Equal(doc.Root, parse(t, string(doc.Root.Pretty())).Root) {
			t.Fatal("printing changed the data")
		}
	})
}
