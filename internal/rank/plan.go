package rank

import (
	"math"
	"strings"
	"unicode/utf8"
)

// weightScale makes weights integers, whose sum is the same in any order. The
// score of the longest query stays within 32 bits.
const weightScale = 200

// What a match is worth, against 1 for an exact match of a subject word.
const (
	prefixWeight  = 0.8
	commonWeight  = 0.6
	relatedWeight = 0.5
	typoWeight    = 0.4
	fillerWeight  = 0.3
	partWeight    = 0.3 // "tube", when "YouTube" is known as a whole
)

// A request names its subject first and its circumstances later, so the words
// after the opening ones fade, to a half after fadeWords more.
const (
	openingWords = 4
	fadeWords    = 20
)

// clause is one word of a query. It scores a skill by the best of its variants.
type clause struct {
	variants []variant
	bound    uint32 // the most that it can add to a score
	filler   bool   // adds to a hit, but makes none
}

type variant struct {
	postings []posting // those not yet passed
	weight   uint32
}

// origin is the query word for which a term is sought, and how they relate.
type origin struct {
	word string
	kind Kind
}

// planner turns the text of a query into clauses.
type planner struct {
	vocabulary vocabulary
	skills     int
	clauses    []clause
	sought     map[string]origin
	planned    map[string]bool // by term: repeating a word adds nothing
	hasSubject bool            // some word is no filler, whether or not a skill has it
}

func plan(v vocabulary, skills int, text string, prefix bool) ([]clause, map[string]origin) {
	p := planner{vocabulary: v, skills: skills, sought: map[string]origin{}, planned: map[string]bool{}}
	words := appendWords(nil, text)
	inKnownCompound := false
	for i, w := range words {
		spelling := text[w.start:w.end]
		weight := fadeWords / (fadeWords + float64(max(0, len(p.planned)-openingWords)))
		if w.shape == compound {
			inKnownCompound = v.find(termOf(spelling)) != nil
		} else if w.shape == part && inKnownCompound {
			weight *= partWeight
		}
		p.addWord(spelling, w.shape, weight, prefix && w.end == len(text))
		if i == 0 {
			continue
		}
		if last := words[i-1]; last.shape == plain && w.shape == plain && w.start-last.end == 1 {
			p.addJoined(text[last.start:last.end], spelling, text[last.start:w.end], weight)
		}
	}
	for i := range p.clauses {
		p.clauses[i].filler = p.clauses[i].filler && p.hasSubject
	}
	return p.clauses, p.sought
}

func (p *planner) addWord(spelling string, shape shape, weight float64, unfinished bool) {
	text := termOf(spelling)
	if !unfinished && (text == "" || p.planned[text]) {
		return
	}
	p.planned[text] = true
	c := clause{filler: isFiller(text, shape)}
	if c.filler {
		weight *= fillerWeight
	} else if commonTerms()[text] {
		weight *= commonWeight
	}
	p.hasSubject = p.hasSubject || !c.filler

	// No variant outweighs the word itself, or a commoner variant, by being rare.
	rarity := math.Inf(1)
	seek := func(kind Kind, worth float64, terms ...*term) {
		for _, t := range terms {
			rarity = min(rarity, p.rarity(t))
			p.seek(&c, t, origin{spelling, kind}, weight*worth*rarity)
		}
	}
	exact := p.vocabulary.find(text)
	if exact != nil {
		seek(Exact, 1, exact)
	}
	if unfinished {
		seek(Prefix, prefixWeight, p.vocabulary.completions(fold(spelling))...)
	}
	first, _ := utf8.DecodeRuneInString(text)
	if !c.filler && !commonTerms()[text] && scriptOf(first) == spaced && !strings.ContainsAny(text, "0123456789") {
		if len(c.variants) == 0 {
			seek(Typo, typoWeight, p.vocabulary.corrections(fold(spelling))...)
		}
		if shape != compound {
			seek(Related, relatedWeight, p.vocabulary.relatives(text)...)
		}
	}
	if len(c.variants) > 0 {
		p.clauses = append(p.clauses, c)
	}
}

// isFiller reports a term that says too little to make a hit. Hiragana mostly
// spells grammar, a Han character means less than the pairs that it is in, and
// a small number is a quantity.
func isFiller(term string, shape shape) bool {
	first, _ := utf8.DecodeRuneInString(term)
	return term == "" || fillerTerms()[term] || shape == character || scriptOf(first) == hiragana ||
		(len(term) <= 2 && isNumber(term))
}

func isNumber(term string) bool { return strings.Trim(term, "0123456789") == "" }

// addJoined lets "web site" and "e-mail" find "website" and "email".
func (p *planner) addJoined(left, right, spelling string, weight float64) {
	left, right = fold(left), fold(right)
	// The joined word's stem reaches into its second half.
	if len(right) < 2 || len(p.vocabulary.within(left+right[:1])) == 0 || (stopWords()[left] && stopWords()[right]) {
		return
	}
	if t := p.vocabulary.find(termOf(left + right)); t != nil && !p.planned[t.text] && !isEveryday(t.text) {
		var c clause
		p.seek(&c, t, origin{spelling, Related}, weight*relatedWeight*p.rarity(t))
		p.clauses = append(p.clauses, c)
	}
}

func (p *planner) seek(c *clause, t *term, why origin, weight float64) {
	scaled := uint32(math.Ceil(weight * weightScale))
	c.variants = append(c.variants, variant{t.postings, scaled})
	c.bound = max(c.bound, scaled*uint32(t.peak))
	if earlier, ok := p.sought[t.text]; !ok || (why.kind == Exact && earlier.kind != Exact) {
		p.sought[t.text] = why
	}
}

// rarity is BM25's inverse document frequency.
func (p *planner) rarity(t *term) float64 {
	return math.Log((float64(p.skills) + 1) / (float64(t.skills) + 0.5))
}
