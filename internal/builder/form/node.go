package form

import "slices"

// A Node is one part of the page.
type Node struct {
	Look
	Options  []Option
	Findings []Finding
	// Children are ids. Tools are those of the buttons in a group's heading.
	Children []string
	Tools    []string

	parent *Node
	isNew  bool // a field of a skill that the user added
	edit   func(value string) error
}

// A Look is the part of a node that compares with ==.
type Look struct {
	ID    string
	Kind  Kind
	Label string
	Hint  string
	// Value is a field's content, or what a fold says of itself while closed.
	Value       string
	Placeholder string
	Icon        string
	// Tone is a class of the theme. For a group it is that of the worst of the Count findings inside.
	Tone  string
	Count int
	// On is set for a ticked box, and for a fold that starts open.
	On       bool
	Disabled bool
	Optional bool
	// Code marks text that is for programs: it gets no spelling check, and a fixed-width font.
	Code bool
}

// A Kind says how a node is drawn.
type Kind string

const (
	kindStack   Kind = "stack"
	kindColumns Kind = "columns"
	kindRow     Kind = "row"
	kindSection Kind = "section"
	kindFold    Kind = "fold"
	kindItem    Kind = "item"
	kindText    Kind = "text"
	kindArea    Kind = "area"
	kindSelect  Kind = "select"
	kindCheck   Kind = "check"
	kindSwitch  Kind = "switch"
	kindChips   Kind = "chips"
	kindEntry   Kind = "entry"
	kindButton  Kind = "button"
	kindNote    Kind = "note"
	kindFacts   Kind = "facts"
	kindCopy    Kind = "copy"
	kindGrade   Kind = "grade"
	kindClients Kind = "clients"
	kindCount   Kind = "count"
)

// An Option is a choice, a suggestion, a chip or a line of a list.
type Option struct {
	Value string
	Label string
	Hint  string
	Tone  string
	On    bool
}

func (n *Node) isTyped() bool { return n.Kind == kindText || n.Kind == kindArea }

// add appends the children that are not nil, and returns n.
func (n *Node) add(children ...*Node) *Node {
	n.Children = n.adopt(n.Children, children)
	return n
}

func (n *Node) addTools(buttons ...*Node) { n.Tools = n.adopt(n.Tools, buttons) }

func (n *Node) adopt(ids []string, children []*Node) []string {
	ids = slices.Grow(ids, len(children))
	for _, child := range children {
		if child != nil {
			child.parent, ids = n, append(ids, child.ID)
		}
	}
	return ids
}

func (n *Node) equal(other *Node) bool {
	return other != nil && n.Look == other.Look && slices.Equal(n.Options, other.Options) && slices.Equal(n.Findings, other.Findings) &&
		slices.Equal(n.Children, other.Children) && slices.Equal(n.Tools, other.Tools)
}
