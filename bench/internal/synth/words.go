package synth

import (
	"math"
	"math/rand/v2"
	"strings"
)

// functionWords take the first ranks of the vocabulary, as they do in English.
const functionWords = "the of and to a in is for that with on as by it from or this be are at an your you can will my all any into about"

// makeVocabulary returns size different words, the commonest first and shortest.
func makeVocabulary(r *rand.Rand, size int, withFunctionWords bool) []string {
	onsets := strings.Fields("b c d f g h j k l m n p r s t v w z br ch cl cr dr fl gr pl pr sh sp st th tr")
	vowels := strings.Fields("a a e e i i o o u ai ea ou")
	endings := []string{"", "", "", "", "n", "r", "t", "l", "m", "s", "ed", "er", "ing", "tion"}
	var words []string
	if withFunctionWords {
		words = strings.Fields(functionWords)
	}
	taken := map[string]bool{}
	for len(words) < size {
		var w string
		for range 2 + r.IntN(1+min(len(words)/2000, 1)) {
			w += pick(r, onsets) + pick(r, vowels)
		}
		if w += pick(r, endings); !taken[w] {
			taken[w], words = true, append(words, w)
		}
	}
	return words
}

func pick(r *rand.Rand, from []string) string { return from[r.IntN(len(from))] }

// zipf returns a number below n, with k about as likely as 1/(k+1).
func zipf(r *rand.Rand, n int) int {
	return min(int(0.5*math.Pow(float64(2*n+1), r.Float64())-0.5), n-1)
}

// words draws between least and most words.
func (c *Catalog) words(r *rand.Rand, least, most int) []string {
	words := make([]string, least+r.IntN(most-least+1))
	for i := range words {
		words[i] = c.vocabulary[zipf(r, len(c.vocabulary))]
	}
	return words
}

// nouns draws like words, but no function words.
func (c *Catalog) nouns(r *rand.Rand, least, most int) []string {
	words := c.words(r, least, most)
	for i := range words {
		for c.function[words[i]] {
			words[i] = c.words(r, 1, 1)[0]
		}
	}
	return words
}

func phrase(words []string) string {
	s := strings.Join(words, " ")
	return strings.ToUpper(s[:1]) + s[1:]
}
