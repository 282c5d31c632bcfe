package rank

import (
	"cmp"
	"slices"
	"unicode/utf8"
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
	var buffer [64]word
	for _, w := range appendWords(buffer[:0], text) {
		spelling := text[w.start:w.end]
		if !r.openings.mayMatch(spelling) {
			continue
		}
		if why, ok := r.sought[termOf(spelling)]; ok {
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

// openings is the set of the first two letters of some terms. It spares stemming
// most words of a text, since a stem starts as its word does.
type openings [32]uint32

func openingsOf(terms map[string]origin) (o openings) {
	for t := range terms {
		if len(t) <= 3 { // but for the shortest: "dying" becomes "die"
			o[t[0]%32] = ^uint32(0)
		} else {
			o[t[0]%32] |= 1 << (t[1] % 32)
		}
	}
	return o
}

// mayMatch relies on a letter's two cases being 32 apart in ASCII.
func (o *openings) mayMatch(word string) bool {
	return len(word) < 2 || word[0]|word[1] >= utf8.RuneSelf || o[word[0]%32]&(1<<(word[1]%32)) != 0
}

// Subjects returns the words of a text that could tell one skill from another:
// each once, as written, without stop words, everyday words and numbers.
func Subjects(text string) []string {
	var subjects []string
	seen := map[string]bool{"": true}
	for _, w := range appendWords(nil, text) {
		spelling := text[w.start:w.end]
		if t := termOf(spelling); !seen[t] && !isFiller(t, w.shape) && !commonTerms()[t] && !isNumber(t) && w.shape != part {
			seen[t], subjects = true, append(subjects, spelling)
		}
	}
	return subjects
}
