package form

import (
	"strconv"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
	"github.com/agentcard/agentcard/lint"
)

// A page is the nodes for one state of the draft. Their edits refer to that state's tree, so it is made anew after each.
type page struct {
	*Draft
	all   []*Node
	nodes map[string]*Node
	// places says which node stands for a part of the card, and gets its findings.
	places map[place]*Node
	faulty map[*jsondoc.Value]bool // the values that have a finding at or inside them
	lines  []string
	marks  []Mark
}

// A place is a member of an object, present or not. With no name it is the value itself.
type place struct {
	value *jsondoc.Value
	name  string
}

// describe makes the page. Each node without a parent is drawn into the element that has its id as data-node.
func (d *Draft) describe() *page {
	size := 200 + 8*len(d.Skills)
	p := &page{Draft: d, all: make([]*Node, 0, size), nodes: make(map[string]*Node, size), places: make(map[place]*Node, size), lines: splitLines(d.state.Text)}
	report := lint.Check(d.card, lint.Options{Severities: d.severities})
	p.faulty = map[*jsondoc.Value]bool{}
	for _, f := range report.Findings {
		for v := d.root().At(f.Pointer); v != nil; v = v.Parent() {
			p.faulty[v] = true
		}
	}
	root := &object{value: d.root(), typ: spec.Card}
	form := p.group(kindStack, "form", "").add(
		p.signatureNote(), p.formatNote(),
		p.agentSection(root), p.endpointSection(), p.skillsSection(root), p.capabilitiesSection(root), p.modesSection(root),
		p.providerSection(root), p.securitySection(root), p.extensionsSection(root),
	)
	for _, node := range p.all {
		if refused, ok := d.Refused[node.ID]; ok && node.isTyped() {
			node.Value = refused.Text
			p.attach(node, Finding{Tone: "error", Message: "Not in the card yet: " + refused.Reason + "."})
		} else if node.ID == d.typing.id && node.isTyped() {
			node.Value = d.typing.text
		}
	}
	p.placeFindings(report, form)
	p.verdict(report)
	p.publishing()
	p.changes()
	return p
}

// isFilled reports whether a fold gets its children. A skill's are left out until they are needed or
// the user opens it, which spares a large card most of the work of a keystroke. Then they stay.
func (p *page) isFilled(fold *Node, needed bool) bool {
	if needed {
		p.filled = with(p.filled, fold.ID, true)
	}
	return p.filled[fold.ID]
}

// Unfold says that the user has opened a fold.
func (d *Draft) Unfold(id string) {
	if fold := d.page.nodes[id]; fold != nil && len(fold.Children) == 0 {
		d.filled = with(d.filled, id, true)
		d.page = d.describe()
	}
}

func (p *page) node(look Look, edit func(value string) error) *Node {
	n := &Node{Look: look, edit: edit}
	p.all, p.nodes[n.ID] = append(p.all, n), n
	return n
}

func (p *page) group(kind Kind, id, label string) *Node {
	return p.node(Look{Kind: kind, ID: id, Label: label}, nil)
}

func (p *page) columns(id string, children ...*Node) *Node {
	return p.group(kindColumns, id, "").add(children...)
}

func (p *page) note(id, tone, text string) *Node {
	return p.node(Look{Kind: kindNote, ID: id, Tone: tone, Value: text}, nil)
}

func (p *page) button(id, icon, label string, press func()) *Node {
	return p.node(Look{Kind: kindButton, ID: id, Icon: icon, Label: label}, func(string) error {
		press()
		return nil
	})
}

// stands makes a node the one for a value, or for its members with those names.
func (p *page) stands(n *Node, v *jsondoc.Value, names ...string) *Node {
	if v == nil {
		return n
	}
	if len(names) == 0 {
		p.places[place{v, ""}] = n
	}
	for _, name := range names {
		p.places[place{v, name}] = n
	}
	return n
}

func numbered(prefix string, i int) string { return prefix + strconv.Itoa(i) }

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// unique returns name, or name with the first number that makes it free.
func unique(name string, taken func(string) bool) string {
	free := name
	for n := 2; taken(free); n++ {
		free = numbered(name+"-", n)
	}
	return free
}

func options(values []string) []Option {
	list := make([]Option, len(values))
	for i, value := range values {
		list[i].Value = value
	}
	return list
}
