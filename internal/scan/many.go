package scan

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/agentcard/agentcard/discover"
)

// The limits of a [Scanner] that sets none.
const (
	DefaultConcurrency = 256
	DefaultPerHost     = 8
)

// All scans many addresses, and returns their reports in the same order.
// It calls done with each as soon as it is ready, one call at a time.
func (s *Scanner) All(ctx context.Context, addresses []string, done func(Target)) []Target {
	byHost := map[string][]int{}
	for i, address := range addresses {
		host := ""
		if u, err := discover.ParseAddress(address); err == nil {
			host = strings.ToLower(u.Host)
		}
		byHost[host] = append(byHost[host], i)
	}
	// Each host has its own few workers, so that addresses which wait for a slow host hold no slot.
	targets, slots := make([]Target, len(addresses)), make(chan struct{}, cmp.Or(s.Concurrency, DefaultConcurrency))
	var workers sync.WaitGroup
	var reporting sync.Mutex
	for _, indexes := range byHost {
		queue := make(chan int, len(indexes))
		for _, i := range indexes {
			queue <- i
		}
		close(queue)
		for range min(len(indexes), cmp.Or(s.PerHost, DefaultPerHost)) {
			workers.Go(func() {
				for i := range queue {
					slots <- struct{}{}
					targets[i] = s.Scan(ctx, addresses[i])
					<-slots
					reporting.Lock()
					done(targets[i])
					reporting.Unlock()
				}
			})
		}
	}
	workers.Wait()
	return targets
}

// A Summary counts targets by their worst verdict.
type Summary struct {
	Targets   int `json:"targets"`
	Pass      int `json:"pass"`
	Warn      int `json:"warn"`
	Fail      int `json:"fail"`
	BasicPass int `json:"basicPass"`
	// Problems says how many targets have each, the worst and commonest first.
	Problems []Problem `json:"problems"`
}

// A Problem is a check that warns or fails.
type Problem struct {
	ID      string `json:"id"`
	Status  Status `json:"status"`
	Targets int    `json:"targets"`
}

// Summarize counts.
func Summarize(targets []Target) Summary {
	s := Summary{Targets: len(targets)}
	byStatus, counts := map[Status]int{}, map[Problem]int{}
	for _, t := range targets {
		byStatus[t.Status]++
		if t.Basic == Pass {
			s.BasicPass++
		}
		for _, problem := range t.Problems() {
			counts[problem]++
		}
	}
	s.Pass, s.Warn, s.Fail = byStatus[Pass], byStatus[Warn], byStatus[Fail]
	for problem, n := range counts {
		problem.Targets = n
		s.Problems = append(s.Problems, problem)
	}
	slices.SortFunc(s.Problems, func(a, b Problem) int {
		return cmp.Or(b.Status.weight()-a.Status.weight(), b.Targets-a.Targets, cmp.Compare(a.ID, b.ID))
	})
	return s
}

// Problems lists each check that warns or fails, once.
func (t Target) Problems() []Problem {
	var problems []Problem
	for _, c := range t.Checks {
		if problem := (Problem{ID: c.ID, Status: c.Status}); c.isProblem() && !slices.Contains(problems, problem) {
			problems = append(problems, problem)
		}
	}
	return problems
}

func (c Check) isProblem() bool { return c.Status == Warn || c.Status == Fail }
