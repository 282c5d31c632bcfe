package report

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentcard/agentcard/internal/jsondoc"
)

// AppendJSON appends a value as indented JSON, in which prefix starts every line but the first.
// A nil slice is written as [], and maps are sorted. It panics on a type that JSON can't hold.
func AppendJSON(dst []byte, v any, prefix string) []byte {
	// File names need not be UTF-8, and must not stop a report.
	data, err := json.Marshal(v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.WithIndent("  "), jsontext.WithIndentPrefix(prefix))
	if err != nil {
		panic(err)
	}
	return append(dst, jsondoc.EscapeHidden(data)...)
}
