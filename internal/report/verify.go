package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agentcard/agentcard/sign"
)

// A Verified is the verdict on one card's signatures.
type Verified struct {
	Path string `json:"path"`
	*sign.Result
	// KeysFrom holds the URLs that the card itself named for its keys, where those were used.
	KeysFrom   []string         `json:"keysFrom,omitempty"`
	Rejections []sign.Rejection `json:"rejections"`
}

// AppendVerified writes the verdict for a person.
func AppendVerified(dst []byte, p Palette, v Verified) []byte {
	status := func(s sign.Status) string {
		return cmp.Or(map[sign.Status]string{sign.Valid: p.Green, sign.Partial: p.Yellow}[s], p.Red) + string(s) + p.Reset
	}
	dst = appendAll(dst, p.Bold, Safe(v.Path), p.Reset, ": ", status(v.Status))
	switch v.Status {
	case sign.Valid:
		dst = append(dst, "\n"...)
	case sign.Partial:
		dst = append(dst, ": no matching signature covers these, so anyone could have written them\n"...)
		for _, pointer := range v.Uncovered {
			dst = appendAll(dst, "    ", Safe(pointer), "\n")
		}
	default:
		dst = appendAll(dst, ": ", Safe(v.Reason), "\n")
	}
	for i, s := range v.Signatures {
		dst = fmt.Appendf(dst, "  signature %d: %s", i+1, status(s.Status))
		if s.KeyID != "" {
			dst = appendAll(dst, ", ", Safe(fmt.Sprintf("%.20s key %.80s", s.Algorithm, s.KeyID)))
		}
		if s.Form != "" {
			dst = appendAll(dst, ", ", string(s.Form), " form")
		} else if !strings.Contains(v.Reason, s.Reason) {
			dst = appendAll(dst, ": ", Safe(s.Reason))
		}
		dst = append(dst, '\n')
	}
	for _, url := range v.KeysFrom {
		dst = appendAll(dst, "  keys from ", Safe(url), ", so a match proves only that this origin vouches for the card\n")
	}
	for _, r := range v.Rejections {
		dst = appendAll(dst, "  ", p.Dim, string(r.Client), " will reject it: ", Safe(r.Reason), p.Reset, "\n")
	}
	return dst
}
