package form

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// A skillMemo is what the draft knows of one of the card's skills.
type skillMemo struct {
	// Key stays with the skill when it moves, and so do its fields' ids.
	Key int
	// OpenedID is the id that the skill had in the opened card.
	OpenedID string
	Added    bool
}

// A removedSkill can be put back, whatever has been edited since.
type removedSkill struct {
	Memo  skillMemo
	Name  string
	JSON  string
	Index int
}

// openSkills is how many skills a card can have before they start folded.
const openSkills = 3

// matchSkills makes one memo for each skill, when a card is opened or a fix has changed their number.
func (d *Draft) matchSkills() {
	if len(d.Skills) == len(d.card.Skills) {
		return
	}
	d.Skills = nil
	first := d.nextSkillKey()
	for i, skill := range d.card.Skills {
		d.Skills = append(d.Skills, skillMemo{Key: first + i})
		if d.opened != nil {
			d.Skills[i].OpenedID = skill.ID
		}
	}
}

func (d *Draft) nextSkillKey() (key int) {
	for _, memo := range d.Skills {
		key = max(key, memo.Key+1)
	}
	for _, removed := range d.Removed {
		key = max(key, removed.Memo.Key+1)
	}
	return key
}

func (m skillMemo) id() string { return numbered("skill", m.Key) }

func (p *page) skillsSection(root *object) *Node {
	section := p.group(kindSection, "skills", "Skills")
	section.Hint = "What it can be asked to do. Callers choose from this text alone."
	rows := make([]*Node, len(p.Skills))
	for i := range rows {
		rows[i] = p.skillFold(i)
	}
	for i, removed := range slices.Backward(p.Removed) {
		rows = slices.Insert(rows, max(0, min(removed.Index, len(rows))), p.removedNote(root, i))
	}
	section.add(rows...)
	p.warnOfRetiredIDs(section)
	add := p.button("skills-add", "add", "Add a skill", func() {
		blank := func(name string) *jsondoc.Value { return jsondoc.NewString("").As(name) }
		p.container(root, "skills").Append(jsondoc.NewObject(blank("id"), blank("name"), blank("description"), jsondoc.NewArray().As("tags")))
		memo := skillMemo{Key: p.nextSkillKey(), Added: true}
		p.Skills, p.focus = append(p.Skills, memo), memo.id()+"-name"
	})
	return p.stands(section.add(add, p.skillAdvice()), root.value, "skills")
}

func (p *page) skillFold(i int) *Node {
	skill, memo := &p.card.Skills[i], p.Skills[i]
	o, prefix := &object{value: skill.Node(), typ: spec.Skill}, memo.id()+"-"
	title := cmp.Or(skill.Name, skill.ID, "New skill")
	fold := p.node(Look{Kind: kindFold, ID: memo.id(), Label: title, Value: skill.ID, Code: true, Icon: "skill", On: memo.Added || len(p.Skills) <= openSkills}, nil)

	up := p.button(prefix+"up", "up", "Move up "+title, func() { p.swapSkills(i-1, i) })
	down := p.button(prefix+"down", "down", "Move down "+title, func() { p.swapSkills(i, i+1) })
	up.Disabled, down.Disabled = i == 0, i == len(p.Skills)-1
	fold.addTools(up, down, p.button(prefix+"remove", "remove", "Remove "+title, func() {
		p.Removed = append(p.Removed, removedSkill{Memo: memo, Name: title, JSON: string(o.value.Compact()), Index: i})
		p.Skills, p.focus = slices.Delete(p.Skills, i, i+1), prefix+"undo"
		o.value.Remove()
	}))
	if p.isFilled(fold, fold.On || p.faulty[o.value] || skill.ID != memo.OpenedID) {
		p.skillFields(fold, o, skill, memo)
	}
	return p.stands(fold, o.value)
}

func (p *page) skillFields(fold *Node, o *object, skill *card.Skill, memo skillMemo) {
	prefix := fold.ID + "-"
	name, id := p.text(o, prefix, "name", "Name"), p.text(o, prefix, "id", "Id")
	id.Hint = "Callers store it, so keep it stable."
	writeName := name.edit
	name.edit = func(value string) error {
		if p.typing.suggests = p.typing.suggests || memo.Added && skill.ID == ""; p.typing.suggests {
			p.put(o, "id", jsondoc.NewString(p.suggestID(value, skill)))
		}
		return writeName(value)
	}
	tags, examples := p.list(o, prefix, "tags", "Tags", ", "), p.list(o, prefix, "examples", "Examples", "\n")
	tags.Hint, tags.Placeholder = "Two to four keywords, with commas between them.", "cooking, search"
	examples.Hint, examples.Placeholder = "Real requests as a caller would word them, one a line.", "What can I cook with leeks?"

	own := p.group(kindFold, prefix+"own", "Its own modes and security")
	own.Hint = "What you set here takes the place of the card's defaults, for this skill only."
	if len(skill.InputModes)+len(skill.OutputModes)+len(skill.Security) > 0 {
		own.Value = "Set"
	}
	if p.isFilled(own, p.faulty[o.value] && slices.ContainsFunc([]string{"inputModes", "outputModes", "securityRequirements", "security"}, func(name string) bool {
		return o.value.Get(name) != nil
	})) {
		own.add(p.modes(o, prefix, "inputModes", "Input modes"), p.modes(o, prefix, "outputModes", "Output modes"), p.requirements(o, prefix, skill.Security))
	}
	description := p.prose(o, prefix, "description", "Description")
	for _, field := range []*Node{name, id, description, tags, examples} {
		field.isNew = memo.Added
	}
	fold.add(p.columns(prefix+"names", name, id), description, tags, examples, own)
}

