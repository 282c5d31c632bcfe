package web_test

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

// BenchmarkPages times whole pages through HTTP.
func BenchmarkPages(b *testing.B) {
	for _, size := range []int{2000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			cards := make([][]byte, size)
			for i := range cards {
				cards[i] = cardOf(fmt.Sprint("Team ", i%200), fmt.Sprint("Agent ", i),
					skill(fmt.Sprint("Find topic", i%997), fmt.Sprint("tag", i%50)), skill(fmt.Sprint("Report topic", i%89), fmt.Sprint("rare", i%5000)))
			}
			s := local(b, cards...)
			for _, page := range [][2]string{
				{"list", "/"}, {"filtered", "/?tag=tag7&transport=JSONRPC"}, {"search", "/?q=report+topic12&capability=streaming"},
				{"typing", "/?q=report+topic12&capability=streaming"},
				{"agent", "/agents/team-7/agent-7"}, {"feed", "/changes"},
			} {
				s.typing = page[0] == "typing"
				s.get(page[1]).is(200)
				b.Run(page[0], func(b *testing.B) {
					var times []time.Duration
					for b.Loop() {
						start := time.Now()
						s.get(page[1]).is(200)
						times = append(times, time.Since(start))
					}
					slices.Sort(times)
					b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
					b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
				})
			}
		})
	}
}
