package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// A Rule is one kind of mistake.
type Rule struct {
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	// Summary says when the rule fires, and Why what goes wrong for callers.
	Summary string `json:"summary"`
	Why     string `json:"why"`
	// Bad and Good are members of a card with and without the mistake. A test lays each over
	// a clean card of the layout ExampleLayout, where a member "omit" lists the fields to take away.
	Bad           string `json:"bad"`
	Good          string `json:"good"`
	ExampleLayout string `json:"exampleLayout"`

	check func(*pass)
}

// rules run in this order, which settles who reports a deviation: the particular rules stand before the general ones.
var rules = []*Rule{
	invalidCard, byteOrderMark, duplicateKey, caseVariantKey, misspeltField,

	authIgnored, unknownSchemeType, schemeSpelling, severalFlows, invalidKeyLocation, legacyAuthentication,
	undeclaredScheme, undeclaredScope, noSecurity, noRequirement, unusedScheme, conflictingSchemes, combinedSchemes,
	apiKeyInQuery, deprecatedFlow, insecureAuthURL, malformedSignature,

	unreachableEndpoint, endpointIsCard, insecureEndpoint, localEndpoint, placeholderEndpoint,
	missingPreferredTransport, unknownBinding, noUsableBinding, dualMismatch,

	missingRequiredField, noSkills, skillMissingDescription, skillMissingTags, skillWithoutModes,
	duplicateSkillID, unsafeSkillID, invalidMode, missingExamples, tooManyTags,
	thinDescription, duplicateDescription, similarDescriptions,

	missingProtocolVersion, unreleasedProtocolVersion, protocolVersionMismatch, protocolPatchVersion, nonSemanticVersion,

	leakedSecret, leakedPrompt, hiddenUnicode, modelInstructions, strayWhitespace, invalidURL,

	missingField, nullValue, wrongType, otherVersionField, unknownField,
}

// Rules returns every rule, ordered by id.
func Rules() []Rule {
	list := make([]Rule, len(rules))
	for i, rule := range rules {
		list[i] = *rule
	}
	slices.SortFunc(list, func(a, b Rule) int { return strings.Compare(a.ID, b.ID) })
	return list
}

// FindRule returns the rule with that id. The error suggests the nearest one.
func FindRule(id string) (Rule, error) {
	distance := func(rule *Rule) int {
		return levenshtein.ComputeDistance(strings.TrimPrefix(rule.ID, "a2a."), strings.TrimPrefix(brief(id), "a2a."))
	}
	nearest := slices.MinFunc(rules, func(a, b *Rule) int { return distance(a) - distance(b) })
	if nearest.ID != id {
		return Rule{}, fmt.Errorf("there is no rule %q; did you mean %s? `agentcard rules` lists them", id, nearest.ID)
	}
	return *nearest, nil
}
