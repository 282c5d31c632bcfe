// Package lint finds what is wrong with an Agent Card, grades it, and repairs it. It does no I/O.
package lint

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// A Severity says how much a finding matters.
type Severity uint8

// The severities. Off is for [Options.Severities].
const (
	Off Severity = iota
	Info
	Warning
	Error
)

var severityNames = []string{"off", "info", "warning", "error"}

func (s Severity) String() string { return severityNames[s] }

// MarshalText writes the severity's name.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads off, info, warning or error.
func (s *Severity) UnmarshalText(name []byte) error {
	i := slices.Index(severityNames, string(name))
	if i < 0 {
		return fmt.Errorf("%q is no severity: choose error, warning, info or off", name)
	}
	*s = Severity(i)
	return nil
}

// Options adjust [Check]. The zero value holds a card to its own version, with every rule.
type Options struct {
	// Spec holds the card to another version. [ParseSpec] makes one.
	Spec Spec
	// Severities overrides the rules' own, by rule id.
	Severities map[string]Severity
}

// A Spec is a version of A2A to hold cards to.
type Spec struct{ versions spec.Versions }

// ParseSpec reads a release such as "0.2.6", "0.3" or "1.0", or "dual".
func ParseSpec(name string) (Spec, error) {
	versions, err := spec.Parse(name)
	return Spec{versions}, err
}

// A Finding is one mistake. Its message names the bad value and what to write instead.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	// Pointer is the RFC 6901 address of the value, or of the object that lacks something.
	Pointer string `json:"pointer"`
	// Lines and columns start at 1, and columns count code points. The end is exclusive.
	Line      int `json:"line"`
	Column    int `json:"column"`
	EndLine   int `json:"endLine"`
	EndColumn int `json:"endColumn"`
	// Start and End are the same range in bytes.
	Start int `json:"-"`
	End   int `json:"-"`
	// Fix is set where [Repair] can mend the mistake.
	Fix *Fix `json:"fix,omitempty"`

	invalidates bool
}

// A Fix is an edit that [Repair] can make. A safe one can't change what the author meant; the others guess.
type Fix struct {
	Title string `json:"title"`
	Safe  bool   `json:"safe"`

	apply func()
}

// A Report is what Check finds. For who can read the card, see [card.Card.Clients].
type Report struct {
	// Spec is the version that the card was held to, and Valid whether it conforms.
	Spec  string
	Valid bool
	// Score runs from 0 to 100, and Grade from A to F.
	Score    int
	Grade    string
	Findings []Finding // in the order of the text
	// Source is the card's text with its secrets masked, for showing a finding's line.
	Source string
}

// Count returns the number of findings of exactly that severity.
func (r *Report) Count(severity Severity) (n int) {
	for i := range r.Findings {
		if r.Findings[i].Severity == severity {
			n++
		}
	}
	return n
}

// Fails reports whether any finding is at least that severe. Nothing fails at Off.
func (r *Report) Fails(threshold Severity) bool {
	return threshold != Off && slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity >= threshold })
}

// Check runs every rule on a parsed card.
func Check(c *card.Card, options Options) *Report {
	p := run(c, options, maxFindings)
	r := &Report{Spec: p.version.String(), Valid: p.valid, Findings: p.findings, Source: p.masked}
	r.Score, r.Grade = grade(r)
	return r
}

// maxFindings bounds what one rule reports on one card, so that 4 MiB of mistakes don't become gigabytes of findings.
const maxFindings = 20_000

func run(c *card.Card, options Options, limit int) *pass {
	p := newPass(c, cmp.Or(options.Spec.versions, c.Spec()))
	// A rule that is off still runs, so that another doesn't report its mistakes instead.
	for _, p.rule = range rules {
		p.room = limit
		if p.rule.check(p); p.room < 0 {
			p.findings[p.last()].Message += fmt.Sprintf(" (and %d more like it)", -p.room)
		}
	}
	slices.SortStableFunc(p.findings, func(a, b Finding) int { return a.Start - b.Start })
	locator := jsondoc.NewLocator(c.Doc().Source)
	for i := range p.findings {
		f := &p.findings[i]
		start := locator.At(f.Start)
		ahead := *locator
		end := ahead.At(f.End)
		f.Line, f.Column, f.EndLine, f.EndColumn = start.Line, start.Column, end.Line, end.Column
	}
	p.nameCauses()
	p.redact()
	for i := range p.findings {
		if severity, ok := options.Severities[p.findings[i].Rule]; ok {
			p.findings[i].Severity = severity
		}
	}
	p.findings = slices.DeleteFunc(p.findings, func(f Finding) bool { return f.Severity == Off })
	return p
}

// grade charges each rule once, and up to as much again for its repeats,
// so that a card with many skills isn't worse for one habit.
func grade(r *Report) (int, string) {
	costs := [...]int{Info: 1, Warning: 4, Error: 20}
	score, seen := 100, map[string]int{}
	for i := range r.Findings {
		f := &r.Findings[i]
		if repeats := seen[f.Rule]; repeats == 0 {
			score -= costs[f.Severity]
		} else if repeats <= costs[f.Severity] {
			score--
		}
		seen[f.Rule]++
	}
	if !r.Valid || r.Fails(Error) {
		score = min(score, 69)
	}
	score = max(score, 0)
	return score, string("FFFFFFDCBAA"[score/10])
}
