// Package ascii spares checks on Unicode text the part of it that is plain, and cuts the rest between characters.
package ascii

import "unicode/utf8"

// PrintablePrefix returns how many bytes at the start of s are printable ASCII.
func PrintablePrefix(s string) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	rest := s
	for len(rest) >= 8 { // a byte is out of range if taking 0x20 or adding 1 sets its high bit
		if w := Load(rest); (w|(w-0x20*ones)|(w+ones))&highs != 0 {
			break
		}
		rest = rest[8:]
	}
	for i := range len(rest) {
		if rest[i]-' ' > '~'-' ' {
			return len(s) - len(rest) + i
		}
	}
	return len(s)
}

// Load returns the first eight bytes of s as one word, the first byte lowest.
func Load(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 | uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// RuneStart moves a byte offset in s back to the start of its character. An offset past the end gives the end.
func RuneStart(s string, i int) int {
	for i > 0 && i < len(s) && !utf8.RuneStart(s[i]) {
		i--
	}
	return min(i, len(s))
}

// Prefix returns the whole characters within the first n bytes of s.
func Prefix(s string, n int) string { return s[:RuneStart(s, n)] }
