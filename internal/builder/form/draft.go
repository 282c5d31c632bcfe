// Package form is the builder without its browser. A [Draft] holds a card's text, describes the
// page as a tree of [Node] values, and takes edits addressed to them. The page only draws the nodes.
//
// An edit changes the card's own tree, so whatever the form has no field for stays as it was.
package form

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/diff"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
	"github.com/agentcard/agentcard/lint"
)

//go:embed sample.json
var sample string

// A Draft is a card that is being edited.
type Draft struct {
	state
	severities map[string]lint.Severity

	card, opened *card.Card // opened is nil for a draft that began as the sample
	page, shown  *page      // as it is, and as of the last Update

	// typing is the field that is being typed in. It shows the text as typed, not as the card has it.
	typing struct {
		id, text string
		suggests bool // this is a new skill's name, and its id follows
	}
	diff     diff.Result
	diffLags bool
	filled   map[string]bool // see isFilled

	// visited has the draft in each layout that the switch has left since the last other edit.
	visited map[spec.Versions]state

	undo    *state
	message *Message
	focus   string
}

// state is what a reload keeps.
type state struct {
	Text      string
	Opened    string
	Endpoints []endpoint
	Skills    []skillMemo
	Removed   []removedSkill
	Shelf     shelf
	// Refused holds text that can't go into the card yet, by field.
	Refused map[string]refusal
}

type refusal struct {
	Text   string
	Reason string
}

func (s state) clone() state {
	s.Endpoints, s.Skills, s.Removed = slices.Clone(s.Endpoints), slices.Clone(s.Skills), slices.Clone(s.Removed)
	s.Refused, s.Shelf.Flows = maps.Clone(s.Refused), maps.Clone(s.Shelf.Flows)
	return s
}

// New returns a draft of the sample card.
func New() *Draft {
	d := new(Draft)
	d.become(state{Text: sample})
	return d
}

// Text returns the card.
func (d *Draft) Text() string { return d.state.Text }

// SetSeverity overrides a rule's, as a project's settings do. It holds from the next change on.
func (d *Draft) SetSeverity(rule, name string) error {
	var severity lint.Severity
	if err := severity.UnmarshalText([]byte(name)); err != nil {
		return err
	}
	d.severities = with(d.severities, rule, severity)
	return nil
}

// Open starts over from an existing card. If that is refused, the draft stays as it is.
func (d *Draft) Open(data []byte) error {
	if _, err := card.Parse(data); err != nil {
		return err
	}
	d.replace(state{Text: string(data), Opened: string(data)}, "Opened the card.")
	return nil
}

// Reset starts over from the sample.
func (d *Draft) Reset() { d.replace(state{Text: sample}, "Started over from the sample.") }

func (d *Draft) replace(with state, message string) {
	before := d.state
	d.undo, d.message = &before, &Message{Text: message, Undo: true}
	d.become(with)
}

// Undo takes back the last change, if its message offered that.
func (d *Draft) Undo() {
	if before := d.undo; before != nil {
		d.undo = nil
		d.become(*before)
	}
}

// become makes s the draft. Its text must be JSON.
func (d *Draft) become(s state) {
	if s.Opened != d.Opened {
		d.opened, _ = card.Parse([]byte(s.Opened))
	}
	d.state, d.typing.id, d.diffLags, d.visited = s, "", false, nil
	_ = d.read(s.Text)
	d.page = d.describe()
}

// read makes text the card, unless it is past a limit.
func (d *Draft) read(text string) error {
	doc, err := jsondoc.Parse([]byte(text))
	if err != nil {
		return err
	}
	d.state.Text, d.card = text, card.FromDoc(doc)
	if len(d.visibleEndpoints()) == 0 {
		d.readEndpoints()
	}
	d.matchSkills()
	return nil
}

// reread brings the model up to date with the edited tree.
func (d *Draft) reread() error {
	if d.opened == nil { // there is no author's formatting to keep
		return d.read(string(d.root().Pretty()))
	}
	return d.read(string(d.card.Doc().Bytes()))
}

// Edit gives a field new text, presses a button, or picks an option. The id [FixID] takes a finding's key.
func (d *Draft) Edit(id, value string) {
	node := d.page.nodes[id]
	if node == nil || node.edit == nil || node.Disabled {
		return
	}
	before := d.clone()
	if d.typing.id != id {
		d.typing.suggests = false
	}
	if id != speaksID {
		d.visited = nil
	}
	d.typing.id, d.typing.text, d.undo, d.message = id, value, nil, nil
	delete(d.Refused, id)
	err := node.edit(value)
	if err == nil {
		err = d.reread()
	}
	if err != nil {
		d.state, d.message, d.focus = before, nil, ""
		_ = d.read(before.Text)
		d.refuse(node, value, err)
	}
	d.diffLags = d.opened != nil && node.isTyped()
	if d.message != nil && d.message.Undo {
		d.undo = &before
	}
	d.page = d.describe()
}

func (d *Draft) refuse(node *Node, value string, err error) {
	if syntax, ok := errors.AsType[*jsondoc.Error](err); ok {
		err = errors.New(syntax.Message)
	}
	if node.isTyped() && len(value) < jsondoc.MaxBytes/16 {
		d.Refused = with(d.Refused, node.ID, refusal{value, err.Error()})
		return
	}
	d.typing.id, d.message = "", &Message{Text: "Nothing was changed: " + err.Error() + ".", Tone: "error"}
	if shown := d.shown; shown != nil {
		delete(shown.nodes, node.ID) // so that the control is drawn again as it was
	}
}

// Leave says that the focus has left a field. A suggested id is settled from then on.
func (d *Draft) Leave() { d.typing.suggests = false }

// undoable tells the user what the current edit did, and offers to take it back.
func (d *Draft) undoable(format string, args ...any) {
	d.message = &Message{Text: fmt.Sprintf(format, args...), Undo: true}
}

// removed is undoable for an edit after which the fields' ids can stand for other parts of the card.
func (d *Draft) removed(what, focus string) {
	d.Refused, d.focus = nil, focus
	d.undoable("Removed %s.", cmp.Or(what, "it"))
}

func (d *Draft) root() *jsondoc.Value { return d.card.Doc().Root }

// speaks returns the generations that the card is written for: V100, V030 or both.
func (d *Draft) speaks() spec.Versions { return d.card.Spec().Readers() }

func with[V any](m map[string]V, key string, value V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = value
	return m
}
