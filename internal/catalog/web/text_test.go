package web

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func TestMarksStayOnTheirWordsInALongText(t *testing.T) {
	for _, filler := range []string{"word ", "天気", "é"} {
		for _, before := range []int{0, 7, 25, 500} {
			start := len(filler) * before
			var whole, marks string
			for _, s := range marked(strings.Repeat(filler, before)+"tide"+strings.Repeat(filler, 500), [][2]int{{start, start + 4}}) {
				if whole += s.Text; s.Kind == "mark" {
					marks += s.Text
				}
			}
			if marks != "tide" || len(whole) > 2*lineLength || !utf8.ValidString(whole) || strings.Contains(whole, `\`) {
				t.Errorf("after %d times %q, %q is marked in %q", before, filler, marks, whole)
			}
		}
	}
}

func TestASecretThatSpansTheCutIsMasked(t *testing.T) {
	if got := shown("see ghp_"+strings.Repeat("a1b2c3", 6), 20); got != "see ghp_************…" {
		t.Errorf("got %q", got)
	}
}

func TestAgo(t *testing.T) {
	now := time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)
	for since, want := range map[time.Duration]string{
		-time.Second: "just now", time.Minute: "1 minute ago", 150 * time.Minute: "2 hours ago", 49 * time.Hour: "2 days ago", 31 * 24 * time.Hour: "29 Jan 2027",
	} {
		if got := ago(now.Add(-since), now); got != want {
			t.Errorf("%v: got %q, want %q", since, got, want)
		}
	}
}
