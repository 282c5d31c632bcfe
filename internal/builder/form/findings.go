package form

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
	"github.com/agentcard/agentcard/lint"
)

// FixID is the node that lists every finding. Editing it with a finding's key applies that fix.
const FixID = "findings"

// listedFindings bounds the list of all findings. The rest still stand beside their fields.
const listedFindings = 200

// A Finding is a remark on a node: from lint if it has a rule, and else the form's own.
type Finding struct {
	Tone    string
	Message string
	Rule    string
	// Fix is the title of a fix, and Key what applies it. Guess marks one that may not be what the author meant.
	Fix   string
	Key   string
	Guess bool
	// Field and Place are the id and the name of the node that it stands beside, in the list of all.
	Field string
	Place string
}

func weight(tone string) int { return slices.Index([]string{"info", "warning", "error"}, tone) }

func sortWorstFirst(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int { return weight(b.Tone) - weight(a.Tone) })
}

// attach puts a finding beside a node, and counts it in the folds around it, which may be closed.
func (p *page) attach(n *Node, f Finding) {
	if slices.Contains(n.Findings[max(0, len(n.Findings)-8):], f) { // the dual layout says many things twice
		return
	}
	n.Findings = append(n.Findings, f)
	for ; n != nil; n = n.parent {
		if n.Kind == kindFold {
			if n.Count++; weight(f.Tone) > weight(n.Tone) {
				n.Tone = f.Tone
			}
		}
	}
}

// wording spares a field that the user has yet to reach a lecture, which its hint holds anyway.
func (n *Node) wording(f Finding) Finding {
	if n.isNew && n.Value == "" {
		return Finding{Tone: f.Tone, Rule: f.Rule, Message: "Not written yet."}
	}
	return f
}

func fixKey(f lint.Finding) string { return f.Rule + "\n" + f.Pointer + "\n" + f.Message }

func (p *page) placeFindings(report *lint.Report, form *Node) {
	list := p.node(Look{Kind: kindStack, ID: FixID}, func(key string) error {
		return p.repair(func(f lint.Finding) bool { return fixKey(f) == key })
	})
	rest := p.node(Look{Kind: kindSection, ID: "rest", Label: "The rest of the card", Hint: "What the form has no field for stays in the card as it is."}, nil)
	safe := 0
	for _, f := range report.Findings {
		shown := Finding{Tone: f.Severity.String(), Message: f.Message, Rule: f.Rule}
		if f.Fix != nil {
			shown.Fix, shown.Key, shown.Guess = f.Fix.Title, fixKey(f), !f.Fix.Safe
			if f.Fix.Safe {
				safe++
			}
		}
		if f.Rule == "a2a.invalid-card" { // it sums up others, as the grade does
			shown.Place = "The whole card"
		} else {
			n := cmp.Or(p.nodeFor(f), rest)
			p.attach(n, n.wording(shown))
			shown.Field, shown.Place = n.ID, n.path()
		}
		list.Findings, p.marks = append(list.Findings, shown), append(p.marks, Mark{f.Line, shown.Tone})
	}
	if len(rest.Findings) > 0 {
		form.add(rest)
	}
	sortWorstFirst(list.Findings)
	if more := len(list.Findings) - listedFindings; more > 0 {
		list.Findings = list.Findings[:listedFindings]
		list.add(p.note("findings-more", "", "The form shows "+count(more, "more finding")+"."))
	} else if len(list.Findings) == 0 {
		list.add(p.note("findings-none", "ok", "Nothing to mend: this card passes every check of `agentcard lint`."))
	}
	if safe > 1 {
		list.add(p.node(Look{Kind: kindButton, ID: "findings-fix", Icon: "fix", Label: "Apply the " + count(safe, "safe repair")}, func(string) error {
			return p.repair(func(f lint.Finding) bool { return f.Fix.Safe })
		}))
	}
	p.node(Look{Kind: kindCount, ID: "findings-count", Count: len(report.Findings)}, nil)
}

// nodeFor returns the node nearest to what a finding is about, or nil.
func (p *page) nodeFor(f lint.Finding) *Node {
	v := p.root().At(f.Pointer)
	// A finding on an object can be about a field that it lacks, which the message then names first.
	var missing *Node
	if typ := describeType(v); typ != nil {
		first := len(f.Message)
		for _, field := range typ.Fields {
			if n := p.places[place{v, field.Name}]; n != nil && spec.Get(v, field.Name) == nil {
				if at := strings.Index(f.Message, field.Name); at >= 0 && at < first {
					first, missing = at, n
				}
			}
		}
	}
	if missing != nil {
		return missing
	}
	for ; v != nil; v = v.Parent() {
		if n := p.places[place{v, ""}]; n != nil {
			return n
		}
		if n := p.places[place{v.Parent(), v.Key()}]; n != nil && v.Key() != "" {
			return n
		}
	}
	return nil
}

func describeType(v *jsondoc.Value) *spec.Type {
	if v.Kind() != jsondoc.Object {
		return nil
	}
	typ, _ := spec.Describe(v)
	return typ
}

// path names a node by its own label and that of the nearest group.
func (n *Node) path() string {
	var labels []string
	for ; n != nil && len(labels) < 2; n = n.parent {
		if n.Label != "" {
			labels = slices.Insert(labels, 0, n.Label)
		}
	}
	return strings.Join(labels, " › ")
}

func (d *Draft) repair(only func(lint.Finding) bool) error {
	// Repair refuses a signed card. Here the page has warned of that, as for any other edit.
	unsigned := *d.card
	unsigned.Signatures = nil
	repaired, fixed, err := lint.Repair(&unsigned, lint.RepairOptions{Severities: d.severities, Only: only})
	if err != nil {
		return err
	} else if len(fixed) == 0 {
		return errors.New("that fix has nothing to do")
	}
	if err := d.read(repaired.Doc().Source); err != nil {
		return err
	}
	d.readEndpoints()
	if d.Refused = nil; len(fixed) == 1 {
		d.undoable("Fixed: %s.", fixed[0].Fix.Title)
	} else {
		d.undoable("Made %s.", count(len(fixed), "repair"))
	}
	return nil
}
