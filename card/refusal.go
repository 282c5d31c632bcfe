package card

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// A Code names the reason for a refusal.
type Code string

// The codes. Parse gives the first five; discovery and the catalog give the others.
const (
	InputMalformed       Code = jsondoc.Malformed
	InputTruncated       Code = jsondoc.Truncated
	InputEncodingInvalid Code = jsondoc.EncodingInvalid
	InputTooLarge        Code = jsondoc.TooLarge
	FormatMismatch       Code = "FORMAT_MISMATCH"
	InputSemanticInvalid Code = "INPUT_SEMANTIC_INVALID"
	AddressNotAllowed    Code = "ADDRESS_NOT_ALLOWED"
	SourceConflict       Code = "SOURCE_CONFLICT"
)

// A Refusal says why an input is not taken, and what to do. Line and Column start at 1,
// and are 0 where the refusal concerns no place in the text.
type Refusal struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
}

func (r *Refusal) Error() string {
	if r.Line == 0 {
		return fmt.Sprintf("%s: %s", r.Code, r.Message)
	}
	return fmt.Sprintf("%s at line %d, column %d: %s", r.Code, r.Line, r.Column, r.Message)
}

// mismatch says what a JSON value is if it is no card, and is empty for a card.
func mismatch(root *jsondoc.Value) string {
	if other := otherFormat(root); other != "" {
		return "this looks like " + other + ", not an Agent Card; give the agent's agent-card.json, or write one with `agentcard init`"
	}
	if hasCardMarks(root) {
		return ""
	}
	for _, child := range root.Children() {
		if otherFormat(child) == "" && hasCardMarks(child) && child.Get("name") != nil {
			return fmt.Sprintf("this is no Agent Card, but there seems to be one inside it, at %.80s; save each card as a file of its own", child.Pointer())
		}
	}
	what := root.Kind().String()
	if root.Kind() == jsondoc.Object {
		what = "an object without skills or an endpoint"
	}
	return "this JSON is " + what + ", not an Agent Card; write one with `agentcard init`"
}

func otherFormat(v *jsondoc.Value) string {
	has := func(key string) bool { return v.Get(key) != nil }
	isVersion := func(key string) bool { return v.Get(key).Text() != "" && !strings.Contains(v.Get(key).Text(), "/") }
	switch {
	case isVersion("openapi"), isVersion("swagger"): // a card may link to its OpenAPI document under these names
		return "an OpenAPI document"
	case strings.Contains(strings.ToLower(v.Get("type").Str()), "eip-8004"):
		return "an ERC-8004 registration file"
	case has("name_for_model"):
		return "an AI plugin manifest"
	case has("skills") || has("supportedInterfaces"):
		return ""
	case has("openapi") && has("paths"):
		return "an OpenAPI document"
	case has("serverInfo"), has("tools"), has("remotes"), has("mcpServers"):
		return "an MCP server description"
	case has("specVersion") && has("entries"):
		return "an AI Catalog listing of several cards"
	case has("jsonrpc"):
		return "a JSON-RPC message"
	}
	return ""
}

func hasCardMarks(v *jsondoc.Value) bool {
	has := func(key string) bool { return v.Get(key) != nil || spec.Get(v, key) != nil }
	return has("skills") || has("supportedInterfaces") || has("defaultInputModes") || has("url") && (has("capabilities") || has("version"))
}

var quotedKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"([^"\n]{1,80})"\s*:`) })

// MayBeCard reports whether text that is not well-formed JSON could be a damaged card.
// It is false only where the keys plainly belong to something else, as in a tsconfig.json with comments.
func MayBeCard(data []byte) bool {
	data = bytes.ReplaceAll(data, []byte{0}, nil) // enough to see the keys of UTF-16
	marks := []string{`"skills"`, "'skills'", "“skills”", "supportedInterfaces", "defaultInputModes", "preferredTransport"}
	if slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(data, []byte(mark)) }) {
		return true
	}
	keys, known := quotedKey().FindAllSubmatch(data[:min(len(data), 64<<10)], 200), 0
	for _, key := range keys {
		for _, t := range []*spec.Type{spec.Card, spec.Provider, spec.Capabilities} {
			if t.Field(string(key[1])) != nil {
				known++
				break
			}
		}
	}
	return 2*known >= len(keys)
}
