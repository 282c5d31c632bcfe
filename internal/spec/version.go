// Package spec holds the fields of every A2A version as data. Validation, the JSON Schema,
// editor and form help, and signing defaults all come from the one table in fields.go.
package spec

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
)

// Versions is a set of A2A versions. A release that left the card alone shares the bit before it.
type Versions uint8

// The releases that changed the card.
const (
	V010 Versions = 1 << iota
	V020
	V021
	V022
	V024
	V025
	V030
	V100
)

// Common sets.
const (
	V02x   = V020 | V021 | V022 | V024 | V025
	Legacy = V010 | V02x | V030
	Dual   = V030 | V100
	All    = Legacy | V100
)

// The protocol versions that this module writes.
const (
	LegacyProtocol  = "0.3.0"
	CurrentProtocol = "1.0"
)

// since returns v and every later version.
func since(v Versions) Versions { return All &^ (v - 1) }

// Has reports whether the sets overlap.
func (v Versions) Has(other Versions) bool { return v&other != 0 }

// Latest returns the newest version of the set.
func (v Versions) Latest() Versions { return Versions(uint(1) << bits.Len8(uint8(v)) >> 1) }

// String names the set by its newest Major.Minor, or as "dual".
func (v Versions) String() string {
	switch latest := v.Latest(); {
	case v == Dual:
		return "dual"
	case latest == V100:
		return "1.0"
	case latest == V030:
		return "0.3"
	case latest == V010:
		return "0.1"
	}
	return "0.2"
}

// A Release is a protocol version as a card states it.
type Release struct {
	Major, Minor int
	Patch        int // -1 when not stated
}

// ParseRelease reads "0.3", "0.3.0" or "v1.0". It passes over a pre-release suffix.
func ParseRelease(text string) (Release, bool) {
	text, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimSpace(text), "v"), "-")
	numbers, n := [3]int{0, 0, -1}, 0
	for part := range strings.SplitSeq(text, ".") {
		if n == len(numbers) || part == "" {
			return Release{}, false
		}
		number, err := strconv.ParseUint(part, 10, 16)
		if err != nil {
			return Release{}, false
		}
		numbers[n] = int(number)
		n++
	}
	return Release{numbers[0], numbers[1], numbers[2]}, true
}

// MajorMinor returns the part of a version that counts for compatibility.
// Text that is no version comes back as it is.
func MajorMinor(text string) string {
	r, ok := ParseRelease(text)
	if !ok {
		return text
	}
	return strconv.Itoa(r.Major) + "." + strconv.Itoa(r.Minor)
}

// Version returns the release's bit, or the nearest one for a version that was never released.
func (r Release) Version() Versions {
	switch {
	case r.Major > 0:
		return V100
	case r.Minor >= 3:
		return V030
	case r.Minor <= 1:
		return V010
	case r.Patch < 0 || r.Patch >= 5:
		return V025
	}
	return [...]Versions{V020, V021, V022, V022, V024}[r.Patch]
}

// Exists reports whether A2A made this release. Any 1.0 patch counts, since patches don't change the protocol.
func (r Release) Exists() bool {
	if r.Major == 0 {
		return r.Minor == 2 && r.Patch <= 6 || (r.Minor == 1 || r.Minor == 3) && r.Patch <= 0
	}
	return r.Major == 1 && r.Minor == 0
}

// Parse reads the name that a user gives to a specification: a release, or "dual".
func Parse(name string) (Versions, error) {
	if name == "dual" {
		return Dual, nil
	}
	r, ok := ParseRelease(name)
	if !ok || !r.Exists() {
		return 0, fmt.Errorf("%q is no A2A version: choose 0.1, 0.2.0 to 0.2.6, 0.3, 1.0 or dual", name)
	}
	return r.Version(), nil
}

// The standard protocol bindings.
const (
	JSONRPC  = "JSONRPC"
	GRPC     = "GRPC"
	HTTPJSON = "HTTP+JSON"
)

// Bindings lists the standard protocol bindings.
var Bindings = []string{JSONRPC, HTTPJSON, GRPC}

// MediaTypes lists the modes that forms and editors offer.
var MediaTypes = []string{
	"text/plain", "text/markdown", "application/json", "image/png", "image/jpeg", "audio/mpeg", "video/mp4", "application/pdf",
}

// The paths at which a card is published: since 0.3, and before.
const (
	WellKnownPath       = "/.well-known/agent-card.json"
	LegacyWellKnownPath = "/.well-known/agent.json"
)
