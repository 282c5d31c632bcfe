// Package ascii spares checks on Unicode text the part of it that is plain.
package ascii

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
