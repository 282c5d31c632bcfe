package rank

import (
	"math"
	"slices"
	"strings"
)

const (
	// saturation and lengthEffect are BM25's k1 and b. A low b suits texts as
	// short as these.
	saturation   = 2
	lengthEffect = 0.3
	// maxImpact is the most that one word can count in one skill.
	maxImpact = 255
	// maxAgentWords bounds what each skill repeats of an agent's field, so that
	// a card costs no more than its size.
	maxAgentWords = 200
	// noTerm is the id of the words that are not indexed.
	noTerm = math.MaxUint32
)

// impact is BM25's term-frequency factor for a word in a field, scaled to a
// byte. A word counts once, in its best field, while each repeat lengthens a
// field. The usual lengths are fixed, not averaged over the
// catalog, so a write leaves every other skill's entries as they are.
func impact(field Field, length int) uint8 {
	var weight, usualLength float64
	switch field {
	case Name:
		weight, usualLength = 2.5, 3
	case Tags:
		weight, usualLength = 1.6, 6
	case Description:
		weight, usualLength = 1, 12
	case Examples:
		weight, usualLength = 0.8, 30
	case AgentName:
		weight, usualLength = 0.8, 3
	case AgentDescription:
		weight, usualLength = 0.35, 12
	}
	frequency := weight / (1 - lengthEffect + lengthEffect*float64(length)/usualLength)
	return uint8(math.Ceil(maxImpact * frequency / (frequency + saturation)))
}

// entry is a term of a skill, with the impact of its best field.
type entry struct {
	term   uint32
	impact uint8
}

// analyzer turns text into entries. It belongs to the writer, so searches go on
// while it works.
type analyzer struct {
	ids       map[string]uint32 // by term
	spellings spellings
	wanted    *openings // if set, other words get no entry
	fresh     []string  // terms whose ids the vocabulary has yet to learn

	impacts []uint8  // by id, for the skill at hand
	touched []uint32 // the ids that have an impact
	words   []word
	field   []uint32
}

func (a *analyzer) id(spelling string) uint32 {
	if a.ids == nil {
		a.ids = map[string]uint32{"": noTerm}
	}
	term := termOf(spelling)
	id, ok := a.ids[term]
	if !ok {
		id, term = uint32(len(a.impacts)), strings.Clone(term) // or it would hold on to the whole text
		a.ids[term], a.fresh, a.impacts = id, append(a.fresh, term), append(a.impacts, 0)
	}
	return id
}

func (a *analyzer) addField(field Field, texts ...string) {
	a.field = a.field[:0]
	length := 0
	for _, text := range texts {
		a.words = appendWords(a.words[:0], text)
		if field == AgentName || field == AgentDescription {
			a.words = a.words[:min(len(a.words), maxAgentWords)]
		}
		length += a.dropUnwanted(text)
		start := len(a.field)
		a.field = a.spellings.appendIDs(a.field, text, a.words, a.id)
		for i, w := range a.words {
			if a.field[start+i] != noTerm && w.addsLength() {
				length++
			}
		}
	}
	worth := impact(field, length)
	for _, id := range a.field {
		if id != noTerm {
			a.add(entry{id, worth})
		}
	}
}

func (a *analyzer) add(e entry) {
	if a.impacts[e.term] == 0 {
		a.touched = append(a.touched, e.term)
	}
	a.impacts[e.term] = max(a.impacts[e.term], e.impact)
}

// take moves what was added since the last call to the batch.
func (a *analyzer) take(b *batch) []entry {
	start := len(b.entries)
	for _, id := range a.touched {
		b.entries = append(b.entries, entry{id, a.impacts[id]})
		a.impacts[id] = 0
	}
	a.touched = a.touched[:0]
	return b.entries[start:]
}

// batch is the analysis of some agents.
type batch struct {
	agents  []analysis
	fresh   []string // the terms that are new to the index, in order of id
	entries []entry  // storage for the agents' entries
}

type analysis struct {
	skills [][]entry
	terms  []uint32 // of all the skills
}

// analyze adds an agent to the batch.
func (a *analyzer) analyze(b *batch, name, description string, skills []Skill) {
	a.addField(AgentName, name)
	a.addField(AgentDescription, description)
	shared := a.take(b)

	entries := make([][]entry, len(skills))
	for i, s := range skills {
		a.addField(Name, s.Name)
		a.addField(Description, s.Description)
		a.addField(Tags, s.Tags...)
		a.addField(Examples, s.Examples...)
		for _, e := range shared {
			a.add(e)
		}
		entries[i] = a.take(b)
	}

	for _, skill := range entries {
		for _, e := range skill {
			a.add(e)
		}
	}
	terms := slices.Clone(a.touched)
	for _, id := range terms {
		a.impacts[id] = 0
	}
	a.touched = a.touched[:0]
	b.agents = append(b.agents, analysis{entries, terms})
	b.fresh, a.fresh = append(b.fresh, a.fresh...), a.fresh[:0]
}
