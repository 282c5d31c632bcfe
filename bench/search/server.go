package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/agentcard/agentcard/bench/internal/synth"
	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/client"
	"github.com/agentcard/agentcard/internal/catalog/search"
)

func (b bench) server(agents, queries int, withFTS bool) {
	db, peer := b.database(agents), fts{}
	if withFTS {
		peer = b.openFTS(agents)
	}
	local := must(catalog.Open(b.ctx, db, catalog.Options{}))
	token := must(local.CreateToken(b.ctx, catalog.TokenRequest{Name: "bench", Role: catalog.Write})).Secret

	cmd, start := exec.Command(b.bin, "catalog", "--db", db, "serve", "--addr", "127.0.0.1:0", "--log-level", "warn"), time.Now()
	stdout := must(cmd.StdoutPipe())
	cmd.Stderr = os.Stderr
	check(cmd.Start())
	defer func() { check(cmd.Process.Signal(os.Interrupt)); check(cmd.Wait()) }()
	url := strings.TrimRight(must(bufio.NewReader(stdout).ReadString('\n')), "/\n")
	for request(http.MethodGet, url+"/readyz", "", "") != http.StatusOK {
		time.Sleep(50 * time.Millisecond)
	}
	fmt.Printf("server, %d agents: ready in %.1f s (%.1f s of CPU), peak memory %s\n", agents, time.Since(start).Seconds(), cpuSeconds(cmd), peakMemory(cmd))

	remote := search.Remote{Client: must(client.New(url, token))}
	ask := func(q catalog.SearchQuery) int { return len(must(remote.Search(b.ctx, q)).Results) }
	row := func(name string, q catalog.SearchQuery) {
		run := func(search func(catalog.SearchQuery) int) (times timings, found int) {
			times = measure(queries, func(i int) {
				if q.Text = b.cards.Query(i); q.Prefix {
					q.Text = q.Text[:max(len(q.Text)-i%4, 2)]
				}
				found += search(q)
			})
			return times, found
		}
		before := cpuSeconds(cmd)
		ours, found := run(ask)
		fmt.Printf("%-28s %v   mean CPU %.1f ms   %d results", name, ours, (cpuSeconds(cmd)-before)*1000/float64(queries), found)
		if withFTS {
			theirs, found := run(peer.search)
			fmt.Printf("   FTS5 %v   %d results   ratio at p95 %.0fx", theirs, found, theirs.at(95)/ours.at(95))
		}
		fmt.Println()
	}
	row("search", catalog.SearchQuery{})
	row("as you type", catalog.SearchQuery{Prefix: true})
	row("filter that admits half", catalog.SearchQuery{Filter: catalog.Filter{"capability": {"streaming"}}})
	row("a small namespace", catalog.SearchQuery{Filter: catalog.Filter{"namespace": {synth.Namespace(synth.Namespaces - 1)}}})
	withFTS = false
	row("four filters, one rare", catalog.SearchQuery{Filter: catalog.Filter{
		"auth": {"none"}, "protocol": {"1.0"}, "mode": {"text/plain"}, "tag": b.cards.Card(0).Skills[0].Tags[:1],
	}})

	post := func(name, path, body string) {
		fmt.Printf("%-28s %v\n", name, measure(queries, func(i int) {
			if status := request(http.MethodPost, url+path, token, fmt.Sprintf(body, b.cards.Query(i))); status != http.StatusOK {
				log.Panicf("%s answered %d", path, status)
			}
		}))
	}
	post("ARD", "/search", `{"query": {"text": %q}}`)
	post("ARD, one capability", "/search", `{"query": {"text": %q, "filter": {"capabilities": "`+b.cards.Card(0).Skills[0].ID+`"}}}`)
	post("MCP", "/mcp", `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "search_skills", "arguments": {"query": %q}}}`)

	// Each run gives the agents that it writes a new version, so the catalog keeps its size.
	renewed := func(card synth.Card) []byte {
		return bytes.Replace(card.JSON(), []byte(`"1.0.0"`), fmt.Appendf(nil, `"1.0.%d"`, start.Unix()), 1)
	}
	var during timings
	imported := make(chan struct{})
	go func() { b.load(remote.Client, agents/10, renewed); close(imported) }()
	for importing := true; importing; {
		select {
		case <-imported:
			importing = false
		case <-time.After(5 * time.Millisecond):
			during = append(during, measure(1, func(int) { ask(catalog.SearchQuery{Text: b.cards.Query(len(during))}) })...)
		}
	}
	slices.Sort(during)
	fmt.Printf("%-28s %v   slowest %.0f ms, of %d\n", "during a bulk import", during, during.at(100), len(during))

	word := fmt.Sprintf("fresh%d", start.Unix())
	b.load(local, 1, func(card synth.Card) []byte { card.Description = word; return card.JSON() })
	for start = time.Now(); ask(catalog.SearchQuery{Text: word}) == 0; {
		time.Sleep(time.Millisecond)
	}
	fmt.Printf("another process's write was found after %d ms; peak memory %s\n", time.Since(start).Milliseconds(), peakMemory(cmd))
}

func request(method, url, token, body string) (status int) {
	r := must(http.NewRequest(method, url, strings.NewReader(body)))
	r.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	response := must(http.DefaultClient.Do(r))
	defer response.Body.Close()
	must(io.Copy(io.Discard, response.Body))
	return response.StatusCode
}

func peakMemory(cmd *exec.Cmd) string {
	_, line, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid)))), "VmHWM:")
	var kilobytes int
	must(fmt.Sscan(line, &kilobytes))
	return fmt.Sprintf("%d MB", kilobytes*1024/1e6)
}

func cpuSeconds(cmd *exec.Cmd) float64 {
	_, line, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", cmd.Process.Pid)))), ") ")
	var user, system float64 // in hundredths of a second
	must(fmt.Sscan(strings.Join(strings.Fields(line)[11:13], " "), &user, &system))
	return (user + system) / 100
}
