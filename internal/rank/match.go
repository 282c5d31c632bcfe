package rank

import (
	"cmp"
	"slices"
)

// Kind says how a word of a skill relates to the query word that it matched.
type Kind string

// The kinds of match.
const (
	Exact   Kind = "exact"   // the same word, but for case, accents and inflection
	Prefix  Kind = "prefix"  // it completes the last word of the query
	Related Kind = "related" // it shares a root: "analysis" for "analyze"
	Typo    Kind = "typo"    // it is one letter from a word that no skill has
)

// Match is a word in a skill's text that a query word matched.
type Match struct {
	Field Field `json:"field"`
	// Item is the position of the tag or example, and 0 in other fields.
	Item int `json:"item"`
	// Start and End are the word's range of bytes in that text.
	Start int `json:"start"`
	End   int `json:"end"`
	// Text is the word as the skill has it, and Word as the query has it.
	Text string `json:"text"`
	Word string `json:"word"`
	Kind Kind   `json:"kind"`
}

// Matches says which words matched where in a hit, given the text that was put
// for it. The skill's own fields come first.
func (r Result[T]) Matches(agent Agent[T], skill int) []Match {
	var matches []Match
	add := func(field Field, texts ...string) {
		for item, text := range texts {
			for _, m := range r.Mark(text) {
				m.Field, m.Item = field, item
				matches = append(matches, m)
			}
		}
	}
	s := agent.Skills[skill]
	add(Name, s.Name)
	add(Description, s.Description)
	add(Tags, s.Tags...)
	add(Examples, s.Examples...)
	add(AgentName, agent.Name)
	add(AgentDescription, agent.Description)
	return matches
}

// Mark returns the query's matches in any text, in order and without overlaps,
// ready for highlighting. Their Field and Item are not set.
func (r Result[T]) Mark(text string) []Match {
	var found []Match
	for _, w := range appendWords(nil, text) {
		if why, ok := r.sought[termOf(text[w.start:w.end])]; ok {
			found = append(found, Match{Start: w.start, End: w.end, Word: why.word, Kind: why.kind})
		}
	}
	slices.SortFunc(found, func(a, b Match) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	matches := found[:0]
	for _, m := range found {
		if last := len(matches) - 1; last >= 0 && m.Start < matches[last].End {
			matches[last].End = max(matches[last].End, m.End)
		} else {
			matches = append(matches, m)
		}
	}
	for i := range matches {
		matches[i].Text = text[matches[i].Start:matches[i].End]
	}
	return matches
}
