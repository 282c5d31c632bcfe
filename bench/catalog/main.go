// Command catalog times a bulk import through the command, and then requests to a server on the result.
// See run.sh.
package main

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/agentcard/agentcard/bench/internal/synth"
	"github.com/agentcard/agentcard/card"
)

func main() {
	binary := flag.String("agentcard", "agentcard", "the program to time")
	cards := flag.String("cards", "", "a directory that bench/cards wrote")
	db := flag.String("db", "", "an empty database")
	flag.Parse()
	agents := len(must(os.ReadDir(*cards)))
	catalog := func(args ...string) *exec.Cmd {
		return exec.Command(*binary, append([]string{"catalog", "--db", *db}, args...)...)
	}
	for _, what := range []string{"import", "import again"} {
		cmd, start := catalog("import", *cards), time.Now()
		must(cmd.Output())
		cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		fmt.Printf("%-24s %6.0f cards/s, %.0f µs of the command's CPU a card\n", what, float64(agents)/time.Since(start).Seconds(), float64(cpu.Microseconds())/float64(agents))
	}
	token := strings.TrimSpace(string(must(catalog("token", "create", "bench").Output())))
	server, start := catalog("serve", "--addr", "127.0.0.1:0"), time.Now()
	stdout := must(server.StdoutPipe())
	must(0, server.Start())
	defer server.Process.Kill() //nolint:errcheck // the benchmark is over
	c := caller{strings.TrimSpace(must(bufio.NewReader(stdout).ReadString('\n'))), token}
	for c.get("/readyz", io.Discard) != http.StatusOK {
		time.Sleep(20 * time.Millisecond)
	}
	fmt.Printf("%-24s %6.2f s\n", "server ready", time.Since(start).Seconds())
	c.timeRequests(agents)
}

type caller struct{ base, token string }

func (c caller) timeRequests(agents int) {
	cards, random := synth.New(synth.Options{}), rand.New(rand.NewPCG(1, 2))
	id := func(c synth.Card) string { return card.Slug(c.Namespace) + "/" + card.Slug(c.Name) }
	filter := func(c synth.Card) string {
		return []url.Values{
			{"tag": c.Skills[0].Tags[:1]},
			{"namespace": {c.Namespace}},
			{"capability": {"streaming"}, "transport": {"JSONRPC"}, "after": {id(c)}},
			{"tag": c.Skills[1].Tags[:1], "namespace": {c.Namespace}, "mode": {"text/plain"}},
		}[random.IntN(4)].Encode()
	}
	for _, kind := range []struct {
		name string
		path func(synth.Card) string
	}{
		{"one agent", func(c synth.Card) string { return "/api/v1/agents/" + id(c) }},
		{"filtered page", func(c synth.Card) string { return "/api/v1/agents?" + filter(c) }},
		{"with facet counts", func(c synth.Card) string { return "/api/v1/agents?facets=20&" + filter(c) }},
		{"a namespace's changes", func(c synth.Card) string { return "/api/v1/changes?namespace=" + url.QueryEscape(c.Namespace) }},
	} {
		times, cpuBefore := make([]time.Duration, 500), c.serverCPU()
		for i := range times {
			path := kind.path(cards.Card(random.IntN(agents)))
			start := time.Now()
			if status := c.get(path, io.Discard); status != http.StatusOK {
				log.Panicf("%s answered %d", path, status)
			}
			times[i] = time.Since(start)
		}
		slices.Sort(times)
		fmt.Printf("%-24s p50 %5.1f ms, p95 %5.1f ms, %.1f ms of the server's CPU a request\n", kind.name,
			times[len(times)/2].Seconds()*1000, times[len(times)*95/100].Seconds()*1000, (c.serverCPU()-cpuBefore)*1000/float64(len(times)))
	}
}

// serverCPU returns the seconds that the server has used, which other load on the machine hardly moves.
func (c caller) serverCPU() (seconds float64) {
	var metrics strings.Builder
	c.get("/metrics", &metrics)
	_, value, _ := strings.Cut(metrics.String(), "\nprocess_cpu_seconds_total ")
	must(fmt.Sscan(value, &seconds))
	return seconds
}

func (c caller) get(path string, to io.Writer) int {
	request := must(http.NewRequest(http.MethodGet, c.base+path, nil))
	request.Header.Set("Authorization", "Bearer "+c.token)
	response := must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	must(io.Copy(to, response.Body))
	return response.StatusCode
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}
