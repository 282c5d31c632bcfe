package rank

import (
	"iter"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// maxVariants is the most terms of one kind that are tried for a word.
	maxVariants = 12
	// minRoot is the shortest beginning that relates two terms, in letters.
	minRoot = 4
)

// completions returns the terms of the words that typed may grow into, the
// commonest first.
func (v vocabulary) completions(typed string) []*term {
	found := v.within(typed).commonest(maxVariants)
	// Terms are stems, which "runni" has already outgrown.
	for end := len(typed) - 1; len(found) == 0 && end >= max(3, len(typed)-5); end-- {
		if t := v.find(typed[:end]); t != nil {
			found = append(found, t)
		}
	}
	return found
}

// relatives returns the terms that begin text, that it begins, or that part
// from it only at the end. They are the forms that the stemmer misses, in any
// language: "analysis" and "analyze", "crypto" and "cryptocurrency".
func (v vocabulary) relatives(text string) []*term {
	letters := []rune(text)
	if len(letters) < minRoot {
		return nil
	}
	root, head := string(letters[:minRoot]), headOf(text)
	var found vocabulary
	for _, t := range v.within(root) {
		// Most terms part from text well before either ends, which their heads show.
		if shared := bits.LeadingZeros64(head^t.head) / 8; shared < min(len(text), 8-bits.TrailingZeros64(t.head)/8)-1 {
			continue
		}
		shared, shorter := commonPrefix(text, t.text), min(len(text), len(t.text))
		related := shared == shorter || (shared > len(root) && shared >= shorter-1)
		if related && t.text != text && !isEveryday(t.text) {
			found = append(found, t)
		}
	}
	return found.commonest(maxVariants)
}

func commonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// corrections returns the terms of the words that differ from typed by two
// swapped letters, or by one that is missing, extra or wrong. The shorter a
// word, the more real words are that near it, so the fewer edits it is allowed.
func (v vocabulary) corrections(typed string) []*term {
	if utf8.RuneCountInString(typed) < 4 {
		return nil
	}
	length := utf8.RuneCountInString(stem(typed))
	var found vocabulary
	try := func(in vocabulary, word string) {
		if !in.mayStem(word) {
			return
		}
		if t := v.find(stem(word)); t != nil && !slices.Contains(found, listed{term: t}) && !fillerTerms()[t.text] {
			found = append(found, listed{term: t})
		}
	}
	// Walk the vocabulary as a trie, to try only letters that some term has there.
	for at, node := 0, v; len(node) > 0; {
		head, tail := typed[:at], typed[at:]
		letter, rest := cutLetter(tail)
		if next, after := cutLetter(rest); next != "" {
			try(v, head+next+letter+after)
		}
		// Another first letter makes another word: "read", "bread", "tread".
		if length >= 5 && at > 0 {
			try(v, head+rest)
			for start, branch := range node.branches(at) {
				try(branch, start+tail)
				if length >= 6 {
					try(branch, start+rest)
				}
			}
		}
		if letter == "" {
			break
		}
		at += len(letter)
		node = node.within(typed[:at])
	}
	return found.commonest(maxVariants)
}

func cutLetter(s string) (letter, rest string) {
	_, size := utf8.DecodeRuneInString(s)
	return s[:size], s[size:]
}

// branches splits terms that share their first depth bytes by the next letter.
func (v vocabulary) branches(depth int) iter.Seq2[string, vocabulary] {
	return func(yield func(string, vocabulary) bool) {
		rest := v
		if len(rest) > 0 && len(rest[0].text) == depth {
			rest = rest[1:]
		}
		for len(rest) > 0 {
			letter, _ := cutLetter(rest[0].text[depth:])
			start := rest[0].text[:depth+len(letter)]
			branch := rest.within(start)
			if !yield(start, branch) {
				return
			}
			rest = rest[len(branch):]
		}
	}
}

// mayStem spares most calls of the stemmer: nearly every stem keeps the first
// half of its word, and all but the last six letters.
func (v vocabulary) mayStem(word string) bool {
	kept := word[:max(len(word)/2, len(word)-6)]
	at := v.position(kept)
	return at < len(v) && strings.HasPrefix(v[at].text, kept)
}
