package lint

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

var missingProtocolVersion = &Rule{
	ID: "a2a.missing-protocol-version", Severity: Warning, ExampleLayout: "0.3",
	Summary: "The card, or one of its 1.0 interfaces, doesn't say which version of A2A it speaks.",
	Why:     "It is required since 0.2.5. Clients assume 0.3 for a top-level url, and Go 1.x passes over an interface without one.",
	Bad:     `"omit": ["protocolVersion"]`, Good: `"protocolVersion": "0.3.0"`,
	check: func(p *pass) {
		entries := p.root.Get("supportedInterfaces").Elements()
		p.eachLack(spec.Interface.Field("protocolVersion"), entries, func(entry, at *jsondoc.Value) {
			guess := spec.CurrentProtocol
			if claim := p.root.Get("protocolVersion").Str(); claim != "" || p.card.Spec() == spec.Dual {
				guess = spec.MajorMinor(cmp.Or(claim, spec.LegacyProtocol))
			}
			p.report(at, name(entry)+` doesn't say which version it speaks; add "protocolVersion": `+quote(guess)+", if that is so").
				fixByAdding(entry, spec.Interface, "protocolVersion", jsondoc.NewString(guess), false)
		})
		p.eachCardLack("protocolVersion", func(field *spec.Field, at *jsondoc.Value) {
			f := p.report(at, "the card doesn't say which version of A2A its url speaks; add "+snippet(field)+", if that is so")
			listed := p.listedAs(p.root.Get("url").Str())
			speaksLegacy := len(listed) == 0 || slices.ContainsFunc(listed, func(i card.Interface) bool { return i.IsLegacy() || i.ProtocolVersion == "" })
			if speaksLegacy && !p.wouldInvalidate(spec.V030, field) {
				f.fixByAdding(p.root, spec.Card, field.Name, jsondoc.NewString(spec.LegacyProtocol), false)
			}
		})
	},
}

// wouldInvalidate reports whether a valid card would stop being so by claiming a later version.
func (p *pass) wouldInvalidate(version spec.Versions, claim *spec.Field) bool {
	return p.valid && slices.ContainsFunc(p.deviations, func(d spec.Deviation) bool { return d.Breaks.Has(version) && d.Field != claim })
}

// protocolVersions returns every statement of a protocol version that clients read.
func (p *pass) protocolVersions() []*jsondoc.Value {
	var list []*jsondoc.Value
	if v := p.root.Get("protocolVersion"); v.Str() != "" && p.readers.Has(spec.V030) {
		list = append(list, v)
	}
	for _, i := range p.current {
		if v := i.Node().Get("protocolVersion"); v.Str() != "" {
			list = append(list, v)
		}
	}
	return list
}

var unreleasedProtocolVersion = &Rule{
	ID: "a2a.unreleased-protocol-version", Severity: Warning, ExampleLayout: "0.3",
	Summary: "The protocol version is none that A2A released.",
	Why:     `"0.2.9" comes from a sample in the specification. Python 1.x refuses endpoints below 0.3, and the agent's own version belongs in "version".`,
	Bad:     `"protocolVersion": "0.2.9"`, Good: `"protocolVersion": "0.3.0"`,
	check: func(p *pass) {
		for _, v := range p.protocolVersions() {
			release, ok := spec.ParseRelease(v.Str())
			if ok && release.Exists() {
				continue
			}
			f := p.report(v, "A2A has no release "+p.show(v)+`; write the version that the server speaks, such as "0.3.0" or "1.0"`)
			if ok && release.Major == 0 && release.Minor >= 2 && v.Parent() == p.root && !p.wouldInvalidate(spec.V030, nil) {
				f.fixTo(v, jsondoc.NewString(spec.LegacyProtocol), false)
			}
		}
	},
}

var protocolVersionMismatch = &Rule{
	ID: "a2a.protocol-version-mismatch", Severity: Warning, ExampleLayout: "0.3",
	Summary: "The top-level url, which only 0.x clients read, is said to speak 1.x.",
	Why:     "1.x clients don't look there, and 0.x clients call it with requests that a 1.0 server doesn't know.",
	Bad:     `"protocolVersion": "1.0"`, Good: `"protocolVersion": "0.3.0"`,
	check: func(p *pass) {
		v := p.root.Get("protocolVersion")
		if release, _ := spec.ParseRelease(v.Str()); release.Major > 0 && release.Exists() && p.readers.Has(spec.V030) {
			remedy := "if the server speaks 0.3, write \"0.3.0\""
			if p.card.Spec() == spec.Dual {
				remedy = "if the server speaks 0.3 too, run `agentcard convert --to dual --endpoint 0.3=URL`"
			}
			p.report(v, "0.x clients call this card's url, which speaks "+p.show(v)+", so their calls fail; "+remedy+", and if not, `agentcard convert --to 1.0`")
		}
	},
}

var protocolPatchVersion = &Rule{
	ID: "a2a.protocol-patch-version", Severity: Info,
	Summary: "An interface states its protocol version with more than Major.Minor.",
	Why:     `A2A 1.0 asks for Major.Minor, and the JavaScript and Python SDKs prefer the interface that says exactly "1.0".`,
	Bad:     strings.Replace(goodEndpoint, `"1.0"`, `"1.0.0"`, 1), Good: goodEndpoint,
	check: func(p *pass) {
		for _, v := range p.protocolVersions() {
			release, _ := spec.ParseRelease(v.Str())
			if short := spec.MajorMinor(v.Str()); v.Parent() != p.root && release.Exists() && short != strings.TrimSpace(v.Str()) {
				p.report(v, p.show(v)+" is not Major.Minor; write "+quote(short)).fixTo(v, jsondoc.NewString(short), true)
			}
		}
	},
}

var nonSemanticVersion = &Rule{
	ID: "a2a.non-semantic-version", Severity: Info,
	Summary: "The agent's version is not MAJOR.MINOR.PATCH.",
	Why:     "A2A leaves the format open, but callers and catalogs can only order semantic versions.",
	Bad:     `"version": "latest"`, Good: `"version": "1.4.0"`,
	check: func(p *pass) {
		v := p.root.Get("version")
		if text := strings.TrimSpace(v.Str()); text != "" {
			// The library wants a "v", and also takes the short forms, which Canonical fills out.
			if release, _, _ := strings.Cut("v"+text, "+"); !semver.IsValid("v"+text) || semver.Canonical(release) != release {
				p.report(v, "the version "+p.show(v)+` is not semantic; write MAJOR.MINOR.PATCH, such as "1.0.0"`)
			}
		}
	},
}
