package diff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
)

const securityField = "security"

// An authView is the auth of both cards as one generation's clients read it.
type authView struct {
	old, next   *authSide
	credentials []pair[credential]
	legacy      bool
	// sameNames is set when both cards have the same schemes and flows, so that equal requirements mean the same.
	sameNames bool
}

// An authSide is the auth of one card.
type authSide struct {
	credentials []credential
	byScheme    map[string][]*credential
	// stated holds the requirements of the card and of each skill that has its own.
	stated map[*jsondoc.Value][][]authdoc.Need
	// required holds the schemes that some requirement names.
	required map[string]bool
	// defaults are the card's own requirements.
	defaults []alternative
	// atoms counts the size of all that resolve was asked for.
	atoms int
}

// authViews returns the view of 1.0 clients and, if a card's two spellings disagree, that of 0.x clients.
func authViews(old, next *card.Card) []*authView {
	views := []*authView{newAuthView(old, next, false)}
	if disagrees(old) || disagrees(next) {
		views = append(views, newAuthView(old, next, true))
	}
	return views
}

func disagrees(c *card.Card) bool {
	return slices.ContainsFunc(c.Schemes, func(s card.Scheme) bool { return !authdoc.Agree(authdoc.Halves(s.Node())) }) ||
		slices.ContainsFunc(authdoc.Owners(c.Doc().Root), func(owner *jsondoc.Value) bool {
			current, legacy := authdoc.RequirementsOf(owner)
			return current.Node != nil && legacy.Node != nil && !current.SameAs(legacy)
		})
}

func newAuthView(old, next *card.Card, legacy bool) *authView {
	v := &authView{old: newAuthSide(old, legacy), next: newAuthSide(next, legacy), legacy: legacy}
	v.credentials = match(v.old.credentials, v.next.credentials,
		func(k *credential) string { return join(k.scheme, k.flow) }, (*credential).definition)
	v.sameNames = slices.EqualFunc(v.old.credentials, v.next.credentials, func(a, b credential) bool { return a.scheme == b.scheme && a.flow == b.flow })
	for i, p := range v.credentials {
		id := strconv.Itoa(i)
		if p.old == nil && v.old.required[p.next.scheme] && v.old.byScheme[p.next.scheme] == nil {
			id = undefinedID(p.next.scheme) // defining a scheme that was always asked for asks nothing new
		}
		cmp.Or(p.old, p.next).id, p.either().id = id, id
	}
	v.old.readDefaults(old)
	v.next.readDefaults(next)
	return v
}

func newAuthSide(c *card.Card, legacy bool) *authSide {
	s := &authSide{
		credentials: credentialsOf(c, legacy), byScheme: map[string][]*credential{},
		stated: map[*jsondoc.Value][][]authdoc.Need{}, required: map[string]bool{},
	}
	for i, k := range s.credentials {
		s.byScheme[k.scheme] = append(s.byScheme[k.scheme], &s.credentials[i])
	}
	for _, owner := range authdoc.Owners(c.Doc().Root) {
		if stated := requirementsOf(owner, legacy); len(stated) > 0 {
			s.stated[owner] = stated
		}
		for _, needs := range s.stated[owner] {
			for _, need := range needs {
				s.required[need.Scheme] = true
			}
		}
	}
	return s
}

// requirementsOf returns what a card or a skill states, as one generation's clients read it.
func requirementsOf(owner *jsondoc.Value, asLegacy bool) [][]authdoc.Need {
	current, legacy := authdoc.RequirementsOf(owner)
	if asLegacy && legacy.Node != nil {
		return legacy.Alternatives
	}
	return authdoc.Effective(current, legacy).Alternatives
}

func (s *authSide) readDefaults(c *card.Card) {
	stated := s.stated[c.Doc().Root]
	if len(stated) == 0 && len(c.Schemes) == 0 { // any credentials are those of A2A 0.1, which are alternatives
		for _, k := range s.credentials {
			stated, s.required[k.scheme] = append(stated, []authdoc.Need{{Scheme: k.scheme}}), true
		}
		if authdoc.ReadAuthentication(c.Doc().Root).Optional {
			stated = append(stated, nil)
		}
	}
	s.defaults = s.resolve(stated)
}

// eachAuthView keeps, of what compare reports for 0.x clients, only what 1.0 clients don't get too.
func (c *comparison) eachAuthView(compare func(*authView)) {
	start := len(c.details)
	for _, view := range c.auth {
		from := len(c.details)
		compare(view)
		if len(c.details) == start {
			continue
		}
		seen := map[Detail]bool{}
		for _, detail := range c.details[start:from] {
			seen[detail] = true
		}
		found := c.details[from:]
		c.details = c.details[:from]
		for _, detail := range found {
			if !seen[detail] {
				if seen[detail] = true; view.legacy {
					detail.Message += forLegacy
				}
				c.details = append(c.details, detail)
			}
		}
	}
}

func (c *comparison) compareAuth(v *authView) {
	// Many cards define a scheme and forget to require it. Their callers use it all the same.
	implied := len(v.old.required) == 0 && len(v.next.required) == 0
	for _, p := range v.credentials {
		switch {
		case p.old == nil:
			c.add(p.next.path(), Info, "added: %s", c.excerpt(p.next.kind()))
		case p.next == nil && implied && v.next.byScheme[p.old.scheme] != nil:
			c.add(p.old.path(), Breaking, "removed: %s", c.excerpt(p.old.kind()))
		case p.next == nil && implied:
			c.add(p.old.path(), Warning, "removed: %s", c.excerpt(p.old.kind()))
		case p.next == nil: // the requirements show what that means
			c.add(p.old.path(), Info, "removed: %s", c.excerpt(p.old.kind()))
		default:
			c.compareCredential(p.old, p.next, implied || v.old.required[p.old.scheme] && v.next.required[p.next.scheme])
		}
	}
	if c.reaches(securityField) {
		c.compareRequirements(v.old.defaults, v.next.defaults, Breaking, "")
	} else {
		c.compareRequirements(v.old.defaults, v.next.defaults, Warning, ", but no skill keeps to the card's requirements")
	}
}

func (k *credential) kind() string {
	if k.flow != "" {
		return "an OAuth flow"
	}
	return strings.TrimSuffix("a scheme of the type "+k.facts["type"], " of the type ")
}

// compareSkillSecurity leaves what a skill inherits before and after to the agent's change.
func (c *comparison) compareSkillSecurity(v *authView, oldSkill, nextSkill *skill) {
	old, next := v.old.stated[oldSkill.Node()], v.next.stated[nextSkill.Node()]
	if len(old) > 0 && v.sameNames && oldSkill.normal == nextSkill.normal {
		return
	}
	if len(old) == 0 && len(next) == 0 {
		c.inherited[securityField] = true
		return
	}
	effective := func(s *authSide, own [][]authdoc.Need) []alternative {
		if len(own) == 0 {
			return s.defaults
		}
		return s.resolve(own)
	}
	c.compareRequirements(effective(v.old, old), effective(v.next, next), Breaking, "")
}
