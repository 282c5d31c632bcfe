package sign

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentcard/agentcard/internal/jsondoc"
)

// A dialect is a way to write JSON with sorted keys and no white space.
type dialect struct {
	compare func(a, b string) int
	quote   func(dst []byte, s string) []byte
	number  func(dst []byte, literal string) []byte
}

var (
	rfc8785 = dialect{compareUTF16, appendQuoted, appendNumber}
	// Python's json.dumps. In 1.x every number has passed through a protobuf double.
	pythonFloats = dialect{strings.Compare, appendASCII, appendPythonFloat}
	pythonMixed  = dialect{strings.Compare, appendASCII, appendPythonNumber}
)

// append writes v with those members that keep allows. A nil keep allows all.
func (d *dialect) append(dst []byte, v *jsondoc.Value, keep func(*jsondoc.Value) bool) []byte {
	switch v.Kind() {
	case jsondoc.String:
		return d.quote(dst, v.Text())
	case jsondoc.Number:
		return d.number(dst, v.Text())
	case jsondoc.Array:
		dst = append(dst, '[')
		for i, element := range v.Elements() {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = d.append(dst, element, keep)
		}
		return append(dst, ']')
	case jsondoc.Object:
		members := make([]*jsondoc.Value, 0, 24)
		for _, member := range v.Members() {
			if keep == nil || keep(member) {
				members = append(members, member)
			}
		}
		slices.SortFunc(members, func(a, b *jsondoc.Value) int { return d.compare(a.Key(), b.Key()) })
		dst = append(dst, '{')
		for i, member := range members {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = d.append(append(d.quote(dst, member.Key()), ':'), member, keep)
		}
		return append(dst, '}')
	}
	return append(dst, v.Text()...)
}

// compareUTF16 orders by UTF-16 code units, which puts U+E000 to U+FFFF after the supplementary planes.
func compareUTF16(a, b string) int {
	rank := func(c byte) int {
		if c == 0xEE || c == 0xEF { // the first bytes of exactly that range
			return int(c) + 0x100
		}
		return int(c)
	}
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return cmp.Compare(rank(a[i]), rank(b[i]))
		}
	}
	return cmp.Compare(len(a), len(b))
}

func appendQuoted(dst []byte, s string) []byte {
	dst, _ = jsontext.AppendQuote(dst, s) // fails only on invalid UTF-8, which the parser has refused
	return dst
}

func appendASCII(dst []byte, s string) []byte {
	start := len(dst)
	dst = appendQuoted(dst, s)
	if !strings.ContainsFunc(s, func(r rune) bool { return r > '~' }) {
		return dst
	}
	quoted := string(dst[start:])
	dst = dst[:start]
	for _, r := range quoted {
		if r <= '~' {
			dst = utf8.AppendRune(dst, r)
			continue
		}
		for _, unit := range utf16.AppendRune(make([]uint16, 0, 2), r) {
			dst = fmt.Appendf(dst, `\u%04x`, unit)
		}
	}
	return dst
}

// parseNumber gives an infinity for a literal that is out of range.
func parseNumber(literal string) float64 {
	f, _ := strconv.ParseFloat(literal, 64)
	return f
}

func appendNumber(dst []byte, literal string) []byte {
	switch f := parseNumber(literal); {
	case math.IsInf(f, 0): // RFC 8785 has no such number, and Go's SDK leaves it as it stands
		return append(dst, literal...)
	case f == 0:
		return append(dst, '0')
	default:
		return jsontext.AppendFloat(dst, f, 64)
	}
}

// appendPythonFloat follows repr(float).
func appendPythonFloat(dst []byte, literal string) []byte {
	f := parseNumber(literal)
	switch size := math.Abs(f); {
	case literal == "-0": // read as an integer, which has no sign
		return append(dst, "0.0"...)
	case f != 0 && (size < 1e-4 || size >= 1e16):
		return strconv.AppendFloat(dst, f, 'e', -1, 64)
	case f == math.Trunc(f):
		return strconv.AppendFloat(dst, f, 'f', 1, 64)
	}
	return strconv.AppendFloat(dst, f, 'f', -1, 64)
}

func appendPythonNumber(dst []byte, literal string) []byte {
	switch {
	case strings.ContainsAny(literal, ".eE"):
		return appendPythonFloat(dst, literal)
	case literal == "-0":
		return append(dst, '0')
	}
	return append(dst, literal...)
}

// isRounded reports whether v is a number whose value RFC 8785 changes, as it does 2^53+1.
func isRounded(v *jsondoc.Value) bool {
	if v.Kind() != jsondoc.Number {
		return false
	}
	// A double is within a factor of ten of its literal, so the same digits mean the same value.
	digits := func(literal string) string {
		mantissa, _, _ := strings.Cut(strings.ToLower(literal), "e")
		return strings.Trim(strings.Replace(mantissa, ".", "", 1), "-0")
	}
	return digits(v.Text()) != digits(strconv.FormatFloat(parseNumber(v.Text()), 'e', -1, 64))
}
