package authdoc

import (
	"fmt"
	"slices"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

// maxVariants bounds the alternatives that one requirement may become. Each scheme in it multiplies them.
const maxVariants = 64

// SplitLosses says what SplitFlows would change, and whether it can't be done.
func SplitLosses(root *jsondoc.Value) []Loss {
	var losses []Loss
	flowCounts := map[string]int{}
	for _, scheme := range spec.Get(root, "securitySchemes").Members() {
		if n := len(Flows(Meant(scheme).Get("flows"))); n > 1 {
			flowCounts[scheme.Key()] = n
			losses = append(losses, Loss{At: scheme, Harmless: true,
				Message: fmt.Sprintf("1.0 takes one OAuth flow a scheme, so this becomes %d schemes, and each requirement accepts any that grants its scopes", n)})
		}
	}
	if len(losses) == 0 {
		return nil
	}
	for _, owner := range Owners(root) {
		current, legacy := RequirementsOf(owner)
		for _, needs := range slices.Concat(current.Alternatives, legacy.Alternatives) {
			variants := 1
			for _, need := range needs {
				variants = min(variants*max(flowCounts[need.Scheme], 1), maxVariants+1)
			}
			if variants > maxVariants {
				return []Loss{{At: needs[0].Node.Parent(),
					Message: fmt.Sprintf("with one OAuth flow a scheme, this requirement would become over %d alternatives; split the schemes by hand", maxVariants)}}
			}
		}
	}
	return losses
}

// SplitFlows gives every OAuth flow a scheme of its own, as 1.0 demands. The first flow keeps
// the scheme's name. A requirement on the scheme becomes one alternative for each flow that grants its scopes.
func SplitFlows(root *jsondoc.Value) {
	if losses := SplitLosses(root); len(losses) == 0 || !losses[0].Harmless {
		return
	}
	schemes := spec.Get(root, "securitySchemes")
	taken := map[string]bool{}
	for _, scheme := range schemes.Members() {
		taken[scheme.Key()] = true
	}
	parts := map[string][]part{}
	for _, scheme := range schemes.Members() {
		flows := Flows(Meant(scheme).Get("flows"))
		if len(flows) < 2 {
			continue
		}
		parts[scheme.Key()] = []part{newPart(scheme.Key(), flows[0])}
		for _, flow := range flows[1:] {
			name := scheme.Key() + "-" + flow.Key()
			for n := 2; taken[name]; n++ {
				name = fmt.Sprintf("%s-%s-%d", scheme.Key(), flow.Key(), n)
			}
			taken[name] = true
			parts[scheme.Key()] = append(parts[scheme.Key()], newPart(name, flow))
			keepFlow(schemes.Append(scheme.As(name)), flow.Key())
		}
		keepFlow(scheme, flows[0].Key())
	}
	for _, owner := range Owners(root) {
		current, legacy := RequirementsOf(owner)
		expand(current, parts, spec.V100)
		expand(legacy, parts, spec.V030)
	}
}

func keepFlow(scheme *jsondoc.Value, name string) {
	current, legacy := Halves(scheme)
	for _, flow := range slices.Concat(Flows(current.Get("flows")), Flows(legacy.Get("flows"))) {
		if flow.Key() != name {
			flow.Remove()
		}
	}
}

// A part is the scheme that one flow has become.
type part struct {
	name   string
	scopes map[string]bool
}

func newPart(name string, flow *jsondoc.Value) part {
	p := part{name, map[string]bool{}}
	for _, scope := range flow.Get("scopes").Members() {
		p.scopes[scope.Key()] = true
	}
	return p
}

// granting returns the parts that declare all of the scopes or, if none does, all of them.
func granting(parts []part, scopes []string) []part {
	able := slices.DeleteFunc(slices.Clone(parts), func(p part) bool {
		return slices.ContainsFunc(scopes, func(scope string) bool { return !p.scopes[scope] })
	})
	if len(able) == 0 {
		return parts
	}
	return able
}

func expand(list Requirements, parts map[string][]part, generation spec.Versions) {
	var alternatives [][]Need
	for _, needs := range list.Alternatives {
		variants := [][]Need{slices.Clone(needs)}
		for i, need := range needs {
			if parts[need.Scheme] == nil {
				continue
			}
			var next [][]Need
			for _, variant := range variants {
				for n, p := range granting(parts[need.Scheme], need.Scopes) {
					if n > 0 {
						variant = slices.Clone(variant)
					}
					variant[i].Scheme = p.name
					next = append(next, variant)
				}
			}
			variants = next
		}
		alternatives = append(alternatives, variants...)
	}
	if !list.Malformed && !slices.Equal(list.keys(), Requirements{Alternatives: alternatives}.keys()) {
		list.Node.Replace(WriteRequirements(alternatives, generation))
	}
}
