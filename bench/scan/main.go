//go:build unix

// Command scan measures `agentcard scan` on many loopback sites that each answer after a delay.
// With -curl it also times curl, which only downloads the two well-known files of each site.
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/agentcard/agentcard/bench/internal/synth"
	"github.com/agentcard/agentcard/internal/scan"
	"github.com/agentcard/agentcard/internal/spec"
	"github.com/agentcard/agentcard/publish"
)

var requests atomic.Int64

func main() {
	binary := flag.String("bin", "agentcard", "the program to measure")
	sites := flag.Int("sites", 1000, "number of sites, each on its own port")
	delay := flag.Duration("delay", 100*time.Millisecond, "how long each answer takes")
	withCurl := flag.Bool("curl", false, "also time curl --parallel")
	flag.Parse()

	var addresses, curlConfig strings.Builder
	catalog := synth.New(synth.Options{})
	for i := range *sites {
		url := startSite(catalog.Card(i), *delay)
		fmt.Fprintln(&addresses, url)
		fmt.Fprintf(&curlConfig, "url = %s%s\nurl = %[1]s%[3]s\n", url, spec.WellKnownPath, spec.LegacyWellKnownPath)
	}
	var result struct{ Summary scan.Summary }
	output := measure(addresses.String(), *binary, "scan", "--from", "-", "--format", "json")
	if err := json.Unmarshal(output, &result); err != nil || result.Summary.BasicPass != *sites {
		log.Fatalf("not every site passed: %+v (%v)", result.Summary, err)
	}
	if *withCurl {
		measure(curlConfig.String(), "curl", "--no-progress-meter", "--noproxy", "*", "--parallel", "--parallel-immediate", "--parallel-max", "256", "--config", "-")
	}
}

func startSite(c synth.Card, delay time.Duration) string {
	server := httptest.NewUnstartedServer(nil)
	text, err := json.Marshal(map[string]any{
		"name": c.Name, "description": c.Description, "version": "1.0.0", "capabilities": map[string]bool{"streaming": c.Streaming},
		"supportedInterfaces": []map[string]string{{"url": "http://" + server.Listener.Addr().String() + "/a2a", "protocolBinding": spec.JSONRPC, "protocolVersion": spec.CurrentProtocol}},
		"defaultInputModes":   []string{"text/plain"}, "defaultOutputModes": []string{"text/plain"}, "skills": c.Skills,
	})
	if err != nil {
		log.Fatal(err)
	}
	handler, err := publish.New(text, publish.Options{})
	if err != nil {
		log.Fatal(err)
	}
	server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		time.Sleep(delay)
		handler.ServeHTTP(w, r)
	})
	server.Start()
	return server.URL
}

func measure(stdin, program string, args ...string) []byte {
	var stdout bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, os.Stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		log.Fatalf("%s: %v", program, err)
	}
	elapsed, state := time.Since(start), cmd.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" { // which alone counts in bytes
		peak *= 1024
	}
	fmt.Printf("%s: %d requests in %.2f s, %.2f s of CPU, %.0f MB at most\n",
		program, requests.Swap(0), elapsed.Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peak/1e6)
	return stdout.Bytes()
}
