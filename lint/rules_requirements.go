package lint

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

func requirementExample(entries string) string { return `"securityRequirements": [` + entries + `]` }

func twoSchemes(second string) string {
	return `"securitySchemes": {"auth": {` + bearerScheme + `}, "other": {` + second + `}}, `
}

const (
	needsAuth   = `{"schemes": {"auth": {}}}`
	needsEither = needsAuth + `, {"schemes": {"other": {}}}`
	needsBoth   = `{"schemes": {"auth": {}, "other": {}}}`
	basicScheme = `"httpAuthSecurityScheme": {"scheme": "Basic"}`
	keyScheme   = `"apiKeySecurityScheme": {"location": "header", "name": "X-API-Key"}`
)

// needs yields every scheme that the owner's requirements name, in either spelling.
func (o owner) needs() iter.Seq[authdoc.Need] {
	return func(yield func(authdoc.Need) bool) {
		for _, alternatives := range [...][][]authdoc.Need{o.current.Alternatives, o.legacy.Alternatives} {
			for _, needs := range alternatives {
				for _, need := range needs {
					if !yield(need) {
						return
					}
				}
			}
		}
	}
}

func (o owner) meant() authdoc.Requirements { return authdoc.Effective(o.current, o.legacy) }

var authIgnored = &Rule{
	ID: "a2a.auth-ignored", Severity: Error,
	Summary: "Requirements stand under the other generation's name or in its shape, or a key that holds auth is misspelt.",
	Why:     `0.x clients read "security" and 1.0 clients "securityRequirements". Without its own, a client sees a public agent and sends no credentials.`,
	Bad:     `"omit": ["securityRequirements"], "security": [{"auth": []}]`, Good: requirementExample(needsAuth),
	check: func(p *pass) {
		reported := map[*jsondoc.Value]int{}
		for _, o := range p.owners {
			meant := o.meant()
			if meant.Malformed || !slices.ContainsFunc(meant.Alternatives, func(needs []authdoc.Need) bool { return len(needs) > 0 }) {
				continue
			}
			message := cmp.Or(p.ignoredAuth(meant, o.current, spec.V100), p.ignoredAuth(meant, o.legacy, spec.V030))
			if message == "" {
				continue
			}
			f := p.reportKey(meant.Node, message)
			if len(authdoc.RequirementLosses(o.node, p.readers)) == 0 {
				f.safeFix("Spell the requirements for this layout", func() { authdoc.RespellRequirements(o.node, p.readers) })
			}
			reported[o.current.Node], reported[o.legacy.Node] = p.last(), p.last()
		}
		p.absorbWithin(reported)
		for d := range p.claim(func(d *spec.Deviation) bool {
			return d.Fault == spec.Unknown && (d.Type == spec.Requirement || d.Type == spec.Scopes) && !isPrivateName(d.Value.Key())
		}) {
			p.reportKey(d.Value, "clients skip "+quote(d.Value.Key())+" here, and so ask for less than was meant; write requirements as "+spec.Card.Field("securityRequirements").Example)
		}
	},
}

// ignoredAuth says what is wrong if a generation, which reads the list read, misses what was meant.
func (p *pass) ignoredAuth(meant, read authdoc.Requirements, generation spec.Versions) string {
	problem := " clients misread requirements of this shape"
	switch {
	case !p.readers.Has(generation) || read.Malformed || len(read.Alternatives) > 0 && read.Shapes.Has(generation):
		return ""
	case len(read.Alternatives) == 0:
		problem = " clients don't read " + name(meant.Node) + ", so they send no credentials"
	}
	return generation.String() + problem + "; write " + requirementSnippet(meant.Alternatives, generation)
}

func requirementSnippet(alternatives [][]authdoc.Need, generation spec.Versions) string {
	return quote(authdoc.RequirementsKey(generation)) + ": " + brief(string(authdoc.WriteRequirements(alternatives, generation).Compact()))
}

var legacyAuthentication = &Rule{
	ID: "a2a.legacy-authentication", Severity: Warning, ExampleLayout: "0.3",
	Summary: `The card says its auth only in "authentication", a field of A2A 0.1.`,
	Why:     "No current client reads it, so they all take the agent for public.",
	Bad:     `"omit": ["securitySchemes", "security"], "authentication": {"schemes": ["Bearer"]}`,
	Good:    schemeExample(`"type": "http", "scheme": "Bearer"`) + `, "security": [{"auth": []}]`,
	check: func(p *pass) {
		old := authdoc.ReadAuthentication(p.root)
		if len(old.Names) > 0 && !old.Superseded {
			f := p.reportKey(old.Node, `no current client reads "authentication", so they miss `+quote(old.Names[0])+"; define it in securitySchemes, and require it")
			if old.CanTranslate() {
				f.unsafeFix("Write securitySchemes and a requirement", func() { old.Translate(p.readers) })
			}
			p.absorbWithin(map[*jsondoc.Value]int{old.Node: p.last()})
		}
		for i := range p.deviations { // what is left of it does no harm, and is an unknown field like any other
			if d := &p.deviations[i]; d.Fault == spec.Unknown && d.Field != nil && d.Field.Name == "authentication" {
				d.Field = nil
			}
		}
	},
}

