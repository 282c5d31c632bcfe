package route

import (
	"cmp"
	"slices"
)

// A Report is the outcome of a self-test or of a file of expectations.
type Report struct {
	Total   int    `json:"total"`
	Reached int    `json:"reached"`
	Misses  []Miss `json:"misses"`
	// Conflicts has the pairs of skills that took each other's requests, the worst first.
	Conflicts []Conflict `json:"conflicts"`
	// Untested has the skills that a self-test passed over for want of examples.
	Untested []Ref `json:"untested,omitempty"`
}

// Passes reports whether at least that percentage of the requests was reached. A report of
// no requests has shown nothing, and doesn't pass.
func (r Report) Passes(percent float64) bool {
	return r.Total > 0 && float64(r.Reached)*100 >= percent*float64(r.Total)
}

// A Conflict is a pair of skills that a request can't tell apart.
type Conflict struct {
	Skill Ref `json:"skill"`
	Rival Ref `json:"rival"`
	// Lost counts the skill's requests that went to the rival, and Took those that went the
	// other way. Lost is never the smaller.
	Lost int `json:"lost"`
	Took int `json:"took"`
	// Words has the words on which those requests went astray.
	Words  []string `json:"words"`
	Advice string   `json:"advice"`
}

// newReport takes one entry a request, nil where it was reached.
func newReport(outcomes []*Miss) Report {
	report := Report{Total: len(outcomes), Misses: []Miss{}}
	for _, miss := range outcomes {
		if miss == nil {
			report.Reached++
		} else {
			report.Misses = append(report.Misses, *miss)
		}
	}
	report.Conflicts = conflicts(report.Misses)
	return report
}

func conflicts(misses []Miss) []Conflict {
	list, position := []Conflict{}, map[[2]int]int{}
	for _, m := range misses {
		if m.Outcome != Taken && m.Outcome != Tied {
			continue
		}
		i, reversed := position[[2]int{m.winner, m.expected}]
		if reversed {
			list[i].Took++
		} else {
			var known bool
			if i, known = position[[2]int{m.expected, m.winner}]; !known {
				i, list = len(list), append(list, Conflict{Skill: *m.Expected, Rival: m.Winner.Ref})
				position[[2]int{m.expected, m.winner}] = i
			}
			list[i].Lost++
		}
		for _, word := range m.Winner.decisive() {
			if !slices.Contains(list[i].Words, word) {
				list[i].Words = append(list[i].Words, word)
			}
		}
	}
	for i := range list {
		c := &list[i]
		if c.Took > c.Lost {
			c.Skill, c.Rival, c.Lost, c.Took = c.Rival, c.Skill, c.Took, c.Lost
		}
		c.Advice = c.advise()
	}
	slices.SortStableFunc(list, func(a, b Conflict) int { return cmp.Compare(b.Lost+b.Took, a.Lost+a.Took) })
	return list
}