func (d *Draft) suggestID(name string, skill *card.Skill) string {
	taken := map[string]bool{}
	for _, other := range d.card.Skills {
		taken[other.ID] = taken[other.ID] || other.Node() != skill.Node() && other.ID != ""
	}
	return unique(card.Slug(name), func(id string) bool { return taken[id] })
}

func (d *Draft) swapSkills(upper, lower int) {
	a, b := d.card.Skills[upper].Node(), d.card.Skills[lower].Node()
	list := a.Parent()
	b.Remove()
	list.Insert(a.Index(), b)
	d.Skills[upper], d.Skills[lower] = d.Skills[lower], d.Skills[upper]
}

func (p *page) removedNote(root *object, i int) *Node {
	id := p.Removed[i].Memo.id()
	return p.note(id+"-removed", "", "Removed “"+p.Removed[i].Name+"”.").add(
		p.node(Look{Kind: kindButton, ID: id + "-undo", Icon: "undo", Label: "Undo"}, func(string) error { return p.restoreSkill(root, i) }),
		p.button(id+"-forget", "cross", "Dismiss", func() { p.Removed, p.focus = slices.Delete(p.Removed, i, i+1), "skills-add" }),
	)
}

func (d *Draft) restoreSkill(root *object, i int) error {
	removed := d.Removed[i]
	doc, err := jsondoc.Parse([]byte(removed.JSON))
	if err != nil {
		return err
	}
	list, index := d.container(root, "skills"), max(0, min(removed.Index, len(d.Skills)))
	at := list.Len()
	if index < len(d.Skills) {
		at = d.card.Skills[index].Node().Index()
	}
	skill := list.Insert(at, doc.Root)
	if authdoc.RequirementLosses(skill, d.speaks()) == nil { // the layout may have changed meanwhile
		authdoc.RespellRequirements(skill, d.speaks())
	}
	d.Skills, d.Removed, d.focus = slices.Insert(d.Skills, index, removed.Memo), slices.Delete(d.Removed, i, i+1), removed.Memo.id()
	d.filled = with(d.filled, d.focus, true)
	return nil
}

// warnOfRetiredIDs tells of the opened card's ids that no skill has any more.
func (p *page) warnOfRetiredIDs(section *Node) {
	if p.opened == nil {
		return
	}
	const advice = "will break. Have the old id answer with a useful error for one release."
	accounted := map[string]bool{"": true}
	for _, skill := range p.card.Skills {
		accounted[skill.ID] = true
	}
	for _, memo := range p.Skills {
		if !accounted[memo.OpenedID] {
			accounted[memo.OpenedID] = true
			p.attach(p.nodes[memo.id()+"-id"], Finding{Tone: "warning", Message: fmt.Sprintf("The id was %q, and callers that use it %s", memo.OpenedID, advice)})
		}
	}
	var retired []string
	for _, skill := range p.opened.Skills {
		if !accounted[skill.ID] {
			retired = append(retired, fmt.Sprintf("%q", skill.ID))
		}
	}
	if len(retired) > 0 {
		section.add(p.note("skills-retired", "warning", "Callers that use "+strings.Join(retired, " or ")+" "+advice))
	}
}

func (p *page) skillAdvice() *Node {
	advice := p.group(kindFacts, "skills-advice-list", "")
	advice.Options = []Option{
		{Label: "A stable id", Value: "A new skill's id is suggested from its name, and then left alone. When you retire an id, have it answer with a useful error for one release."},
		{Label: "In and out", Value: "Say what goes in, what comes out, and what the skill won't do."},
		{Label: "Tags", Value: "Two to four, of the words by which a caller would filter."},
		{Label: "Examples", Value: "Real requests, not a description in other words."},
		{Label: "Only true skills", Value: "List only what works today, and split skills that fail differently."},
		{Label: "Modes", Value: "The default modes promise that every skill takes them. Give the exceptions their own."},
		{Label: "Versions", Value: "Raise the agent's version when a skill changes. It and the protocol version move independently."},
	}
	return p.group(kindFold, "skills-advice", "How to write a skill that another agent will choose").add(advice)
}
