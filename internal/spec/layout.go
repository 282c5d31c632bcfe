package spec

import (
	"slices"
	"strings"

	"github.com/agentcard/agentcard/internal/jsondoc"
)

// Get returns a field of an object, under its name or else in snake_case, as Python writes it.
// A null counts as absent.
func Get(v *jsondoc.Value, name string) *jsondoc.Value {
	member := v.Get(name)
	if member == nil && v.MayHaveUnderscore() {
		for _, other := range v.Members() {
			if key := other.Key(); len(key) > len(name) && IsSnakeCase(key, name) {
				member = other
			}
		}
	}
	if !member.IsSet() {
		return nil
	}
	return member
}

// IsSnakeCase reports whether key is the snake_case spelling of a camelCase name, and differs from it.
func IsSnakeCase(key, name string) bool {
	if len(key) <= len(name) || key[0] != name[0] {
		return false
	}
	for i := range len(name) {
		c := name[i]
		if 'A' <= c && c <= 'Z' {
			var cut bool
			if key, cut = strings.CutPrefix(key, "_"); !cut {
				return false
			}
			c += 'a' - 'A'
		}
		if key == "" || key[0] != c {
			return false
		}
		key = key[1:]
	}
	return key == ""
}

// Detect returns the version that a card is to be held to, or Dual. Structure picks the
// generation and a stated protocolVersion picks within 0.x. A card that states none gets
// whichever fitting version it deviates from least.
func Detect(root *jsondoc.Value) Versions {
	hasURL := Get(root, "url") != nil
	switch current := Get(root, "supportedInterfaces") != nil; {
	case current && hasURL:
		return Dual
	case current, !hasURL && hasCurrentFields(root):
		return V100
	}
	if claim := Get(root, "protocolVersion"); claim != nil {
		if release, ok := ParseRelease(claim.Text()); ok && release.Major == 0 {
			return release.Version()
		}
		return V030
	}
	candidates := []Versions{V024, V020, V010}
	if Get(root, "securitySchemes") != nil || Get(root, "security") != nil {
		candidates = candidates[:2]
	} else if Get(root, "authentication") != nil {
		candidates = []Versions{V010, V024, V020}
	}
	counts := make([]int, len(candidates))
	Card.Visit(root, V024|V020|V010, func(d Deviation) {
		for i, version := range candidates {
			if d.Breaks.Has(version) {
				counts[i]++
			}
		}
	})
	return candidates[slices.Index(counts, slices.Min(counts))]
}

func hasCurrentFields(root *jsondoc.Value) bool {
	for _, scheme := range Get(root, "securitySchemes").Members() {
		for _, kind := range SchemeKinds {
			if scheme.Get("type") == nil && Get(scheme, kind.Wrapper) != nil {
				return true
			}
		}
	}
	claim, _ := ParseRelease(Get(root, "protocolVersion").Text())
	return claim.Major > 0 || Get(root, "securityRequirements") != nil
}

// Readers returns the versions by whose rules today's clients read a card of version v:
// every 0.x card is read as 0.3.
func (v Versions) Readers() Versions {
	if v.Has(Legacy) {
		return v&V100 | V030
	}
	return v
}
