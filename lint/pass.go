package lint

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/ascii"
	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/secret"
	"github.com/agentcard/agentcard/internal/spec"
)

// A pass is one run of the rules over one card.
type pass struct {
	card *card.Card
	root *jsondoc.Value
	// version is what the card is held to. readers is what today's clients hold it to.
	version, readers spec.Versions
	valid            bool
	// deviations holds what no rule has claimed yet. Each goes to the first rule that
	// claims it, which is how one mistake gives one finding.
	deviations      []spec.Deviation
	current, legacy []card.Interface
	endpoints       []endpoint
	owners          []owner
	secrets         []secret.Secret
	masked          string
	alike           []likeness

	// misspelt holds the card's absent fields that some other key stands for.
	misspelt []string

	rule *Rule
	// room is how many more findings the current rule may report. Those past it go to spare, and are only counted.
	room     int
	spare    Finding
	findings []Finding
	// invalidating is set while a rule reports a deviation that makes the card invalid.
	invalidating bool
}

// An owner is the card or a skill, with its requirements in both spellings.
type owner struct {
	node            *jsondoc.Value
	current, legacy authdoc.Requirements
}

func newPass(c *card.Card, version spec.Versions) *pass {
	doc := c.Doc()
	p := &pass{card: c, root: doc.Root, version: version, readers: version.Readers(), secrets: secret.Find(doc)}
	p.masked = secret.Mask(doc.Source, p.secrets)
	p.deviations = spec.Check(doc.Root, p.version|p.readers)
	p.findings = make([]Finding, 0, min(len(p.deviations)+len(c.Skills)+4, maxFindings))
	p.valid = !slices.ContainsFunc(p.deviations, p.breaks)
	p.current, p.legacy = c.Listings()
	p.endpoints = readEndpoints(c)
	for _, node := range authdoc.Owners(doc.Root) {
		if current, legacy := authdoc.RequirementsOf(node); current.Node != nil || legacy.Node != nil {
			p.owners = append(p.owners, owner{node, current, legacy})
		}
	}
	return p
}

func (p *pass) breaks(d spec.Deviation) bool { return d.Breaks.Has(p.version) }

// claim yields the unclaimed deviations that match, and takes them from later rules.
func (p *pass) claim(match func(d *spec.Deviation) bool) iter.Seq[*spec.Deviation] {
	return func(yield func(*spec.Deviation) bool) {
		for i := range p.deviations {
			if d := &p.deviations[i]; d.Fault != 0 && match(d) {
				p.invalidating = p.breaks(*d)
				more := yield(d)
				d.Fault, p.invalidating = 0, false
				if !more {
					return
				}
			}
		}
	}
}

// absorb claims the deviations that are only symptoms of mistakes which the current rule has reported.
// cause returns the index of the finding that explains a deviation, and false if none does.
func (p *pass) absorb(cause func(d *spec.Deviation) (int, bool)) {
	for i := range p.deviations {
		if d := &p.deviations[i]; d.Fault != 0 {
			if finding, ok := cause(d); ok {
				p.findings[finding].invalidates = p.findings[finding].invalidates || p.breaks(*d)
				d.Fault = 0
			}
		}
	}
}

// absorbWithin absorbs everything at or inside the values, each of which has the finding with that index.
func (p *pass) absorbWithin(findings map[*jsondoc.Value]int) {
	if len(findings) == 0 {
		return
	}
	p.absorb(func(d *spec.Deviation) (int, bool) {
		for v := d.Value; v != nil; v = v.Parent() {
			if finding, ok := findings[v]; ok {
				return finding, true
			}
		}
		return 0, false
	})
}

// last returns the index of the finding that was just reported.
func (p *pass) last() int { return len(p.findings) - 1 }

// report adds a finding on a value. A long container is marked by its opening bracket.
func (p *pass) report(v *jsondoc.Value, message string) *Finding {
	start, end := v.Span()
	if v.Kind() >= jsondoc.Array && !p.isShort(v) {
		end = start + 1
	}
	return p.reportRange(v, start, end, message)
}

func (p *pass) isShort(v *jsondoc.Value) bool {
	start, end := v.Span()
	return end-start <= 80 && !strings.Contains(p.masked[start:end], "\n") && !strings.Contains(p.masked[start:end], "\r")
}

