// Package normal writes a card without what is no change: white space, escapes, the order of keys
// and of lists that are sets, and the bytes of signatures. The fingerprint is the hash of this form,
// and the diff is empty exactly when two cards have the same one.
//
// Fingerprints are stored, so the form is frozen. For that reason it has its own table of
// lists, and takes nothing from internal/spec, which grows with the protocol.
package normal

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentcard/agentcard/internal/jsondoc"
)

// A place says what a value is, as far as the normal form cares.
type place uint8

const (
	anywhere place = iota
	version        // a number here is a name: 1.10 is not 1.1
	root
	skills
	skill
	capabilities
	interfaces
	endpoint
	set
	requirements // every list in here is a set
	signatures
)

func (p place) member(key string) place {
	switch p {
	case requirements:
		return requirements
	case capabilities:
		if key == "extensions" {
			return set
		}
	case endpoint:
		if key == "protocolVersion" || key == "protocol_version" {
			return version
		}
	case skill:
		switch key {
		case "id":
			return version
		case "tags", "examples", "inputModes", "input_modes", "outputModes", "output_modes":
			return set
		case "security", "securityRequirements", "security_requirements":
			return requirements
		}
	case root:
		switch key {
		case "version", "protocolVersion", "protocol_version":
			return version
		case "skills":
			return skills
		case "capabilities":
			return capabilities
		case "supportedInterfaces", "supported_interfaces":
			return interfaces
		case "defaultInputModes", "default_input_modes", "defaultOutputModes", "default_output_modes":
			return set
		case "security", "securityRequirements", "security_requirements":
			return requirements
		case "signatures":
			return signatures
		}
	}
	return anywhere
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Fingerprint returns the SHA-256 of a card's normal form, in hexadecimal.
func Fingerprint(card *jsondoc.Value) string {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = appendValue((*buffer)[:0], card, root)
	sum := sha256.Sum256(*buffer)
	return hex.EncodeToString(sum[:])
}

// Field returns the normal form of a member of the card, as JSON.
func Field(member *jsondoc.Value) string {
	return string(appendValue(nil, member, root.member(member.Key())))
}

// Skill returns the normal form of a skill, as JSON.
func Skill(v *jsondoc.Value) string {
	start, end := v.Span()
	return string(appendValue(make([]byte, 0, end-start), v, skill))
}

// Value returns the normal form of a value of which nothing is known, as JSON. Its lists keep their order.
func Value(v *jsondoc.Value) string { return string(appendValue(nil, v, anywhere)) }

func appendValue(dst []byte, v *jsondoc.Value, at place) []byte {
	switch v.Kind() {
	case jsondoc.Object:
		return appendObject(dst, v.Members(), at)
	case jsondoc.Array:
		return appendList(dst, v.Elements(), at)
	case jsondoc.String:
		return appendString(dst, v.Str())
	case jsondoc.Number:
		if at != version {
			return appendNumber(dst, v.Text())
		}
	}
	return append(dst, v.Text()...)
}

func appendString(dst []byte, s string) []byte {
	dst, _ = jsontext.AppendQuote(dst, s) // the parser lets no invalid UTF-8 through
	return dst
}

// appendObject keeps repeated keys in their order, since the last one counts.
func appendObject(dst []byte, members []*jsondoc.Value, at place) []byte {
	sorted := append(make([]*jsondoc.Value, 0, 24), members...)
	slices.SortStableFunc(sorted, func(a, b *jsondoc.Value) int { return strings.Compare(a.Key(), b.Key()) })
	dst = append(dst, '{')
	for i, member := range sorted {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(appendString(dst, member.Key()), ':')
		dst = appendValue(dst, member, at.member(member.Key()))
	}
	return append(dst, '}')
}

func appendList(dst []byte, elements []*jsondoc.Value, at place) []byte {
	inner := anywhere
	switch at {
	case skills:
		inner = skill
	case interfaces:
		inner = endpoint
	case requirements:
		inner = requirements
	}
	dst = append(dst, '[')
	start, items := len(dst), make([][]byte, 0, 16)
	for _, element := range elements {
		from := len(dst)
		if at == signatures {
			dst = append(dst, Signer(element).Normal...)
		} else {
			dst = appendValue(dst, element, inner)
		}
		items = append(items, dst[from:])
	}
	if at == skills || at == set || at == requirements || at == signatures {
		slices.SortFunc(items, bytes.Compare)
	}
	if at == signatures { // one key signs once for each canonical form
		items = slices.CompactFunc(items, bytes.Equal)
	}
	end := len(dst)
	for i, item := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(dst, item...)
	}
	return append(append(dst[:start], dst[end:]...), ']')
}

// appendNumber writes 10, 10.0 and 1e1 alike. It works on the digits, so nothing is rounded.
func appendNumber(dst []byte, literal string) []byte {
	mantissa, power, scientific := strings.Cut(strings.ToLower(literal), "e")
	exponent, err := strconv.ParseInt(power, 10, 32)
	if scientific && err != nil {
		return append(dst, literal...)
	}
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(mantissa, "-"), ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	point := int64(len(digits)-len(fraction)) + exponent
	if digits = strings.TrimRight(digits, "0"); digits == "" {
		return append(dst, '0')
	}
	if literal[0] == '-' {
		dst = append(dst, '-')
	}
	switch n := int64(len(digits)); {
	case point > 21 || point < -6:
		return strconv.AppendInt(append(append(dst, digits...), 'e'), point-n, 10)
	case point >= n:
		return append(dst, digits+strings.Repeat("0", int(point-n))...)
	case point > 0:
		return append(dst, digits[:point]+"."+digits[point:]...)
	}
	return append(dst, "0."+strings.Repeat("0", int(-point))+digits...)
}
