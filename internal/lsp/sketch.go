package lsp

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentcard/agentcard/internal/jsondoc"
)

// A sketch is the tree that half-typed JSON seems to be on its way to. It forgives
// missing commas, values, quotes and brackets, so that help works while someone types.
type sketch struct {
	root *jsondoc.Value
	// spans holds where each value stands.
	spans  map[*jsondoc.Value]span
	cursor cursor
}

// A cursor is a place in a sketch where a key or a value stands, or could.
type cursor struct {
	// in is the object or list around it. It is nil where nothing can stand.
	in    *jsondoc.Value
	onKey bool
	// key is the key that it is on, or whose value it is on.
	key string
	// token is what has been typed there, and may be empty.
	token token
	// before and after are the tokens on either side.
	before, after token
}

// isTaken reports whether the object has that key, or the list that string, other than at the cursor.
func (c cursor) isTaken(name string) bool {
	if c.token.text == name && (!c.onKey || c.after.kind == ':') {
		return false
	}
	return slices.ContainsFunc(c.in.Children(), func(v *jsondoc.Value) bool { return c.onKey && v.Key() == name || !c.onKey && v.Text() == name })
}

// A token is a bracket, a comma, a colon, a string (of the kind '"') or a bare word ('w').
type token struct {
	span
	kind byte
	text string
}

func (t token) isScalar() bool   { return t.kind == '"' || t.kind == 'w' }
func (t token) endsValue() bool  { return t.isScalar() || t.kind == '}' || t.kind == ']' }
func (t token) startsItem() bool { return t.isScalar() || t.kind == '{' || t.kind == '[' }

const separators = " \t\r\n{}[],:\""

// tokenize also returns the index of the token at the cursor. Between tokens, it puts an empty word there.
func tokenize(content string, at int) (tokens []token, current int) {
	current = -1
	for i := len(content) - len(strings.TrimPrefix(content, jsondoc.BOM)); i <= len(content); {
		startsWord := i < len(content) && strings.IndexByte(separators, content[i]) < 0
		if i == at && current < 0 && !startsWord && !strings.HasPrefix(content[i:], `"`) {
			current, tokens = len(tokens), append(tokens, token{span: span{i, i}, kind: 'w'})
		}
		if i == len(content) || strings.IndexByte(" \t\r\n", content[i]) >= 0 {
			i++
			continue
		}
		t, open := token{span: span{i, i + 1}, kind: content[i]}, startsWord
		if startsWord {
			for t.end < len(content) && strings.IndexByte(separators, content[t.end]) < 0 {
				t.end++
			}
			t.kind, t.text = 'w', content[i:t.end]
		} else if t.kind == '"' {
			t, open = readString(content, i, at)
		}
		if current < 0 && t.isScalar() && t.start <= at && (at < t.end || at == t.end && open) {
			current = len(tokens)
		}
		tokens, i = append(tokens, t), t.end
	}
	return tokens, current
}

// readString ends a string that lacks its closing quote at the cursor, or else at the end of the line.
func readString(content string, start, at int) (t token, open bool) {
	end, closed := nextQuote(content, start+1)
	if start < at && at <= end {
		// The quote that was found may open the next string. It does if the line's quotes don't pair up.
		for next, more := end, closed; more; closed = closed != more {
			next, more = nextQuote(content, next+1)
		}
		if !closed {
			end = at
		}
	}
	t = token{span: span{start, end}, kind: '"', text: content[start+1 : end]}
	if closed {
		t.end++
	}
	if strings.Contains(t.text, `\`) {
		plain, _ := jsontext.AppendUnquote(nil, content[start:t.end]) // up to a faulty escape
		t.text = string(plain)
	}
	return t, !closed
}

// nextQuote returns the offset of the next quote that is not escaped, or else of the end of the line.
func nextQuote(content string, i int) (offset int, found bool) {
	for escaped := false; i < len(content) && content[i] != '\n' && content[i] != '\r'; i++ {
		if content[i] == '"' && !escaped {
			return i, true
		}
		escaped = !escaped && content[i] == '\\'
	}
	return i, false
}

// newSketch reads a text with the cursor at an offset, or with none at -1.
func newSketch(content string, at int) *sketch {
	s := &sketch{root: jsondoc.NewObject(), spans: map[*jsondoc.Value]span{}}
	tokens, current := tokenize(content, at)
	neighbour := func(i int) token {
		if i < 0 || i >= len(tokens) {
			return token{}
		}
		return tokens[i]
	}
	var open []*jsondoc.Value
	key := ""
	for i, t := range tokens {
		if len(open) == 0 {
			if t.kind == '{' && len(s.spans) == 0 {
				open, s.spans[s.root] = append(open, s.root), span{t.start, len(content)}
			}
			continue
		}
		in, before, after := open[len(open)-1], neighbour(i-1), neighbour(i+1)
		onKey := in.Kind() == jsondoc.Object && t.isScalar() && (before.kind != ':' || after.kind == ':' && i != current)
		if onKey {
			key = t.text
		}
		if i == current {
			s.cursor = cursor{in: in, onKey: onKey, key: key, token: t, before: before, after: after}
		}
		switch {
		case t.kind == '}' || t.kind == ']':
			s.spans[in], open = span{s.spans[in].start, t.end}, open[:len(open)-1]
		case !t.startsItem() || onKey || t.start == t.end:
		case len(open) > jsondoc.MaxDepth:
			return s
		default:
			v := in.Append(valueOf(t).As(key))
			if s.spans[v] = t.span; !t.isScalar() {
				open, s.spans[v] = append(open, v), span{t.start, len(content)}
			}
		}
	}
	return s
}

func valueOf(t token) *jsondoc.Value {
	switch t.kind {
	case '{':
		return jsondoc.NewObject()
	case '[':
		return jsondoc.NewArray()
	}
	return jsondoc.NewString(t.text)
}
