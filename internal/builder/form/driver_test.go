package form_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/builder/form"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/testenv"
	"github.com/agentcard/agentcard/lint"
)

// A driver does what the page does: it sends edits, and knows the form from the updates alone.
type driver struct {
	*form.Draft
	t       *testing.T
	nodes   map[string]form.Node
	lines   []string
	message form.Message
}

// start opens a card, or the sample for "".
func start(t *testing.T, text string) *driver {
	t.Helper()
	d := &driver{Draft: form.New(), t: t, nodes: map[string]form.Node{}}
	if text != "" {
		if err := d.Open([]byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	d.draw()
	return d
}

func example(t *testing.T, name string) string {
	return string(testenv.Files(t, testenv.Repo("examples", name))[0].Data)
}

func (d *driver) draw() {
	d.Settle()
	u := d.Update()
	for _, id := range u.Gone {
		delete(d.nodes, id)
	}
	for _, n := range u.Nodes {
		d.nodes[n.ID] = n
	}
	d.lines, d.message = slices.Replace(d.lines, u.From, u.From+u.Drop, u.Lines...), u.Message
}

// do makes edits, each "id" for a button or "id=value".
func (d *driver) do(edits ...string) *driver {
	d.t.Helper()
	for _, edit := range edits {
		id, value, _ := strings.Cut(edit, "=")
		node, ok := d.nodes[id]
		if !ok {
			d.t.Fatalf("the form has no %q", id)
		} else if node.Kind == "fold" {
			d.Unfold(id)
		} else {
			d.Edit(id, value)
		}
		d.draw()
	}
	return d
}

func (d *driver) card() *card.Card {
	d.t.Helper()
	doc, err := jsondoc.Parse([]byte(d.Text()))
	if err != nil {
		d.t.Fatalf("%v in\n%s", err, d.Text())
	}
	return card.FromDoc(doc)
}

// want checks values of the card, each "pointer=compact JSON", or "pointer=" for none.
func (d *driver) want(values ...string) *driver {
	d.t.Helper()
	for _, value := range values {
		pointer, want, _ := strings.Cut(value, "=")
		got := ""
		if v := d.card().Doc().Root.At(pointer); v != nil {
			got = string(v.Compact())
		}
		if got != want {
			d.t.Errorf("%s is %s, want %s", pointer, got, want)
		}
	}
	return d
}

func (d *driver) wantValid() *driver {
	d.t.Helper()
	if report := lint.Check(d.card(), lint.Options{}); !report.Valid || report.Fails(lint.Error) {
		d.t.Errorf("%+v in\n%s", report.Findings, d.Text())
	}
	return d
}

// says checks that a node's text, or that of a finding beside it, holds some words.
func (d *driver) says(id, words string) *driver {
	d.t.Helper()
	n := d.nodes[id]
	text := n.Label + "\n" + n.Hint + "\n" + n.Value
	for _, f := range n.Findings {
		text += "\n" + f.Rule + " " + f.Message
	}
	if !strings.Contains(text, words) {
		d.t.Errorf("%s doesn't say %q, but %q", id, words, text)
	}
	return d
}

func (d *driver) lacks(id string) {
	d.t.Helper()
	if n, ok := d.nodes[id]; ok {
		d.t.Errorf("the form has %+v", n.Look)
	}
}
