// Command diff measures `agentcard diff`, from the start of the process to its end, on two cards of many skills.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentcard/agentcard/bench/internal/synth"
	"github.com/agentcard/agentcard/diff"
	"github.com/agentcard/agentcard/internal/spec"
)

func main() {
	binary := flag.String("bin", "agentcard", "the program to measure")
	count := flag.Int("skills", 5000, "number of skills on each card")
	runs := flag.Int("runs", 11, "number of runs for each pair")
	flag.Parse()
	if err := run(*binary, *count, *runs); err != nil {
		log.Fatal(err)
	}
}

func run(binary string, count, runs int) error {
	dir, err := os.MkdirTemp("", "bench-diff")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	catalog, skills := synth.New(synth.Options{}), make([]synth.Skill, count)
	for i := range skills {
		skills[i] = catalog.Card(i / synth.SkillsPerCard).Skills[i%synth.SkillsPerCard]
		skills[i].ID = fmt.Sprint("skill-", i)
	}
	before, after := filepath.Join(dir, "before.json"), filepath.Join(dir, "after.json")
	for _, changed := range []int{1, count} {
		edited := slices.Clone(skills)
		for i := range changed {
			edited[i].Description += " Now faster."
		}
		slices.Reverse(edited)
		if err := errors.Join(writeCard(before, skills), writeCard(after, edited)); err != nil {
			return err
		}
		elapsed, cpu := make([]time.Duration, runs), make([]time.Duration, runs)
		for i := range runs {
			if elapsed[i], cpu[i], err = measure(exec.Command(binary, "diff", "--format", "json", before, after), changed); err != nil {
				return err
			}
		}
		slices.Sort(elapsed)
		slices.Sort(cpu)
		fmt.Printf("%d skills, %d changed: median %d ms (best %d ms), %d ms of CPU\n", count, changed, elapsed[runs/2].Milliseconds(), elapsed[0].Milliseconds(), cpu[runs/2].Milliseconds())
	}
	return nil
}

func writeCard(path string, skills []synth.Skill) error {
	text, err := json.MarshalIndent(map[string]any{
		"name": "Everything", "description": "Has a skill for everything.", "version": "1.0.0", "capabilities": map[string]bool{},
		"supportedInterfaces": []map[string]string{{"url": "https://agent.example.com/a2a", "protocolBinding": spec.JSONRPC, "protocolVersion": spec.CurrentProtocol}},
		"defaultInputModes":   []string{"text/plain"}, "defaultOutputModes": []string{"text/plain"}, "skills": skills,
	}, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}

func measure(cmd *exec.Cmd, changed int) (elapsed, cpu time.Duration, err error) {
	cmd.Stderr = os.Stderr
	start := time.Now()
	output, err := cmd.Output()
	if elapsed = time.Since(start); err != nil {
		return 0, 0, err
	}
	var result diff.Result
	if err := json.Unmarshal(output, &result); err != nil || len(result.Changes) != changed {
		return 0, 0, errors.Join(err, fmt.Errorf("%d changes were reported, not %d", len(result.Changes), changed))
	}
	return elapsed, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}
