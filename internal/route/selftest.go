package route

import (
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/agentcard/agentcard/internal/rank"
)

const (
	// MaxExamples is the most examples that a skill may have in a self-test, which indexes
	// the skill once for each.
	MaxExamples = 200
	// Each worker builds an index of its own, which only pays with this many skills to test.
	skillsPerWorker = 200
	maxWorkers      = 8
)

// SelfTest leaves each example out of the index in turn, and checks that it still reaches its
// own skill among the first within.
func (r *Router) SelfTest(within int) (Report, error) {
	outcomes := make([][]*Miss, len(r.skills))
	workers := min(runtime.GOMAXPROCS(0), maxWorkers, 1+len(r.skills)/skillsPerWorker)
	var group errgroup.Group
	for worker := range workers {
		group.Go(func() error {
			index, err := r.newIndex()
			for i := worker; i < len(r.skills) && err == nil; i += workers {
				outcomes[i], err = r.testExamples(index, r.skills[i], within)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return Report{}, err
	}
	report := newReport(slices.Concat(outcomes...))
	for i, tested := range outcomes {
		if len(tested) == 0 {
			report.Untested = append(report.Untested, r.refs[i])
		}
	}
	return report, nil
}

// testExamples leaves the index as it found it.
func (r *Router) testExamples(index *rank.Index[int], whole rank.Agent[int], within int) ([]*Miss, error) {
	examples := whole.Skills[0].Examples
	if len(examples) > MaxExamples {
		return []*Miss{{
			Query: examples[MaxExamples], Outcome: Untried, Expected: &r.refs[whole.Data],
			Advice: fmt.Sprintf("The skill has %d examples, and a self-test takes at most %d. Keep the most telling ones.", len(examples), MaxExamples),
		}}, nil
	}
	var outcomes []*Miss
	for i, example := range examples {
		// A copy of an example would vouch for it, so copies are left out too, and tested once.
		same := sameAs(example)
		if same("") || slices.ContainsFunc(examples[:i], same) {
			continue
		}
		without := whole
		without.Skills = slices.Clone(whole.Skills)
		without.Skills[0].Examples = slices.DeleteFunc(slices.Clone(examples), same)
		if err := index.Put(without); err != nil {
			return nil, err
		}
		outcomes = append(outcomes, r.run(index, trial{example, []rank.Agent[int]{without}}, within))
	}
	if len(outcomes) == 0 {
		return nil, nil
	}
	return outcomes, index.Put(whole)
}
