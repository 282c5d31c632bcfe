package scan

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/internal/testenv/browser"
)

func TestASlowHostHoldsUpNoOther(t *testing.T) {
	const each = 10
	var waiting atomic.Int64
	release := make(chan struct{})
	slow := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		waiting.Add(1)
		select {
		case <-release:
		case <-r.Context().Done():
		}
		published(tides).ServeHTTP(w, r)
	}))
	var addresses []string
	for i := range each {
		addresses = append(addresses, fmt.Sprint(slow, "/", i))
	}
	for range each {
		addresses = append(addresses, serve(t, atBoth(published(tides))))
	}
	scanner, finished := scannerWith(t, discover.Options{Timeout: 30 * time.Second}), 0
	scanner.Concurrency, scanner.PerHost = 3, 2
	targets := scanner.All(t.Context(), addresses, func(target Target) {
		if finished++; finished <= each && strings.HasPrefix(target.Address, slow+"/") {
			t.Errorf("the quick hosts waited for %s", target.Address)
		}
		if finished == each {
			if n := waiting.Load(); n > 2 {
				t.Errorf("the slow host has %d requests at once", n)
			}
			close(release)
		}
	})
	if !slices.EqualFunc(targets, addresses, func(t Target, address string) bool { return t.Address == address && t.Basic == Pass }) {
		t.Errorf("got %+v", targets)
	}
}

const hostileName = "<img src=x onerror=alert(1)>\x1b[2J"

func mixedTargets(t *testing.T) []Target {
	name := string(report.AppendJSON(nil, hostileName, ""))
	return newScanner(t).All(t.Context(), []string{
		serve(t, atBoth(published(tides))), serve(t, routes{legacy: plain(200, tides)}), serve(t, routes{}),
		serve(t, atBoth(plain(200, edited(`"Tides"`, name, `"ORIGIN/a2a"`, name)))),
	}, func(Target) {})
}

func TestTextAndSummary(t *testing.T) {
	targets := mixedTargets(t)
	summary := Summarize(targets)
	text := AppendSummary(nil, report.Palette{}, summary)
	for _, target := range targets {
		text = AppendBrief(AppendTarget(text, report.Palette{}, target), report.Palette{}, target)
	}
	if !bytes.Contains(text, []byte("4 sites: 1 passed, 1 warned, 2 failed. The basic verdict passes for 3.")) || bytes.ContainsRune(text, '\x1b') {
		t.Errorf("got %s", text)
	}
	if !slices.Contains(summary.Problems, Problem{"cors", Warn, 2}) || summary.Problems[0].Status != Fail {
		t.Errorf("got %v", summary.Problems)
	}
	if bar := string(AppendProgress(nil, 1, 4)); strings.Count(bar, "█") != 6 || !strings.HasSuffix(bar, " 1/4") {
		t.Errorf("got %s", bar)
	}
}

func TestTheHTMLReport(t *testing.T) {
	var html bytes.Buffer
	if err := WriteHTML(&html, mixedTargets(t), time.Now()); err != nil || bytes.Contains(html.Bytes(), []byte("<img src=x")) {
		t.Fatalf("got %v, %s", err, &html)
	}
	page := browser.Start(t).Open(t, serve(t, plain(200, html.String())))
	page.Click(".target:nth-child(2) summary")
	if name := page.Text(".target[open] bdi"); name != report.Safe(hostileName) {
		t.Errorf("the name reads %q", name)
	}
	page.CheckLooks("scan")
	page.Click("#show-fail")
	if shown := browser.Eval[[]string](page, `[...document.querySelectorAll(".target")].filter(e => e.checkVisibility()).map(e => e.dataset.status)`); !slices.Equal(shown, []string{"warn", "pass"}) {
		t.Errorf("without the failed ones it shows %v", shown)
	}
	if loaded := slices.DeleteFunc(page.Requests(), func(url string) bool { return strings.HasPrefix(url, "data:") }); len(loaded) != 1 {
		t.Errorf("the page loads %v", loaded)
	}
}
