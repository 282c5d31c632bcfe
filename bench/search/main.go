// Command search measures the catalog's search as users meet it: the single command, and a server
// of 100,000 agents beside SQLite FTS5 on the same queries. It runs on Linux.
//
//	go build -o agentcard ./cmd/agentcard && go run ./bench/search -bin ./agentcard -dir DIR
//
// The databases take minutes to build and over 1 GB. They stay in DIR for the next run.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentcard/agentcard/bench/internal/synth"
	"github.com/agentcard/agentcard/internal/catalog"
)

type bench struct {
	ctx      context.Context
	bin, dir string
	cards    *synth.Catalog
}

func main() {
	b := bench{ctx: catalog.AsOperator(context.Background(), "bench"), cards: synth.New(synth.Options{})}
	flag.StringVar(&b.bin, "bin", "agentcard", "the program to measure")
	flag.StringVar(&b.dir, "dir", filepath.Join(os.TempDir(), "agentcard-bench-search"), "where the databases are kept")
	agents := flag.Int("agents", 100_000, "agents on the server, each with four skills")
	queries := flag.Int("queries", 300, "queries for each row")
	only := flag.String("only", "", "measure just the command or the server")
	withFTS := flag.Bool("fts5", true, "also measure SQLite FTS5")
	flag.Parse()
	check(os.MkdirAll(b.dir, 0o755))
	if *only != "server" {
		b.command(2_000)
		b.command(20_000)
	}
	if *only != "command" {
		b.server(*agents, *queries, *withFTS)
	}
}

func (b bench) command(agents int) {
	db := b.database(agents)
	var cpu []time.Duration
	times := measure(11, func(i int) {
		cmd := exec.Command(b.bin, "catalog", "--db", db, "search", b.cards.Query(i))
		check(cmd.Run())
		cpu = append(cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	})
	slices.Sort(cpu)
	fmt.Printf("catalog search, %6d agents: median %.0f ms (%.0f ms of CPU), slowest %.0f ms\n", agents, times.at(50), timings(cpu).at(50), times.at(100))
}

// database returns the path of a catalog with so many agents.
func (b bench) database(agents int) string {
	return b.cached(fmt.Sprintf("catalog-%d.db", agents), func(path string) {
		c := must(catalog.Open(b.ctx, path, catalog.Options{}))
		b.load(c, agents, func(card synth.Card) []byte { return card.JSON() })
		check(c.Close())
	})
}

func (b bench) load(into catalog.Service, agents int, text func(synth.Card) []byte) {
	for first := 0; first < agents; first += 2000 {
		var request catalog.ImportRequest
		for i := first; i < min(first+2000, agents); i++ {
			request.Items = append(request.Items, catalog.Item{Card: text(b.cards.Card(i))})
		}
		for _, result := range must(into.Import(b.ctx, request)) {
			if result.Error != nil {
				check(result.Error)
			}
		}
	}
}

// cached builds a file unless an earlier run finished it.
func (b bench) cached(name string, build func(path string)) string {
	path := filepath.Join(b.dir, name)
	if _, err := os.Stat(path); err != nil {
		log.Printf("building %s", path)
		scratch := must(os.MkdirTemp(b.dir, "building"))
		build(filepath.Join(scratch, name))
		check(os.Rename(filepath.Join(scratch, name), path))
		check(os.RemoveAll(scratch))
	}
	return path
}

// timings are sorted.
type timings []time.Duration

func measure(n int, do func(i int)) timings {
	times := make(timings, n)
	for i := range times {
		start := time.Now()
		do(i)
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	return times
}

// at returns a percentile in milliseconds.
func (t timings) at(percent int) float64 {
	return t[min(len(t)*percent/100, len(t)-1)].Seconds() * 1000
}

func (t timings) String() string {
	return fmt.Sprintf("p50 %6.2f ms   p95 %6.2f ms", t.at(50), t.at(95))
}

func check(err error) {
	if err != nil {
		log.Panic(err) // and not Fatal, so that the server is stopped
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
