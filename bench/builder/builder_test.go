// These benchmarks time the builder in headless Chromium, with real key events:
//
//	go test ./bench/builder -bench . -benchtime 200x -run '^$'
package builder_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/builder"
	"github.com/agentcard/agentcard/internal/builder/buildertest"
	"github.com/agentcard/agentcard/internal/testenv/browser"
)

// cardWith returns a card with auth, a fifth of whose skills have findings and a tenth their own requirements.
func cardWith(b *testing.B, skills int, layout card.Layout) string {
	words := strings.Fields("tide ledger invoice harbour route freight customs parcel weather quota tariff berth cargo pilot manifest crane draft")
	word := func(i int) string { return words[i%len(words)] }
	model := card.Card{
		Layout: layout, Name: "Port Agent", Description: "Plans and books everything that a ship needs in port.", Version: "2.1.0",
		Interfaces:        []card.Interface{{URL: "https://port.example.com/a2a"}},
		Schemes:           []card.Scheme{{Name: "bearer", Type: card.HTTP, HTTPScheme: "Bearer"}},
		Security:          []card.Requirement{{{Scheme: "bearer"}}},
		DefaultInputModes: []string{"text/plain"}, DefaultOutputModes: []string{"application/json"},
	}
	if layout == card.LayoutDual {
		model.Interfaces = append(model.Interfaces, card.Interface{URL: model.Interfaces[0].URL, ProtocolVersion: "0.3"})
	}
	for i := range skills {
		skill := card.Skill{
			ID: fmt.Sprint(word(i), "-", i), Name: fmt.Sprint("Plan a ", word(i), " ", i), Tags: []string{word(i), word(i + 5), word(i + 9)},
			Description: fmt.Sprintf("Takes a %s and the %s of berth %d, and returns the %s with its %s. Doesn't book the %s.", word(i), word(i*3), i, word(i/2), word(i/7), word(i*5+1)),
		}
		if i%5 != 0 {
			skill.Examples = []string{"What is the " + word(i) + " for tomorrow?", "Show the " + word(i+1) + " of last week"}
		}
		if i%10 == 0 {
			skill.Security = model.Security
		}
		model.Skills = append(model.Skills, skill)
	}
	c, err := card.Build(model)
	if err != nil {
		b.Fatal(err)
	}
	return string(c.Bytes())
}

// threadTime returns a clock of the CPU time of the page's thread, in milliseconds. Other work on the machine doesn't move it.
func threadTime(b *testing.B, page *browser.Page) func() float64 {
	if _, err := chromedp.Call(page.Context(), performance.Enable, performance.EnableParams{}); err != nil {
		b.Fatal(err)
	}
	return func() float64 {
		result, err := chromedp.Call(page.Context(), performance.GetMetrics, cdp.Empty{})
		if err != nil {
			b.Fatal(err)
		}
		return 1000 * result.Metrics[slices.IndexFunc(result.Metrics, func(m *performance.Metric) bool { return m.Name == "ThreadTime" })].Value
	}
}

func report(b *testing.B, clock string, milliseconds []float64) {
	slices.Sort(milliseconds)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds[len(milliseconds)/2], clock+"-p50-ms")
	b.ReportMetric(milliseconds[len(milliseconds)*95/100], clock+"-p95-ms")
}

// BenchmarkKeystroke times from keydown until the JSON and the findings are in the page and laid out.
// The CPU time also counts painting, and whatever else the page does before the next key.
func BenchmarkKeystroke(b *testing.B) {
	chromium, url := browser.Start(b), buildertest.Serve(b, buildertest.Compiled(b), builder.Handler())
	for _, skills := range []int{10, 100} {
		for _, c := range []struct {
			layout card.Layout
			field  string
		}{{card.Layout10, "skill1-description"}, {card.LayoutDual, "url"}} {
			b.Run(fmt.Sprintf("skills=%d/layout=%s/%s", skills, c.layout, c.field), func(b *testing.B) {
				page := chromium.Open(b, url)
				buildertest.Ready(b, page)
				buildertest.Paste(page, cardWith(b, skills, c.layout))
				page.Click("#skill1")
				page.Click("#" + c.field)
				page.Press(kb.End)
				page.Run(`var times = [], pressed;
					addEventListener("keydown", () => { pressed = performance.now() }, true);
					addEventListener("input", () => { document.body.offsetHeight; times.push(performance.now() - pressed) })`)
				const text = "-and-it-checks-the-tides"
				var cpu []float64
				clock := threadTime(b, page)
				for i := 0; b.Loop(); i++ {
					start := clock()
					page.Press(string(text[i%len(text)]))
					page.Run(`new Promise(done => setTimeout(done, 40))`) // faster than anyone types
					cpu = append(cpu, clock()-start)
				}
				if !strings.Contains(page.Text("#panel-card"), text[:min(b.N, len(text))]) {
					b.Fatal("the card lacks what was typed")
				}
				report(b, "wall", browser.Eval[[]float64](page, "times"))
				report(b, "cpu", cpu)
			})
		}
	}
}

// BenchmarkLoad times from the start of the navigation until the form is there, with empty caches.
func BenchmarkLoad(b *testing.B) {
	chromium, url := browser.Start(b), buildertest.Serve(b, buildertest.Compiled(b), builder.Handler())
	var times []float64
	for b.Loop() {
		if len(times) == 5 { // each tab stays open until the end
			continue
		}
		page := chromium.Open(b, url)
		buildertest.Ready(b, page)
		times = append(times, browser.Eval[float64](page, `performance.getEntriesByName("ready")[0].startTime`))
	}
	report(b, "wall", times)
}
