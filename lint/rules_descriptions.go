package lint

import (
	"slices"
	"strings"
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
			// Any three words that matter fit in this much, so the rest needn't be read.
			words, all := contentWords(description[:min(len(description), 120)], make([]uint64, 0, 32))
			if len(description) <= 120 && (all < 3 || len(words) < 2) || strings.EqualFold(strings.TrimRight(description, ". "), title) {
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

// findAlike compares all descriptions in linear time. A set of words hashes to the sum of their hashes,
// so two sets that differ in one word have equal sums once each may leave one word out.
func (p *pass) findAlike() []likeness {
	const minWordsForSimilar = 7
	type entry struct {
		hash  uint64
		skill int
	}
	skills := p.card.Skills
	sequences, sums := make(map[uint64]int, len(skills)), make([]entry, 0, 16*len(skills))
	alike, words := []likeness{}, make([]uint64, 0, 64)
	for i, skill := range skills {
		if words, _ = contentWords(skill.Description, words[:0]); len(words) < 2 {
			continue
		}
		var sequence, sum uint64
		for _, word := range words {
			sequence, sum = sequence*31+word, sum+word
		}
		if earlier, ok := sequences[sequence]; ok {
			alike = append(alike, likeness{skill.Node().Get("description"), skills[earlier].Node(), true})
			continue
		}
		if sequences[sequence] = i; len(words) >= minWordsForSimilar {
			sums = append(sums, entry{sum, i})
			for _, word := range words {
				sums = append(sums, entry{sum - word, i})
			}
		}
	}
	if len(sums) == 0 || sums[0].skill == sums[len(sums)-1].skill {
		return alike
	}
	// Open addressing, because a map here would be the dearest part of the whole lint.
	table, reported := make([]int32, 2*len(sums)), -1
	for at, e := range sums {
		slot := (e.hash >> 32) * uint64(len(table)) >> 32
		for table[slot] != 0 && sums[table[slot]-1].hash != e.hash {
			slot = (slot + 1) % uint64(len(table))
		}
		if table[slot] == 0 {
			table[slot] = int32(at + 1)
		} else if earlier := sums[table[slot]-1].skill; earlier != e.skill && reported != e.skill {
			reported = e.skill
			alike = append(alike, likeness{skills[e.skill].Node().Get("description"), skills[earlier].Node(), false})
		}
	}
	return alike
}

// contentWords appends a hash of each word that is no filler, and counts all words. In scripts
// that are written without spaces, every two characters count as a word.
func contentWords(text string, words []uint64) (_ []uint64, all int) {
	const basis, prime = 14695981039346656037, 1099511628211 // FNV-1a
	hash, start, unspaced := uint64(basis), 0, 0
	end := func(at int) {
		if at > start {
			if all++; !isFiller(text[start:at]) {
				words = append(words, hash*0x9E3779B97F4A7C15)
			}
		}
		hash, unspaced = basis, 0
	}
	for i, r := range text {
		switch {
		case 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9':
			hash = (hash ^ uint64(r|0x20)) * prime
		case r >= utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsMark(r) || unicode.IsNumber(r)):
			if unspaced == 2 {
				end(i)
				start = i
			}
			if hash = (hash ^ uint64(unicode.ToLower(r))) * prime; unicode.In(r, unspacedScripts...) {
				unspaced++
			}
		default:
			end(i)
			start = i + max(utf8.RuneLen(r), 1)
		}
	}
	end(len(text))
	return words, all
}

var unspacedScripts = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}

// fillers are listed by their length.
var fillers = [...][]string{
	1: {"a"}, 2: {"an", "is", "it", "my", "do", "of"}, 3: {"the", "and", "you", "can"}, 4: {"this", "that", "does", "some", "with", "todo"},
	5: {"agent", "skill", "stuff", "thing", "helps"}, 6: {"things"}, 7: {"various", "helpful"},
}

func isFiller(word string) bool {
	return len(word) < len(fillers) && slices.ContainsFunc(fillers[len(word)], func(filler string) bool {
		return filler[0] == word[0]|0x20 && strings.EqualFold(filler, word)
	})
}
