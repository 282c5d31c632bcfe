// Command rank measures the search index alone, on a synthetic catalog: the
// time to build it, its memory, and the latency of searches and writes.
package main

import (
	"flag"
	"fmt"
	"log"
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/agentcard/agentcard/bench/internal/synth"
	"github.com/agentcard/agentcard/internal/rank"
)

// facets stands for what a catalog keeps of an agent to filter by.
type facets struct {
	namespace string
	streaming bool
}

func main() {
	agents := flag.Int("agents", 100_000, "number of agents, each with four skills")
	queries := flag.Int("queries", 1000, "number of queries for each row")
	harsh := flag.Bool("no-stop-words", false, "make the commonest words ones that a search can't skip")
	flag.Parse()
	catalog := synth.New(synth.Options{NoStopWords: *harsh})

	const request = 3
	fmt.Printf("an index for %q alone: built in %.2f s\n", catalog.Query(request),
		fill(rank.ForQuery[*facets](catalog.Query(request)), catalog, *agents).Seconds())

	var index rank.Index[*facets]
	before := heapBytes()
	building := fill(&index, catalog, *agents)
	fmt.Printf("%d agents, %d skills: built in %.2f s, holds %d MB\n",
		*agents, index.Len(), building.Seconds(), (heapBytes()-before)>>20)

	search := func(name string, q rank.Query[*facets]) {
		report(name, *queries, func(i int) {
			q.Text = catalog.Query(i)
			if q.Prefix {
				q.Text = q.Text[:len(q.Text)-i%4]
			}
			_, err := index.Search(q)
			must(err)
		})
	}
	small := synth.Namespace(synth.Namespaces - 1)
	search("search", rank.Query[*facets]{})
	search("100 hits", rank.Query[*facets]{Limit: 100})
	search("as you type", rank.Query[*facets]{Prefix: true})
	search("filter that admits half", rank.Query[*facets]{Filter: func(f *facets) bool { return f.streaming }})
	search("filter for a small namespace", rank.Query[*facets]{Filter: func(f *facets) bool { return f.namespace == small }})

	again := makeAgents(catalog, 0, min(*queries, *agents))
	report("replace one agent", len(again), func(i int) { must(index.Put(again[i])) })

	var stop atomic.Bool
	go func() {
		for !stop.Load() {
			must(index.Put(again...))
		}
	}()
	search("search during bulk writes", rank.Query[*facets]{})
	stop.Store(true)
}

// fill returns the time that the index took, without that of making the cards.
func fill(index *rank.Index[*facets], catalog *synth.Catalog, agents int) (took time.Duration) {
	for first := 0; first < agents; first += 1000 {
		batch := makeAgents(catalog, first, min(first+1000, agents))
		start := time.Now()
		must(index.Put(batch...))
		took += time.Since(start)
	}
	return took
}

func makeAgents(catalog *synth.Catalog, from, to int) []rank.Agent[*facets] {
	var agents []rank.Agent[*facets]
	for i := from; i < to; i++ {
		c := catalog.Card(i)
		a := rank.Agent[*facets]{ID: strconv.Itoa(i), Name: c.Name, Description: c.Description, Data: &facets{c.Namespace, c.Streaming}}
		for _, s := range c.Skills {
			a.Skills = append(a.Skills, rank.Skill{Name: s.Name, Description: s.Description, Tags: s.Tags, Examples: s.Examples})
		}
		agents = append(agents, a)
	}
	return agents
}

func report(name string, n int, do func(i int)) {
	times := make([]float64, n)
	for i := range times {
		start := time.Now()
		do(i)
		times[i] = time.Since(start).Seconds() * 1000
	}
	slices.Sort(times)
	fmt.Printf("%-30s p50 %6.2f ms   p95 %6.2f ms   max %6.2f ms\n", name, times[n/2], times[n*95/100], times[n-1])
}

func heapBytes() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