func (p *pass) isUndeclared(need authdoc.Need) bool {
	// A scalar is no list of scopes, so its key may be no scheme's name at all.
	_, declared := p.card.Scheme(need.Scheme)
	return !declared && (need.Node.Kind() >= jsondoc.Array || !need.Node.IsSet())
}

func (p *pass) namesUndeclared(o owner) bool {
	return slices.ContainsFunc(slices.Collect(o.needs()), p.isUndeclared)
}

var undeclaredScheme = &Rule{
	ID: "a2a.security-undeclared-scheme", Severity: Error,
	Summary: "A requirement, on the card or a skill, names a scheme that is not defined.",
	Why:     "No caller can satisfy it, because nothing says what to send.",
	Bad:     requirementExample(`{"schemes": {"oauth": {}}}`), Good: requirementExample(needsAuth),
	check: func(p *pass) {
		if schemes := p.root.Get("securitySchemes"); len(schemes.Elements()) > 0 || len(p.card.Schemes) == 0 && p.isMisspelt("securitySchemes") {
			return // the schemes are there, and another rule says why clients miss them
		}
		remedy := ""
		for _, o := range p.owners {
			reported := map[string]bool{}
			for need := range o.needs() {
				if !p.isUndeclared(need) || reported[need.Scheme] {
					continue
				}
				if reported[need.Scheme] = true; remedy == "" {
					remedy = "; define it there"
					for i, scheme := range p.card.Schemes[:min(len(p.card.Schemes), 5)] {
						if remedy += ", or "; i == 0 {
							remedy += "write "
						}
						remedy += quote(scheme.Name)
					}
				}
				p.reportKey(need.Node, "the scheme "+quote(need.Scheme)+" is not in securitySchemes"+remedy)
			}
		}
	},
}

var undeclaredScope = &Rule{
	ID: "a2a.undeclared-scope", Severity: Warning,
	Summary: "A requirement asks for an OAuth scope that none of the scheme's flows declares.",
	Why:     "Callers ask for a token with that scope, and the card says that none is granted.",
	Bad:     oauthExample(credentialsFlow) + ", " + requirementExample(`{"schemes": {"auth": {"list": ["write"]}}}`),
	Good:    oauthExample(credentialsFlow) + ", " + requirementExample(`{"schemes": {"auth": {"list": ["read"]}}}`),
	check: func(p *pass) {
		known := map[[2]string]bool{} // declared, or already reported
		unread := map[string]bool{}   // schemes whose scopes are another rule's finding
		for _, scheme := range p.card.Schemes {
			for _, flow := range scheme.Flows {
				for _, scope := range flow.Scopes {
					known[[2]string{scheme.Name, scope.Name}] = true
				}
				unread[scheme.Name] = unread[scheme.Name] || flow.Node().Get("scopes").Kind() != jsondoc.Object
			}
		}
		for _, o := range p.owners {
			for need := range o.needs() {
				scheme, _ := p.card.Scheme(need.Scheme)
				for _, scope := range need.ScopeList.Elements() {
					if key := [2]string{need.Scheme, scope.Str()}; len(scheme.Flows) > 0 && scope.Kind() == jsondoc.String && !known[key] && !unread[need.Scheme] {
						known[key] = true
						p.report(scope, "no flow of "+quote(need.Scheme)+" declares the scope "+p.show(scope)+`; add it to the flow's "scopes"`)
					}
				}
			}
		}
	},
}

// hasRequirements reports whether the card or a skill requires anything, however badly it says so.
func (p *pass) hasRequirements() bool {
	return p.isMisspelt("security") || p.isMisspelt("securityRequirements") || slices.ContainsFunc(p.owners, func(o owner) bool {
		return o.current.Node.Len()+o.legacy.Node.Len() > 0 || o.current.Node.Str()+o.legacy.Node.Str() != ""
	})
}

var noSecurity = &Rule{
	ID: "a2a.no-security", Severity: Warning,
	Summary: "The card declares no security at all.",
	Why:     "Callers can't tell a public agent from one whose author forgot. If anyone may call it, say so with an empty requirement.",
	Bad:     `"omit": ["securitySchemes", "securityRequirements"]`, Good: `"omit": ["securitySchemes"], ` + requirementExample(`{}`),
	check: func(p *pass) {
		if spec.Get(p.root, "securitySchemes").Len() > 0 || p.isMisspelt("securitySchemes") || p.hasRequirements() || len(authdoc.ReadAuthentication(p.root).Names) > 0 {
			return
		}
		p.report(p.root, "the card declares no security; add securitySchemes and require one or, if anyone may call, write "+p.inEachSpelling([]authdoc.Need{}))
	},
}

