package lint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

var invalidCard = &Rule{
	ID: "a2a.invalid-card", Severity: Error,
	Summary: "The card doesn't conform to its version of A2A.",
	Why:     "Validators and strict SDKs refuse it. The message names the findings that cause this; mend those.",
	Bad:     `"version": 1`, Good: `"version": "1.0.0"`,
	check: func(p *pass) {
		if !p.valid {
			p.report(p.root, "") // nameCauses writes the message, once the other rules have run
		}
	},
}

func (p *pass) nameCauses() {
	const linesShown = 3
	if p.valid {
		return
	}
	var order []string
	lines := map[string][]int{}
	for i := range p.findings {
		if f := &p.findings[i]; f.invalidates {
			if lines[f.Rule] == nil {
				order = append(order, f.Rule)
			}
			lines[f.Rule] = append(lines[f.Rule], f.Line)
		}
	}
	var b strings.Builder
	b.WriteString("the card is not valid A2A " + strings.Replace(p.version.String(), "dual", "0.3 and 1.0", 1) + "; mend ")
	for i, rule := range order {
		if i > 0 {
			b.WriteString(", ")
		}
		list := slices.Compact(lines[rule])
		b.WriteString(rule + " (line")
		if len(list) > 1 {
			b.WriteByte('s')
		}
		for j, line := range list[:min(len(list), linesShown)] {
			if j > 0 {
				b.WriteByte(',')
			}
			b.WriteString(" " + strconv.Itoa(line))
		}
		if len(list) > linesShown {
			b.WriteString(" and " + strconv.Itoa(len(list)-linesShown) + " more")
		}
		b.WriteByte(')')
	}
	p.findings[slices.IndexFunc(p.findings, func(f Finding) bool { return f.Rule == invalidCard.ID })].Message = b.String()
}

var byteOrderMark = &Rule{
	ID: "a2a.byte-order-mark", Severity: Warning,
	Summary: "The file starts with a UTF-8 byte-order mark.",
	Why:     "JSON forbids it, and both Go SDKs fail to parse the card. Some Windows editors add it unasked.",
	check: func(p *pass) {
		if doc := p.card.Doc(); doc.HasBOM() {
			p.reportRange(p.root, 0, len(jsondoc.BOM), "the file starts with a byte-order mark, which the Go SDKs can't parse; save it as UTF-8 without one").
				safeFix("Remove the byte-order mark", func() { doc.DropBOM = true })
		}
	},
}

var duplicateKey = &Rule{
	ID: "a2a.duplicate-key", Severity: Error,
	Summary: "An object has the same key twice.",
	Why:     "Parsers differ on which value counts, so callers and signatures can see different cards.",
	Bad:     `"name": "Tides", "name": "Tide Agent"`, Good: `"name": "Tide Agent"`,
	check: func(p *pass) {
		p.root.Walk(func(object *jsondoc.Value) {
			if !object.MayRepeatKey() {
				return
			}
			var copies map[*jsondoc.Value]bool
			eachClash(object, func(key string) string { return key }, func(first, again *jsondoc.Value) {
				f := p.reportKey(again, quote(again.Key())+" appears twice in this object, and parsers differ on which counts; keep one")
				if !jsondoc.Equal(first, again) {
					return
				}
				if copies == nil {
					copies = map[*jsondoc.Value]bool{}
				}
				copies[again] = true
				f.safeFix("Remove the copy", func() {
					if again.Parent() != nil {
						object.DeleteFunc(func(member *jsondoc.Value) bool { return copies[member] })
					}
				})
			})
		})
	},
}

// eachClash calls found for each member whose folded key an earlier member has, with the latest such member.
func eachClash(object *jsondoc.Value, fold func(string) string, found func(earlier, member *jsondoc.Value)) {
	members := object.Members()
	if len(members) <= 32 { // the usual case, where a map would cost more than it saves
		for i, member := range members {
			for j := i - 1; j >= 0; j-- {
				if a, b := members[j].Key(), member.Key(); mayFoldAlike(a, b) && strings.EqualFold(a, b) && fold(a) == fold(b) {
					found(members[j], member)
					break
				}
			}
		}
		return
	}
	seen := make(map[string]*jsondoc.Value, len(members))
	for _, member := range members {
		key := fold(member.Key())
		if earlier := seen[key]; earlier != nil {
			found(earlier, member)
		}
		seen[key] = member
	}
}

// mayFoldAlike rules out most pairs by their first letters.
func mayFoldAlike(a, b string) bool {
	return a == "" || b == "" || a[0]|0x20 == b[0]|0x20 || a[0]|b[0] >= 0x80
}

var caseVariantKey = &Rule{
	ID: "a2a.case-variant-key", Severity: Error,
	Summary: "A key differs from a field beside it only in letter case.",
	Why:     "Go matches keys in any case, so the variant overrides the field for Go callers alone.",
	Bad:     `"name": "Tides", "Name": "Other"`, Good: `"name": "Tides"`,
	check: func(p *pass) {
		var object *jsondoc.Value
		var twins map[*jsondoc.Value]*jsondoc.Value
		for d := range p.claim(func(d *spec.Deviation) bool {
			if d.Fault != spec.Unknown {
				return false
			}
			if d.Value.Parent() != object { // an object's unknown members come in one run
				object, twins = d.Value.Parent(), caseTwins(d.Value.Parent(), d.Type)
			}
			return twins[d.Value] != nil
		}) {
			p.reportKey(d.Value, quote(d.Value.Key())+" differs from "+quote(twins[d.Value].Key())+" only in case, and Go callers read whichever comes last; keep one")
		}
	},
}

// caseTwins maps each key that clashes with another, and is not the field's own spelling, to that other.
func caseTwins(object *jsondoc.Value, t *spec.Type) (twins map[*jsondoc.Value]*jsondoc.Value) {
	fold := func(key string) string { return strings.ToLower(strings.ToUpper(key)) } // as Go does, "ſ" matches "s"
	add := func(earlier, member *jsondoc.Value) {
		if t.Field(member.Key()) != nil {
			earlier, member = member, earlier
		}
		if earlier.Key() != member.Key() {
			if twins == nil {
				twins = map[*jsondoc.Value]*jsondoc.Value{}
			}
			twins[member] = earlier
		}
	}
	eachClash(object, fold, add)
	return twins
}
