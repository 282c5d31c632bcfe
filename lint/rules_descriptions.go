package lint

import (
	"math"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/agentcard/agentcard/internal/jsondoc"
)

var thinDescription = &Rule{
	ID: "a2a.thin-description", Severity: Warning,
	Summary: "A description has under three words, is all filler, or only repeats the name.",
	Why:     "A calling model picks a skill from this text alone.",
	Bad:     `"description": "An agent."`, Good: `"description": "Predicts tides for ports in the North Atlantic."`,
	check: func(p *pass) {
		check := func(object *jsondoc.Value, title, description string) {
			if description = strings.TrimSpace(description); description == "" {
				return
			}
			isThin := strings.EqualFold(strings.TrimRight(description, ". "), title)
			if len(description) <= 80 {
				words, all := contentWords(description, make([]uint64, 0, 32), 3)
				isThin = isThin || all < 3 || len(words) < 2
			}
			if isThin {
				v := object.Get("description")
				p.report(v, "the description "+p.show(v)+" is too thin to choose by; say what goes in, what comes out and what it won't do")
			}
		}
		check(p.root, p.card.Name, p.card.Description)
		for _, skill := range p.card.Skills {
			check(skill.Node(), skill.Name, skill.Description)
		}
	},
}

var duplicateDescription = &Rule{
	ID: "a2a.duplicate-description", Severity: Warning,
	Summary: "Two skills have the same description, but for case, punctuation and filler words.",
	Why:     "A caller can't tell which one to use, and picks at random.",
	Bad:     `"skills": [` + skillExample + `, ` + otherSkill("currents", "Gives the next high tide at the port") + `]`,
	Good:    `"skills": [` + skillExample + `, ` + otherSkill("currents", "Forecasts currents in a strait.") + `]`,
	check: func(p *pass) {
		p.eachAlike(true, func(v, earlier *jsondoc.Value) {
			p.report(v, "this description says the same as that of "+name(earlier)+"; say what sets each skill apart, or merge them")
		})
	},
}

var similarDescriptions = &Rule{
	ID: "a2a.similar-descriptions", Severity: Info,
	Summary: "Two skills have long descriptions that differ in a single word.",
	Why:     "That one word must carry the whole choice. `agentcard route --self-test` shows whether it does.",
	Bad: `"skills": [` + otherSkill("flood", "Forecasts hourly flood current speed, direction and turbulence inside narrow straits.") + `, ` +
		otherSkill("ebb", "Forecasts hourly ebb current speed, direction and turbulence inside narrow straits.") + `]`,
	Good: `"skills": [` + otherSkill("currents", "Forecasts hourly flood and ebb currents inside narrow straits.") + `]`,
	check: func(p *pass) {
		p.eachAlike(false, func(v, earlier *jsondoc.Value) {
			p.report(v, "this description differs from that of "+name(earlier)+" in one word; lead with what sets each skill apart")
		})
	},
}

// A likeness says that a skill's description is, or nearly is, that of an earlier skill.
type likeness struct {
	description, earlier *jsondoc.Value
	exact                bool
}

func (p *pass) eachAlike(exact bool, found func(description, earlier *jsondoc.Value)) {
	if p.alike == nil && len(p.card.Skills) > 1 {
		p.alike = p.findAlike()
	}
	for _, l := range p.alike {
		if l.exact == exact {
			found(l.description, l.earlier)
		}
	}
}

// findAlike compares all descriptions in linear time. Two that are alike share their first or their last
// few words, so each is compared only with the latest that do, and most are never read in full.
func (p *pass) findAlike() []likeness {
	const minWordsForSimilar, rivals = 7, 8
	skills := p.card.Skills
	words := make([][]uint64, len(skills))
	byWhole, byEdge := map[uint64]int{}, map[uint64][rivals]int32{} // skills count from 1 here
	read := func(i int) []uint64 {
		if words[i] == nil {
			words[i], _ = contentWords(skills[i].Description, make([]uint64, 0, 24), math.MaxInt)
			if whole := hashOf(words[i]); byWhole[whole] == 0 {
				byWhole[whole] = i + 1
			}
		}
		return words[i]
	}
	alike := []likeness{}
	for i, skill := range skills {
		earlier := 0
		for _, key := range edges(skill.Description) {
			latest := byEdge[key]
			for _, rival := range latest {
				if rival > 0 && differInOneWord(read(int(rival-1)), read(i)) && len(words[i]) >= minWordsForSimilar {
					earlier = int(rival)
				}
			}
			copy(latest[1:], latest[:])
			latest[0] = int32(i + 1)
			byEdge[key] = latest
		}
		first := byWhole[hashOf(words[i])]
		exact := len(words[i]) > 1 && first != i+1
		if exact {
			earlier = first
		}
		if earlier > 0 {
			alike = append(alike, likeness{skill.Node().Get("description"), skills[earlier-1].Node(), exact})
		}
	}
	return alike
}

// edges hashes a text's first three words, and its last two.
func edges(text string) [2]uint64 {
	var buffer [24]uint64
	head, _ := contentWords(text, buffer[:0], 3)
	first := hashOf(head)
	tail, _ := contentWords(text[max(len(text)-40, 0):], buffer[:0], math.MaxInt)
	return [2]uint64{first, ^hashOf(tail[max(len(tail)-2, 0):])}
}

func hashOf(words []uint64) (hash uint64) {
	for _, word := range words {
		hash = hash*31 + word
	}
	return hash
}

func differInOneWord(a, b []uint64) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1
}

// contentWords appends a hash of each word that is no filler, up to most, and counts all the words that it read.
func contentWords(text string, words []uint64, most int) (_ []uint64, all int) {
	fillers := fillerHashes()
	for text != "" && len(words) < most {
		var hash uint64
		if hash, text = cutWord(text); hash != 0 {
			if all++; fillers[hash>>54] != hash {
				words = append(words, hash)
			}
		}
	}
	return words, all
}

// cutWord hashes the word that text starts with, whatever its case, and gives 0 if it starts with none.
// In scripts that are written without spaces, every two characters count as a word.
func cutWord(text string) (hash uint64, rest string) {
	const spread = 0x9E3779B97F4A7C15
	for i, unspaced := 0, 0; i < len(text); {
		if c := text[i]; c|0x20-'a' < 26 || c-'0' < 10 || c == '+' || c == '#' { // C++ is not C#
			hash, i = hash*131+uint64(c|0x20), i+1
			rest = text[i:]
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if rest = text[i+size:]; r < utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsMark(r) && !unicode.IsNumber(r) {
			break
		}
		if hash, i = hash*131+uint64(unicode.ToLower(r)), i+size; unicode.In(r, unspacedScripts...) {
			if unspaced++; unspaced == 2 {
				break
			}
		}
	}
	hash *= spread
	return hash ^ hash>>29, rest
}

var unspacedScripts = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}

const fillerWords = "a an is it my do of the and you can this that does some with todo agent skill stuff thing things helps various helpful"

// fillerHashes holds each filler word's hash at the index of its top bits. A test shows that none displaces another.
var fillerHashes = sync.OnceValue(func() *[1 << 10]uint64 {
	var table [1 << 10]uint64
	for word := range strings.FieldsSeq(fillerWords) {
		hash, _ := cutWord(word)
		table[hash>>54] = hash
	}
	return &table
})