var noRequirement = &Rule{
	ID: "a2a.no-requirement", Severity: Warning,
	Summary: "The card defines schemes, but requires none.",
	Why:     "Defining a scheme asks for nothing, so clients call without credentials.",
	Bad:     `"omit": ["securityRequirements"]`, Good: requirementExample(needsAuth),
	check: func(p *pass) {
		if len(p.card.Schemes) == 0 || p.hasRequirements() {
			return
		}
		first := p.card.Schemes[0]
		p.reportKey(first.Node().Parent(), "nothing requires these schemes, so clients send no credentials; write "+p.inEachSpelling([]authdoc.Need{{Scheme: first.Name}}))
	},
}

// inEachSpelling writes one requirement for each generation that reads the card.
func (p *pass) inEachSpelling(needs []authdoc.Need) string {
	var snippets []string
	for _, generation := range [...]spec.Versions{spec.V100, spec.V030} {
		if p.readers.Has(generation) {
			snippets = append(snippets, requirementSnippet([][]authdoc.Need{needs}, generation))
		}
	}
	return strings.Join(snippets, " and ")
}

var unusedScheme = &Rule{
	ID: "a2a.unused-scheme", Severity: Info,
	Summary: "No requirement names a scheme, while others are required.",
	Why:     "Clients never use it. It is either left over, or an alternative that the requirements forgot.",
	Bad:     twoSchemes(keyScheme) + requirementExample(needsAuth), Good: twoSchemes(keyScheme) + requirementExample(needsEither),
	check: func(p *pass) {
		if len(p.card.Schemes) == 0 || len(p.owners) == 0 || !p.hasRequirements() {
			return
		}
		used := map[string]bool{}
		for _, o := range p.owners {
			if o.meant().Malformed || p.namesUndeclared(o) { // the unused scheme is probably what was meant there
				return
			}
			for need := range o.needs() {
				used[need.Scheme] = true
			}
		}
		for _, scheme := range p.card.Schemes {
			if !used[scheme.Name] {
				p.reportKey(scheme.Node(), "no requirement names "+quote(scheme.Name)+"; add it as an alternative, or remove it")
			}
		}
	},
}

// eachCombination visits the requirements that need several credentials at once, and says how many of them use the Authorization header.
func (p *pass) eachCombination(visit func(entry *jsondoc.Value, names string, inHeader int, only bool)) {
	for _, o := range p.owners {
		for _, needs := range o.meant().Alternatives {
			var names []string
			inHeader := 0
			for _, need := range needs {
				scheme, _ := p.card.Scheme(need.Scheme)
				if scheme.Type == "" || scheme.Type == card.MutualTLS {
					continue
				}
				if names = append(names, quote(need.Scheme)); scheme.Type != card.APIKey || strings.EqualFold(scheme.Parameter, "Authorization") {
					inHeader++
				}
			}
			if len(names) > 1 {
				visit(needs[0].Node.Parent(), brief(strings.Join(names, " and ")), inHeader, len(o.meant().Alternatives) == 1)
			}
		}
	}
}

var conflictingSchemes = &Rule{
	ID: "a2a.conflicting-schemes", Severity: Warning,
	Summary: "One requirement needs two schemes that both use the Authorization header.",
	Why:     `The schemes within one requirement are all needed, and a request has one such header. "A or B" takes two entries.`,
	Bad:     twoSchemes(basicScheme) + requirementExample(needsBoth), Good: twoSchemes(basicScheme) + requirementExample(needsEither),
	check: func(p *pass) {
		p.eachCombination(func(entry *jsondoc.Value, names string, inHeader int, _ bool) {
			if inHeader > 1 {
				p.report(entry, "this needs "+names+" together, but they share the Authorization header; if either will do, give each an entry of its own")
			}
		})
	},
}

var combinedSchemes = &Rule{
	ID: "a2a.combined-schemes", Severity: Info,
	Summary: "The only requirement needs several credentials at once.",
	Why:     `That can be right, but it is also how "A or B" gets written by mistake.`,
	Bad:     twoSchemes(keyScheme) + requirementExample(needsBoth), Good: twoSchemes(keyScheme) + requirementExample(needsEither),
	check: func(p *pass) {
		p.eachCombination(func(entry *jsondoc.Value, names string, inHeader int, only bool) {
			if inHeader <= 1 && only {
				p.report(entry, "callers need "+names+" together; if either will do, give each an entry of its own")
			}
		})
	},
}