// reportKey adds a finding on a member's name.
func (p *pass) reportKey(v *jsondoc.Value, message string) *Finding {
	start, end := v.KeySpan()
	if start == end {
		return p.report(v, message)
	}
	return p.reportRange(v, start, end, message)
}

func (p *pass) reportRange(v *jsondoc.Value, start, end int, message string) *Finding {
	if p.room--; p.room < 0 {
		return &p.spare
	}
	p.findings = append(p.findings, Finding{
		Rule: p.rule.ID, Severity: p.rule.Severity, Message: message, Pointer: pointer(v), Start: start, End: end, invalidates: p.invalidating,
	})
	return &p.findings[p.last()]
}

// pointer stops above a key of absurd length, which every finding inside it would otherwise repeat.
func pointer(v *jsondoc.Value) string {
	for at := v; at != nil; at = at.Parent() {
		if len(at.Key()) > 256 {
			v = at.Parent()
		}
	}
	return v.Pointer()
}

// safeFix and unsafeFix attach an edit. Other fixes may have changed the tree by the time that it runs.
func (f *Finding) safeFix(title string, apply func())   { f.Fix = &Fix{title, true, apply} }
func (f *Finding) unsafeFix(title string, apply func()) { f.Fix = &Fix{title, false, apply} }

// fixTo attaches an edit that replaces a value.
func (f *Finding) fixTo(v, replacement *jsondoc.Value, safe bool) {
	f.Fix = &Fix{"Write " + brief(string(replacement.Compact())), safe, func() { v.Replace(replacement) }}
}

// fixByAdding attaches an edit that gives an object a field which is absent or holds nothing.
func (f *Finding) fixByAdding(object *jsondoc.Value, t *spec.Type, name string, value *jsondoc.Value, safe bool) {
	f.Fix = &Fix{"Add " + quote(name) + ": " + brief(string(value.Compact())), safe, func() {
		if isBlank(spec.Get(object, name)) {
			t.Put(object, name, value)
		}
	}}
}

func isBlank(v *jsondoc.Value) bool {
	return !v.IsSet() || v.Kind() == jsondoc.String && strings.TrimSpace(v.Str()) == "" || v.Kind() == jsondoc.Array && v.Len() == 0
}

// show returns a value for a message, as the file spells it, short and without secrets.
func (p *pass) show(v *jsondoc.Value) string {
	start, end := v.Span()
	if v.Kind() >= jsondoc.Array && !p.isShort(v) {
		return v.Kind().String()
	}
	return brief(p.masked[start:end])
}

// redact masks the secrets that findings have picked up from ids, keys and suggested values.
func (p *pass) redact() {
	if len(p.secrets) == 0 {
		return
	}
	redact := secret.Redactor(p.card.Doc().Source, p.secrets)
	for i := range p.findings {
		f := &p.findings[i]
		if f.Message, f.Pointer = redact(f.Message), redact(f.Pointer); f.Fix != nil {
			f.Fix.Title = redact(f.Fix.Title)
		}
	}
}

// name returns what to call a value in a message: its key, or its place in a list.
func name(v *jsondoc.Value) string {
	switch {
	case v.Parent() == nil:
		return "the card"
	case v.Parent().Kind() == jsondoc.Object:
		return quote(v.Key())
	case v.Parent().Key() == "skills" && v.Get("id").Str() != "":
		return "skill " + quote(v.Get("id").Str())
	}
	return "entry " + strconv.Itoa(v.Index()+1) + " of " + name(v.Parent())
}

func quote(s string) string {
	if s = brief(s); ascii.PrintablePrefix(s) < len(s) || strings.IndexByte(s, '"') >= 0 || strings.IndexByte(s, '\\') >= 0 {
		return strconv.Quote(s)
	}
	return `"` + s + `"`
}

func brief(s string) string {
	const limit = 80
	if len(s) <= limit {
		return s
	}
	return ascii.Prefix(s, limit) + "…"
}

// snippet returns a field with its example, as it would stand in a card.
func snippet(field *spec.Field) string { return `"` + field.Name + `": ` + field.Example }
