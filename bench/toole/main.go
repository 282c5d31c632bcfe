// Command toole measures the ranking on ToolE (HowieHwong/MetaTool, MIT), which
// it reads from the routing folder of AGENTCARD_SHARED. Each tool is an agent
// with one skill, made of the tool's name and description.
//
// Choose weights by the tuning half alone; the other half shows whether a gain
// is real.
package main

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentcard/agentcard/internal/rank"
)

const (
	top             = 5
	examplesPerTool = 5
)

type request struct{ text, tool string }

func main() {
	least := flag.Float64("min", 0, "fail if nDCG@5 over all queries is below this")
	flag.Parse()
	if err := run(*least); err != nil {
		fmt.Fprintln(os.Stderr, "toole:", err)
		os.Exit(1)
	}
}

func run(least float64) error {
	shared := os.Getenv("AGENTCARD_SHARED")
	if shared == "" {
		return errors.New("set AGENTCARD_SHARED to the folder that holds routing/tools.json and routing/queries.csv")
	}
	tools, requests, err := load(filepath.Join(shared, "routing"))
	if err != nil {
		return err
	}
	var halves [2][]request
	for _, r := range requests {
		half := crc32.ChecksumIEEE([]byte(r.text)) % 2
		halves[half] = append(halves[half], r)
	}
	examples, rest := drawExamples(requests)

	fmt.Printf("%-26s %8s %7s %9s %9s\n", "", "queries", "nDCG@5", "recall@1", "recall@5")
	for i, row := range []struct {
		name     string
		examples map[string][]string
		requests []request
	}{
		{"name and description", nil, requests},
		{"  tuning half", nil, halves[0]},
		{"  other half", nil, halves[1]},
		{"with five examples a tool", examples, rest},
	} {
		s, err := evaluate(tools, row.examples, row.requests)
		if err != nil {
			return err
		}
		fmt.Printf("%-26s %8d %7.4f %9.4f %9.4f\n", row.name, len(row.requests), s.ndcg, s.first, s.found)
		if i == 0 && s.ndcg < least {
			return fmt.Errorf("nDCG@5 is below %v", least)
		}
	}
	return nil
}

func load(dir string) (tools map[string]string, requests []request, err error) {
	data, err := os.ReadFile(filepath.Join(dir, "tools.json"))
	if err != nil {
		return nil, nil, err
	}
	if err := json.Unmarshal(data, &tools); err != nil {
		return nil, nil, fmt.Errorf("tools.json: %w", err)
	}
	file, err := os.Open(filepath.Join(dir, "queries.csv"))
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.FieldsPerRecord = 2
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, nil, fmt.Errorf("queries.csv: %w", err)
	}
	if len(rows) < 2 {
		return nil, nil, errors.New("queries.csv has no queries")
	}
	for _, row := range rows[1:] {
		requests = append(requests, request{row[0], row[1]})
	}
	return tools, requests, nil
}

// drawExamples picks each tool's examples at random. No copy of an example is
// among the rest.
func drawExamples(requests []request) (examples map[string][]string, rest []request) {
	rest = slices.Clone(requests)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	examples, drawn := map[string][]string{}, map[string]bool{}
	for _, r := range rest {
		if len(examples[r.tool]) < examplesPerTool {
			examples[r.tool], drawn[r.text] = append(examples[r.tool], r.text), true
		}
	}
	return examples, slices.DeleteFunc(rest, func(r request) bool { return drawn[r.text] })
}

type scores struct{ ndcg, first, found float64 }

func evaluate(tools map[string]string, examples map[string][]string, requests []request) (scores, error) {
	var index rank.Index[struct{}]
	for name, description := range tools {
		skill := rank.Skill{Name: name, Description: description, Examples: examples[name]}
		if err := index.Put(rank.Agent[struct{}]{ID: name, Name: name, Description: description, Skills: []rank.Skill{skill}}); err != nil {
			return scores{}, err
		}
	}
	var s scores
	share := 1 / float64(len(requests))
	for _, r := range requests {
		result, err := index.Search(rank.Query[struct{}]{Text: r.text, Limit: top})
		if err != nil {
			return scores{}, err
		}
		place := slices.IndexFunc(result.Hits, func(h rank.Hit[struct{}]) bool { return h.Agent == r.tool })
		if place < 0 {
			continue
		}
		// One tool is right, so the ideal gain is 1.
		s.ndcg += share / math.Log2(float64(place+2))
		s.found += share
		if place == 0 {
			s.first += share
		}
	}
	return s, nil
}
