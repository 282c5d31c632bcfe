package catalog

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/agentcard/agentcard/card"
)

// A Filter holds the values that are asked for, by [Facet.Name]. An agent must meet every facet.
// Letter case doesn't count. It converts to [url.Values].
type Filter map[string][]string

// FilterOf takes the facets from a URL's query, and leaves out other parameters and empty values.
func FilterOf(query url.Values) Filter {
	filter := Filter{}
	for _, facet := range Facets() {
		for _, value := range query[facet.Name] {
			if strings.TrimSpace(value) != "" {
				filter[facet.Name] = append(filter[facet.Name], value)
			}
		}
	}
	return filter
}

// Terms are an agent's facet values, in a small form that holds for one open [Catalog].
type Terms []uint32

const (
	maxValueBytes   = 200
	maxFilterValues = 100
)

// Matcher returns the test for a filter together with the principal's namespace limit, or nil if
// every agent passes. The test takes no lock and allocates nothing. Make one for each query.
func (c *Catalog) Matcher(ctx context.Context, filter Filter) (func(Terms) bool, error) {
	needs, err := c.Needs(ctx, filter)
	if err != nil || len(needs) == 0 {
		return nil, err
	}
	return needs.MetBy, nil
}

// Needs are groups of terms. An agent needs one term of each.
type Needs [][]uint32

// MetBy reports whether an agent with these terms passes.
func (n Needs) MetBy(terms Terms) bool {
	for _, group := range n {
		if !slices.ContainsFunc(group, func(term uint32) bool { return slices.Contains(terms, term) }) {
			return false
		}
	}
	return true
}

// Needs returns what [Catalog.Matcher] tests, for an index that has a quicker way.
func (c *Catalog) Needs(ctx context.Context, filter Filter) (Needs, error) {
	p, err := Require(ctx, Read)
	if err != nil {
		return nil, err
	}
	var groups Needs
	if p.Namespace != "" {
		groups = append(groups, c.terms.find(namespaceFacet, p.Namespace))
	}
	facets := Facets()
	for _, name := range slices.Sorted(maps.Keys(filter)) {
		values := filter[name]
		i := slices.IndexFunc(facets, func(f Facet) bool { return f.Name == name })
		if i >= 0 && facets[i].meant != nil {
			values = mapped(values, facets[i].meant)
		}
		switch {
		case i < 0:
			return nil, invalidf("there is no filter %.50q; choose from %s", name, strings.Join(mapped(facets, func(f Facet) string { return f.Name }), ", "))
		case len(values) > maxFilterValues:
			return nil, invalidf("a filter takes %d values at most", maxFilterValues)
		case slices.ContainsFunc(values, facets[i].cannotBe):
			return nil, invalidf("the filter %s has no value %.50q; choose from %s", name, values[slices.IndexFunc(values, facets[i].cannotBe)], strings.Join(facets[i].choices, ", "))
		case len(values) == 0:
		case facets[i].NeedsAll:
			groups = append(groups, mapped(values, func(value string) []uint32 { return c.terms.find(name, value) })...)
		default:
			groups = append(groups, c.terms.find(name, values...))
		}
	}
	return groups, nil
}

// termLine is how a value is stored: the facet's name, a tab, and the value on one short line.
func termLine(facet, value string) string {
	return facet + "\t" + strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, clip(strings.TrimSpace(value), maxValueBytes)))
}

// facetLines returns an agent's values as they are stored.
func facetLines(a *Agent, c *card.Card) string {
	var lines []string
	for _, facet := range Facets() {
		for _, value := range facet.values(a, c) {
			if line := termLine(facet.Name, value); !strings.HasSuffix(line, "\t") {
				lines = append(lines, line)
			}
		}
	}
	return strings.Join(distinct(lines), "\n")
}

// distinct drops the texts that repeat an earlier one in any letter case.
func distinct(texts []string) []string {
	seen := make(map[string]bool, len(texts))
	return slices.DeleteFunc(texts, func(text string) bool {
		key := strings.ToLower(text)
		repeats := seen[key]
		seen[key] = true
		return repeats
	})
}

// A dictionary numbers the facet values that this process has seen.
type dictionary struct {
	mu      sync.RWMutex
	numbers map[string]uint32 // by line, in lower case and as spelt
	lines   []string          // as first spelt
}

func (d *dictionary) intern(lines string) Terms {
	terms := make(Terms, 0, strings.Count(lines, "\n")+1)
	d.mu.Lock()
	defer d.mu.Unlock()
	for line := range strings.SplitSeq(lines, "\n") {
		number, known := d.numbers[line]
		if !known {
			number = d.add(strings.Clone(line))
		}
		terms = append(terms, number)
	}
	return terms
}

func (d *dictionary) add(line string) uint32 {
	if d.numbers == nil {
		d.numbers = map[string]uint32{}
	}
	key := strings.ToLower(line)
	number, known := d.numbers[key]
	if !known {
		number = uint32(len(d.lines))
		d.lines = append(d.lines, line)
	}
	d.numbers[key], d.numbers[line] = number, number
	return number
}

// find returns the numbers of those values that some agent has had.
func (d *dictionary) find(facet string, values ...string) []uint32 {
	d.mu.RLock()
	defer d.mu.RUnlock()
	var found []uint32
	for _, value := range values {
		if number, ok := d.numbers[strings.ToLower(termLine(facet, value))]; ok {
			found = append(found, number)
		}
	}
	return found
}

// all returns the lines by number. It stays valid, since lines are only added.
func (d *dictionary) all() []string {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.lines
}
