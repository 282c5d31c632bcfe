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
				Message: fmt.Sprintf("1.0 takes one OAuth flow a scheme, so this becomes %d schemes, and each requirement accepts any of them", n)})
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
// the scheme's name. A requirement on the scheme becomes one alternative for each flow.
func SplitFlows(root *jsondoc.Value) {
	if losses := SplitLosses(root); len(losses) == 0 || !losses[0].Harmless {
		return
	}
	schemes := spec.Get(root, "securitySchemes")
	taken := map[string]bool{}
	for _, scheme := range schemes.Members() {
		taken[scheme.Key()] = true
	}
	names := map[string][]string{}
	for _, scheme := range schemes.Members() {
		flows := Flows(Meant(scheme).Get("flows"))
		if len(flows) < 2 {
			continue
		}
		names[scheme.Key()] = []string{scheme.Key()}
		for _, flow := range flows[1:] {
			name := scheme.Key() + "-" + flow.Key()
			for n := 2; taken[name]; n++ {
				name = fmt.Sprintf("%s-%s-%d", scheme.Key(), flow.Key(), n)
			}
			taken[name] = true
			names[scheme.Key()] = append(names[scheme.Key()], name)
			keepFlow(schemes.Append(scheme.As(name)), flow.Key())
		}
		keepFlow(scheme, flows[0].Key())
	}
	for _, owner := range Owners(root) {
		current, legacy := RequirementsOf(owner)
		expand(current, names, spec.V100)
		expand(legacy, names, spec.V030)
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

func expand(list Requirements, names map[string][]string, generation spec.Versions) {
	var alternatives [][]Need
	for _, needs := range list.Alternatives {
		variants := [][]Need{needs}
		for i, need := range needs {
			if names[need.Scheme] == nil {
				continue
			}
			var next [][]Need
			for _, variant := range variants {
				for _, name := range names[need.Scheme] {
					next = append(next, slices.Clone(variant))
					next[len(next)-1][i].Scheme = name
				}
			}
			variants = next
		}
		alternatives = append(alternatives, variants...)
	}
	if !list.Malformed && len(alternatives) > len(list.Alternatives) {
		list.Node.Replace(WriteRequirements(alternatives, generation))
	}
}
