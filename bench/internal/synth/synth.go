// Package synth makes up Agent Cards and requests for benchmarks. Their words
// follow Zipf's law, as those of a language do. The same options and number
// always give the same card.
package synth

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

const (
	// SkillsPerCard is the number of skills on every card.
	SkillsPerCard = 4
	// Namespaces is the number of organizations. Their sizes follow Zipf's law.
	Namespaces = 500

	vocabularySize = 100_000
	requestStream  = 1 << 62
)

// Options select a catalog.
type Options struct {
	Seed uint64
	// NoStopWords makes even the commonest words, which nearly every skill has,
	// ones that a search can't skip. It is harder than any real language.
	NoStopWords bool
}

// Catalog is an endless list of cards. It is safe for concurrent use.
type Catalog struct {
	seed       uint64
	vocabulary []string
	function   map[string]bool
}

// New returns the catalog that the options select.
func New(o Options) *Catalog {
	c := &Catalog{seed: o.Seed, function: map[string]bool{}}
	c.vocabulary = makeVocabulary(rand.New(rand.NewPCG(o.Seed, ^uint64(0))), vocabularySize, !o.NoStopWords)
	for w := range strings.FieldsSeq(functionWords) {
		c.function[w] = true
	}
	return c
}

// Card is the part of a card that varies.
type Card struct {
	Name        string
	Description string
	Namespace   string
	URL         string
	Streaming   bool
	Skills      []Skill
}

// Skill is a skill of a [Card].
type Skill struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Tags        []string `json:"tags"`
	Examples    []string `json:"examples"`
}

// Namespace returns the name of an organization; number 0 is the largest.
func Namespace(number int) string { return fmt.Sprintf("org%d", number) }

// Card returns card number i. No two cards share a name or a URL.
func (c *Catalog) Card(i int) Card {
	r := rand.New(rand.NewPCG(c.seed, uint64(i)))
	card := Card{
		Name:        fmt.Sprintf("%s %d", phrase(c.nouns(r, 1, 2)), i),
		Description: phrase(c.words(r, 10, 24)) + ".",
		Namespace:   Namespace(zipf(r, Namespaces)),
		URL:         fmt.Sprintf("https://agent%d.example.com/a2a", i),
		Streaming:   r.IntN(2) == 0,
	}
	for n := range SkillsPerCard {
		name := c.nouns(r, 2, 3)
		card.Skills = append(card.Skills, Skill{
			ID:          fmt.Sprintf("%s-%d", name[0], n),
			Name:        phrase(name),
			Description: phrase(c.words(r, 10, 24)) + ".",
			Tags:        c.nouns(r, 2, 4),
			Examples:    []string{c.example(r, name[0]), c.example(r, name[1])},
		})
	}
	return card
}

func (c *Catalog) example(r *rand.Rand, subject string) string {
	return phrase(append(c.words(r, 4, 9), subject)) + "?"
}

// Query returns request number i: from one to eight words, as common as they
// are in the cards.
func (c *Catalog) Query(i int) string {
	r := rand.New(rand.NewPCG(c.seed, requestStream+uint64(i)))
	return strings.Join(c.nouns(r, 1, 8), " ")
}

// JSON returns the card in the A2A 1.0 layout.
func (c Card) JSON() []byte {
	type object = map[string]any
	data, err := json.Marshal(object{
		"name":                c.Name,
		"description":         c.Description,
		"version":             "1.0.0",
		"provider":            object{"organization": c.Namespace, "url": "https://" + c.Namespace + ".example.com"},
		"supportedInterfaces": []object{{"url": c.URL, "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}},
		"capabilities":        object{"streaming": c.Streaming},
		"defaultInputModes":   []string{"text/plain"},
		"defaultOutputModes":  []string{"text/plain"},
		"skills":              c.Skills,
	})
	if err != nil {
		panic(err) // strings and booleans always marshal
	}
	return data
}

// WriteDir writes the first n cards to files in dir, which must exist.
func (c *Catalog) WriteDir(dir string, n int) error {
	for i := range n {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("agent%06d.json", i)), c.Card(i).JSON(), 0o644); err != nil {
			return err
		}
	}
	return nil
}
