package jsondoc

import (
	"bytes"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// The limits on any input.
const (
	MaxBytes = 4 << 20
	MaxDepth = 64
)

// BOM is the UTF-8 byte-order mark.
const BOM = "\uFEFF"

// A Doc is a parsed file.
type Doc struct {
	// Source is the text that was parsed. Spans are offsets into it.
	Source string
	Root   *Value
	// DropBOM makes Bytes leave out the source's byte-order mark.
	DropBOM bool
}

// HasBOM reports whether the source starts with a byte-order mark.
func (d *Doc) HasBOM() bool { return strings.HasPrefix(d.Source, BOM) }

// Parse reads one JSON value. Its error is always an [*Error]. It keeps no reference to data.
func Parse(data []byte) (*Doc, error) {
	if len(data) > MaxBytes {
		return nil, &Error{Code: TooLarge, Line: 1, Column: 1,
			Message: "the input is over 4 MiB, the limit for a card; check that this is the right file"}
	}
	p := parsers.Get().(*parser)
	defer p.release()
	body := bytes.TrimPrefix(data, []byte(BOM))
	p.src, p.base = string(data), len(data)-len(body)
	p.pos = p.base
	p.dec.Reset(bytes.NewBuffer(body), jsontext.AllowDuplicateNames(true))

	root, err := p.value(1)
	if err != nil {
		return nil, diagnose(p.src, p.base, err)
	}
	if rest := skipSpace(p.src, p.pos); rest < len(p.src) {
		return nil, diagnose(p.src, p.base, &fault{offset: rest})
	}
	return &Doc{Source: p.src, Root: root}, nil
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

type parser struct {
	dec       jsontext.Decoder
	src       string
	base, pos int      // where the decoder's input starts in src, and where its last token ended
	open      []*Value // children of the containers that are not closed yet
	values    []Value  // nodes and child lists are cut from blocks, which makes few allocations
	lists     []*Value
}

func (p *parser) release() {
	clear(p.open[:cap(p.open)])
	p.src, p.open, p.values, p.lists = "", p.open[:0], nil, nil
	parsers.Put(p)
}

// blockSize guesses how many values are left, from the usual density of a card.
func (p *parser) blockSize() int { return min((len(p.src)-p.pos)/48+8, 4096) }

// token reads the next token, and returns where it starts and a scalar's text.
func (p *parser) token() (kind jsontext.Kind, start int, text string, err error) {
	tok, err := p.dec.ReadToken()
	if err != nil {
		return 0, 0, "", err
	}
	start = p.pos
	for c := p.src[start]; c <= ' ' || c == ',' || c == ':'; c = p.src[start] {
		start++
	}
	p.pos = p.base + int(p.dec.InputOffset())
	kind, text = tok.Kind(), p.src[start:p.pos]
	if kind == '"' {
		if text = text[1 : len(text)-1]; strings.IndexByte(text, '\\') >= 0 {
			text = tok.String()
		}
	}
	return kind, start, text, nil
}

// value reads the next value. It returns nil at the end of a list.
func (p *parser) value(depth int) (*Value, error) {
	kind, start, text, err := p.token()
	if err != nil || kind == ']' {
		return nil, err
	}
	if len(p.values) == 0 {
		p.values = make([]Value, p.blockSize())
	}
	v := &p.values[0]
	p.values = p.values[1:]
	v.keyStart, v.keyEnd, v.start = int32(start), int32(start), int32(start)
	switch kind {
	case '{', '[':
		if v.kind = Array; kind == '{' {
			v.kind = Object
		}
		if depth > MaxDepth {
			return nil, &fault{offset: start, tooDeep: true}
		}
		err = p.children(v, depth)
	case '"':
		v.kind, v.text = String, text
	case '0':
		v.kind, v.text = Number, text
	case 'n':
		v.kind, v.text = Null, text
	default:
		v.kind, v.text = Bool, text
	}
	v.end = int32(p.pos)
	return v, err
}

func (p *parser) children(v *Value, depth int) error {
	first := len(p.open)
	for {
		child, err := p.child(v.kind, depth+1)
		if err != nil {
			return err
		}
		if child == nil {
			break
		}
		child.parent, child.index = v, int32(len(p.open)-first)
		if v.kind == Object {
			v.noteKey(child.key)
		}
		p.open = append(p.open, child)
	}
	n := len(p.open) - first
	if len(p.lists) < n {
		p.lists = make([]*Value, n+p.blockSize())
	}
	v.items, p.lists = p.lists[:n:n], p.lists[n:]
	copy(v.items, p.open[first:])
	p.open = p.open[:first]
	return nil
}

// child reads an element or a member. It returns nil at the container's end.
func (p *parser) child(container Kind, depth int) (*Value, error) {
	if container == Array {
		return p.value(depth)
	}
	kind, keyStart, key, err := p.token()
	if err != nil || kind == '}' {
		return nil, err
	}
	keyEnd := p.pos
	member, err := p.value(depth)
	if err != nil {
		return nil, err
	}
	member.key, member.keyStart, member.keyEnd = key, int32(keyStart), int32(keyEnd)
	return member, nil
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func skipSpace(s string, i int) int {
	for i < len(s) && isSpace(s[i]) {
		i++
	}
	return i
}
