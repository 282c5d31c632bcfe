package form

import "strings"

// An Update is how the page differs from the last one, so that a keystroke redraws little.
type Update struct {
	// Nodes are new or changed, and Gone are the ids of those that are no more.
	Nodes []Node
	Gone  []string
	// The card's lines from index From on, Drop of them, give way to Lines.
	From  int
	Drop  int
	Lines []string
	// Marks has every line of the card that has a finding.
	Marks   []Mark
	Message Message
	Focus   string
}

// A Mark is a finding's place in the card. Line starts at 1.
type Mark struct {
	Line int
	Tone string
}

// A Message tells the user what just happened. Its offer to undo that stands until the next edit.
type Message struct {
	Text string
	Tone string
	Undo bool
}

// Update returns what has changed since it was last called.
func (d *Draft) Update() Update {
	if d.shown == nil {
		d.shown = new(page)
	}
	u := Update{Marks: d.page.marks, Focus: d.focus}
	if d.message != nil {
		u.Message = *d.message
	}
	for _, node := range d.page.all {
		if !node.equal(d.shown.nodes[node.ID]) {
			u.Nodes = append(u.Nodes, *node)
		}
	}
	for _, node := range d.shown.all {
		if d.page.nodes[node.ID] == nil {
			u.Gone = append(u.Gone, node.ID)
		}
	}
	old, lines := d.shown.lines, d.page.lines
	for len(old) > 0 && len(lines) > 0 && old[0] == lines[0] {
		old, lines, u.From = old[1:], lines[1:], u.From+1
	}
	for len(old) > 0 && len(lines) > 0 && old[len(old)-1] == lines[len(lines)-1] {
		old, lines = old[:len(old)-1], lines[:len(lines)-1]
	}
	u.Drop, u.Lines = len(old), lines
	d.shown, d.message, d.focus = d.page, nil, ""
	return u
}

func splitLines(text string) []string {
	if strings.Contains(text, "\r") {
		text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// JSON returns the update as static/types.d.ts describes it.
func (u *Update) JSON() string {
	return string(bindObject("",
		bindList("nodes", &u.Nodes, (*Node).bind), bindStrings("gone", &u.Gone),
		bindInt("from", &u.From), bindInt("drop", &u.Drop), bindStrings("lines", &u.Lines),
		bindList("marks", &u.Marks, func(m *Mark) binding { return bindObject("", bindInt("line", &m.Line), bindString("tone", &m.Tone)) }),
		bindObject("message", bindString("text", &u.Message.Text), bindString("tone", &u.Message.Tone), bindBool("undo", &u.Message.Undo)),
		bindString("focus", &u.Focus),
	).write().Compact())
}

func (n *Node) bind() binding {
	return bindObject("",
		bindString("id", &n.ID), bindString("kind", (*string)(&n.Kind)), bindString("label", &n.Label), bindString("hint", &n.Hint),
		bindString("value", &n.Value), bindString("placeholder", &n.Placeholder), bindString("icon", &n.Icon), bindString("tone", &n.Tone),
		bindInt("count", &n.Count), bindBool("on", &n.On), bindBool("disabled", &n.Disabled), bindBool("optional", &n.Optional), bindBool("code", &n.Code),
		bindList("options", &n.Options, (*Option).bind), bindList("findings", &n.Findings, (*Finding).bind),
		bindStrings("children", &n.Children), bindStrings("tools", &n.Tools),
	)
}

func (o *Option) bind() binding {
	return bindObject("", bindString("value", &o.Value), bindString("label", &o.Label), bindString("hint", &o.Hint), bindString("tone", &o.Tone), bindBool("on", &o.On))
}

func (f *Finding) bind() binding {
	return bindObject("",
		bindString("tone", &f.Tone), bindString("message", &f.Message), bindString("rule", &f.Rule), bindString("fix", &f.Fix),
		bindString("key", &f.Key), bindBool("guess", &f.Guess), bindString("field", &f.Field), bindString("place", &f.Place),
	)
}
