package ascii

import (
	"bytes"
	"testing"
)

func TestEveryByteInEveryPlace(t *testing.T) {
	for c := range 256 {
		for at := range 20 {
			text, want := bytes.Repeat([]byte("~ "), 10), at
			if text[at] = byte(c); ' ' <= c && c <= '~' {
				want = len(text)
			}
			if got := PrintablePrefix(string(text)); got != want {
				t.Fatalf("byte %#x at %d: got %d, want %d", c, at, got, want)
			}
		}
	}
}

func TestPrefixKeepsCharactersWhole(t *testing.T) {
	for n, want := range []string{"", "a", "a", "a", "a潮", "a潮"} {
		if got := Prefix("a潮", n); got != want {
			t.Errorf("%d bytes: got %q, want %q", n, got, want)
		}
	}
}
