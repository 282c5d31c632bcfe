package jsondoc

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Bytes returns the document's text. What was not edited is the source byte for byte,
// and what is new follows the source's indentation and line ends.
func (d *Doc) Bytes() []byte {
	p := printer{src: d.Source, out: make([]byte, 0, len(d.Source)+256), style: d.style()}
	head := d.Source[:d.Root.start]
	if d.DropBOM {
		head = strings.TrimPrefix(head, BOM)
	}
	p.out = append(p.out, head...)
	p.value(d.Root, p.newline+head[len(strings.TrimRight(head, " \t")):])
	return append(p.out, d.Source[d.Root.end:]...)
}

// Pretty returns v laid out afresh, with two spaces a level and a final line end.
func (v *Value) Pretty() []byte {
	p := printer{style: style{newline: "\n", indent: "  ", colon: ": ", gap: " "}}
	p.fresh(v, "\n")
	return append(p.out, '\n')
}

// Compact returns v with no white space.
func (v *Value) Compact() []byte { return v.AppendCompact(nil) }

// AppendCompact appends v to dst with no white space.
func (v *Value) AppendCompact(dst []byte) []byte {
	p := printer{out: dst, style: style{colon: ":"}, compact: true}
	p.fresh(v, "")
	return p.out
}

type style struct {
	newline string // empty in a document of one line
	indent  string
	colon   string
	gap     string // after a comma within a line
}

func (d *Doc) style() style {
	s := style{colon: ": ", gap: " "}
	text := d.Source[d.Root.start:d.Root.end]
	if i := strings.Index(text, `":`); i >= 0 && !isSpace(text[i+2]) {
		s.colon, s.gap = ":", ""
	}
	if i := strings.IndexAny(text, "\r\n"); i >= 0 {
		if s.newline = text[i : i+1]; strings.HasPrefix(text[i:], "\r\n") {
			s.newline = "\r\n"
		}
		space := text[i:skipSpace(text, i)]
		s.indent = space[strings.LastIndexAny(space, "\r\n")+1:]
	}
	return s
}

type printer struct {
	style
	src     string
	out     []byte
	compact bool // for programs, so nothing is escaped that need not be
}

// value prints v. margin is the line end and indentation of the line on which v starts,
// or empty where new values must stay within the line.
func (p *printer) value(v *Value, margin string) {
	switch {
	case v.end != 0 && !v.edited:
		p.out = append(p.out, p.src[v.start:v.end]...)
	case v.end == 0 || v.replaced || len(v.items) == 0 || skipSpace(p.src, int(v.start)+1) == int(v.end)-1:
		p.fresh(v, margin)
	default:
		p.edited(v)
	}
}

// edited prints a container of the source, with the white space that stood around each child.
func (p *printer) edited(v *Value) {
	firstStart := skipSpace(p.src, int(v.start)+1)
	opening := p.src[v.start+1 : firstStart]
	between := p.gap
	if p.margin(opening) != "" {
		between = p.margin(opening)
	}
	p.out = append(p.out, p.src[v.start])
	for i, child := range v.items {
		lead := between
		if i == 0 {
			lead = opening
		} else if child.end != 0 && int(child.keyStart) != firstStart {
			lead = p.spaceBefore(child.keyStart)
		}
		p.out = append(p.out, lead...)
		switch {
		case v.kind == Array:
		case child.end == 0:
			p.quote(child.key)
			p.out = append(p.out, p.colon...)
		case child.renamed:
			p.quote(child.key)
			p.out = append(p.out, p.src[child.keyEnd:child.start]...)
		default:
			p.out = append(p.out, p.src[child.keyStart:child.start]...)
		}
		p.value(child, p.margin(lead))
		if i < len(v.items)-1 {
			if next := skipSpace(p.src, int(child.end)); child.end != 0 && p.src[next] == ',' {
				p.out = append(p.out, p.src[child.end:next]...)
			}
			p.out = append(p.out, ',')
		}
	}
	p.out = append(append(p.out, p.spaceBefore(v.end-1)...), p.src[v.end-1])
}

func (p *printer) spaceBefore(offset int32) string {
	return p.src[len(strings.TrimRight(p.src[:offset], " \t\r\n")):offset]
}

// margin returns the last line end in space and the indentation after it.
func (p *printer) margin(space string) string {
	i := strings.LastIndexAny(space, "\r\n")
	if i < 0 {
		return ""
	}
	return p.newline + space[i+1:]
}

func (p *printer) fresh(v *Value, margin string) {
	switch v.Kind() {
	case Absent:
		p.out = append(p.out, "null"...)
	case String:
		p.quote(v.text)
	case Array:
		if isShortList(v) {
			margin = ""
		}
		p.container(v, margin, '[', ']')
	case Object:
		p.container(v, margin, '{', '}')
	default:
		p.out = append(p.out, v.text...)
	}
}

func (p *printer) container(v *Value, margin string, opener, closer byte) {
	inner := ""
	if margin != "" && p.newline != "" {
		inner = margin + p.indent
	}
	p.out = append(p.out, opener)
	for i, child := range v.items {
		if i > 0 {
			if p.out = append(p.out, ','); inner == "" {
				p.out = append(p.out, p.gap...)
			}
		}
		p.out = append(p.out, inner...)
		if v.kind == Object {
			p.quote(child.key)
			p.out = append(p.out, p.colon...)
		}
		p.fresh(child, inner)
	}
	if inner != "" && len(v.items) > 0 {
		p.out = append(p.out, margin...)
	}
	p.out = append(p.out, closer)
}

// isShortList reports whether a list reads better on one line, as tags and modes do.
func isShortList(v *Value) bool {
	width := 0
	for _, item := range v.items {
		if width += len(item.text) + len(`"", `); item.kind >= Array || width > 56 {
			return false
		}
	}
	return true
}

func (p *printer) quote(s string) {
	// The only error is for invalid UTF-8, which AppendQuote has then replaced with U+FFFD.
	from := len(p.out)
	if p.out, _ = jsontext.AppendQuote(p.out, s); !p.compact {
		p.out = append(p.out[:from], EscapeHidden(p.out[from:])...)
	}
}

// IsHidden reports whether a character could drive a terminal, reorder text or hide in it.
// The joiners that shape scripts and emoji can't.
func IsHidden(r rune) bool {
	return unicode.IsControl(r) || r > 0xFF && r != '\u200C' && r != '\u200D' && unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp)
}

// EscapeHidden writes the hidden characters that JSON allows raw in its strings as \u escapes. The data stays the same.
func EscapeHidden(json []byte) []byte {
	isRaw := func(r rune) bool { return r >= 0x7F && IsHidden(r) }
	if !slices.ContainsFunc(json, func(c byte) bool { return c >= 0x7F }) || !bytes.ContainsFunc(json, isRaw) {
		return json
	}
	var out []byte
	for _, r := range string(json) {
		if !isRaw(r) {
			out = utf8.AppendRune(out, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out
}
