package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/normal"
	"github.com/agentcard/agentcard/internal/spec"
)

type skill struct {
	*card.Skill
	label, normal string
}

// skillsOf sorts, so that the order in the card can't decide how skills with one id are paired.
func skillsOf(c *card.Card) []skill {
	if c == nil {
		return nil
	}
	list := c.Skills
	skills := make([]skill, len(list))
	for i := range list {
		skills[i] = skill{&list[i], cmp.Or(list[i].ID, list[i].Name), normal.Skill(list[i].Node())}
	}
	slices.SortFunc(skills, func(a, b skill) int { return strings.Compare(a.normal, b.normal) })
	return skills
}

func (c *comparison) compareSkills(old, next []skill) []Change {
	pairs := match(old, next,
		func(s *skill) string { return s.normal },
		func(s *skill) string { return join(s.ID, s.Name) },
		func(s *skill) string { return s.label })
	slices.SortStableFunc(pairs, func(a, b pair[skill]) int { return strings.Compare(a.either().label, b.either().label) })
	addedAs := map[string]string{}
	for _, p := range pairs {
		if p.old == nil && p.next.Name != "" {
			addedAs[p.next.Name] = p.next.ID
		}
	}
	var changes []Change
	for _, p := range pairs {
		kind := SkillChanged
		switch {
		case p.old == nil:
			kind = SkillAdded
			c.add("id", Info, "the skill %s is new", c.quote(cmp.Or(p.next.Name, p.next.ID)))
		case p.next == nil && addedAs[p.old.Name] != "":
			kind = SkillRemoved
			c.add("id", Breaking, "the skill %s now has the id %s, and callers store the old one", c.quote(p.old.Name), c.quote(addedAs[p.old.Name]))
		case p.next == nil:
			kind = SkillRemoved
			c.add("id", Breaking, "the skill %s is gone", c.quote(cmp.Or(p.old.Name, p.old.ID)))
		default:
			c.compareSkill(p.old, p.next)
		}
		if kind != SkillChanged && c.old != nil && c.next != nil && c.old.Version == c.next.Version {
			c.add("version", Warning, "the list of skills changed, but the version is still %s; raise it, so that caches notice", c.quote(c.next.Version))
		}
		if len(c.details) > 0 {
			changes = append(changes, c.take(kind, p.either().label))
		}
	}
	return changes
}

func (c *comparison) compareSkill(old, next *skill) {
	c.compareSkillModes(c.defaults[0], old.InputModes, next.InputModes)
	c.compareSkillModes(c.defaults[1], old.OutputModes, next.OutputModes)
	c.eachAuthView(func(view *authView) { c.compareSkillSecurity(view, old, next) })
	if old.normal == next.normal {
		return
	}
	c.compareText("id", Info, old.ID, next.ID)
	c.compareText("name", Info, old.Name, next.Name)
	c.compareText("description", Info, old.Description, next.Description)
	c.compareSets("tags", old.Tags, next.Tags)
	c.compareSets("examples", old.Examples, next.Examples)
	c.compareOddities(odditiesOf(old.Node(), spec.Skill, ""), odditiesOf(next.Node(), spec.Skill, ""))
	if len(c.details) == 0 {
		c.respelt = append(c.respelt, "skills")
	}
}
