package rank

import (
	"strings"
	"unicode"
)

// script tells apart the scripts in which spaces don't mark the words. They are
// indexed as overlapping pairs of characters, which needs no dictionary.
type script uint8

const (
	spaced script = iota
	han
	hiragana
	katakana
	hangul // has spaces, but attaches particles to its words
	southeastAsian
)

func scriptOf(r rune) script {
	switch {
	case r < 0x0E00 || !unicode.IsLetter(r):
		return spaced
	case unicode.Is(unicode.Han, r):
		return han
	case unicode.Is(unicode.Hiragana, r):
		return hiragana
	case unicode.Is(unicode.Katakana, r) || r == 'ー' || r == 'ｰ':
		return katakana
	case unicode.Is(unicode.Hangul, r):
		return hangul
	case unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return southeastAsian
	}
	return spaced
}

// hanStopWords are Chinese particles and pronouns.
const hanStopWords = "的了吗嗎呢吧我你您"

// unspacedRun collects neighbouring characters of one script.
type unspacedRun struct {
	script     script
	characters []word
}

// extend adds the characters of text[start:end], ending the run at a gap or a
// change of script.
func (u *unspacedRun) extend(out []word, text string, start, end int) []word {
	for i, r := range text[start:end] {
		at, last := start+i, len(u.characters)-1
		after := at + len(string(r))
		touches := last >= 0 && u.characters[last].end == at
		if touches && continuesCharacter(r) {
			u.characters[last].end = after
			continue
		}
		s := scriptOf(r)
		if !touches || s != u.script {
			out = u.flush(out)
		}
		if s == spaced && isWordRune(r) {
			return appendIdentifier(out, text, at, end)
		}
		if s != spaced && !strings.ContainsRune(hanStopWords, r) {
			u.script, u.characters = s, append(u.characters, word{at, after, character})
		}
	}
	return out
}

// continuesCharacter reports marks, half-width voicing signs, and the vowels
// and finals of decomposed Hangul.
func continuesCharacter(r rune) bool {
	return unicode.IsMark(r) || r == 'ﾞ' || r == 'ﾟ' || (0x1160 <= r && r <= 0x11FF)
}

func (u *unspacedRun) flush(out []word) []word {
	for i, c := range u.characters {
		switch {
		case len(u.characters) == 1 && u.script != hiragana:
			out = append(out, word{c.start, c.end, plain})
		case u.script == han:
			out = append(out, c)
		}
		if i > 0 {
			out = append(out, word{u.characters[i-1].start, c.end, pair})
		}
	}
	u.characters = u.characters[:0]
	return out
}
