package diff

import (
	"slices"
	"strings"

	"github.com/agentcard/agentcard/internal/authdoc"
)

// An alternative is one way to be let in: all that a caller must present together.
type alternative struct {
	// atoms is the set of the credentials' ids, and of each id with each of its scopes.
	atoms []string
	needs []authdoc.Need
	// chosen holds, for each need, the credential that meets it. It is nil for a scheme that is not defined.
	chosen []*credential
}

// Each scheme with several flows multiplies the alternatives that a requirement becomes.
// These bound them for one requirement, and their size for one card.
const maxVariants, maxAtoms = 64, 200_000

func undefinedID(scheme string) string { return join("undefined", step(scheme)) }

// resolve returns the set of alternatives. No requirement at all is one empty alternative.
func (s *authSide) resolve(stated [][]authdoc.Need) []alternative {
	if len(stated) == 0 {
		return []alternative{{}}
	}
	var list []alternative
	for _, needs := range stated {
		slices.SortStableFunc(needs, func(a, b authdoc.Need) int { return strings.Compare(a.Scheme, b.Scheme) })
		variants, mostFlows, atoms := 1, 1, 0
		for _, need := range needs {
			flows := max(len(s.byScheme[need.Scheme]), 1)
			variants, mostFlows = min(variants*flows, maxVariants+1), max(mostFlows, flows)
			atoms += 1 + len(need.Scopes)
		}
		s.atoms += variants * atoms
		tooMany := variants > maxVariants || s.atoms > maxAtoms
		if tooMany {
			variants = mostFlows
		}
		for n := range variants {
			list = append(list, s.variant(needs, n, tooMany))
		}
	}
	slices.SortStableFunc(list, func(a, b alternative) int { return slices.Compare(a.atoms, b.atoms) })
	return slices.CompactFunc(list, sameAlternative)
}

// variant picks one flow of each scheme, by the digits of n. With too many variants it
// picks the nth of each instead, so that every flow still occurs.
func (s *authSide) variant(needs []authdoc.Need, n int, tooMany bool) alternative {
	a := alternative{needs: needs, chosen: make([]*credential, len(needs))}
	for i, need := range needs {
		var id string
		if options := s.byScheme[need.Scheme]; len(options) == 0 {
			id = undefinedID(need.Scheme)
		} else {
			a.chosen[i] = options[n%len(options)]
			if id = a.chosen[i].id; !tooMany {
				n /= len(options)
			}
		}
		a.atoms = append(a.atoms, id)
		for _, scope := range need.Scopes {
			a.atoms = append(a.atoms, join(id, scope))
		}
	}
	a.atoms = setOf(a.atoms)
	return a
}

func sameAlternative(a, b alternative) bool { return slices.Equal(a.atoms, b.atoms) }

// refused returns the callers that satisfy none of the alternatives.
func refused(callers, alternatives []alternative) []alternative {
	var list []alternative
	for _, caller := range callers {
		if !slices.ContainsFunc(alternatives, func(a alternative) bool { return len(without(a.atoms, caller.atoms)) == 0 }) {
			list = append(list, caller)
		}
	}
	return list
}

func size(alternatives []alternative) (atoms int) {
	for _, a := range alternatives {
		atoms += len(a.atoms) + 1
	}
	return atoms
}

func (c *comparison) compareRequirements(old, next []alternative, stricter Level, note string) {
	if slices.EqualFunc(old, next, sameAlternative) {
		return
	}
	if c.steps > maxSteps || !c.afford(len(old)*size(next)+len(next)*size(old)) {
		c.add(securityField, stricter, "changed, and has too many requirements to compare")
		return
	}
	switch lockedOut, letIn := refused(old, next), refused(next, old); {
	case len(lockedOut) > 0:
		c.add(securityField, stricter, "no longer lets in callers with %s; they now need %s%s", c.explain(lockedOut), c.explain(next), note)
	case len(letIn) > 0:
		c.add(securityField, Warning, "now also lets in callers with %s; they needed %s%s", c.explain(letIn), c.explain(old), note)
	default:
		c.add(securityField, Info, "changed from %s to %s, which lets in the same callers", c.explain(old), c.explain(next))
	}
}

func (c *comparison) explain(alternatives []alternative) string {
	return listOf(alternatives, " or ", func(a alternative) string {
		if len(a.needs) == 0 {
			return "no credentials"
		}
		i := -1
		return listOf(a.needs, " and ", func(need authdoc.Need) string {
			var notes []string
			if i++; a.chosen[i] == nil {
				notes = append(notes, "not defined")
			} else if a.chosen[i].shared {
				notes = append(notes, a.chosen[i].flow)
			}
			if len(need.Scopes) > 0 {
				notes = append(notes, "scopes "+listOf(setOf(need.Scopes), ", ", c.excerpt))
			}
			return strings.TrimSuffix(c.quote(need.Scheme)+" ("+strings.Join(notes, "; ")+")", " ()")
		})
	})
}
