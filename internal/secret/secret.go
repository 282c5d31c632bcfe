// Package secret finds credentials in a card, so that lint can report them and no output repeats them.
package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
)

// A Secret is a credential inside a string. Start and End are offsets in the document's source.
type Secret struct {
	In         *jsondoc.Value
	Kind       string
	Start, End int
}

type pattern struct {
	kind string
	// clues spare the pattern most texts: it can match only where one of them stands, in any letter case.
	clues []string
	re    func() *regexp.Regexp // its group is the secret
}

func newPattern(kind, clues, expression string) pattern {
	return pattern{kind, strings.Split(clues, "|"), sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })}
}

var patterns = []pattern{
	newPattern("a private key", "private key-", `-----BEGIN [A-Z ]*PRIVATE KEY-----([^-]{16,})`),
	newPattern("a password in a URL", "@", `://[^/\s:@]*:([^/\s@]{3,})@`),
	newPattern("an AWS access key", "akia|asia", `\b((?:AKIA|ASIA)[A-Z0-9]{16})\b`),
	newPattern("a GitHub token", "ghp_|gho_|ghu_|ghs_|ghr_|_pat_", `\b((?:gh[pousr]_|github_pat_)\w{20,})`),
	newPattern("a Google API key", "aiza", `\b(AIza[\w-]{30,})`),
	newPattern("a Slack token", "xox", `\b(xox[abeprs]-[\w-]{16,})`),
	newPattern("an API key", "sk-|k_live_|k_test_|glpat-|hf_|npm_|gsk_|xai-", `\b((?:sk-|[sr]k_(?:live|test)_|glpat-|hf_|npm_|gsk_|xai-)[\w-]*[A-Za-z0-9]{16}[\w-]*)`),
	newPattern("a JSON Web Token", ".eyj", `\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})`),
	newPattern("a token", "bearer |basic ", `(?:Bearer|Basic) ([\w.~+/=-]{20,})`),
	newPattern("a key", "key|token|secret|password|code=|sig=",
		`(?i)(?:api[_ -]?key|access[_-]?token|secret|password|[?&](?:key|token|code|sig))(?:\\?")? ?[=:] ?(?:\\?")?([\w.~+/=-]{16,})`),
}

// Find returns the secrets in a document's keys and strings, in order.
func Find(doc *jsondoc.Doc) []Secret {
	var found []Secret
	doc.Root.Walk(func(v *jsondoc.Value) {
		if len(v.Key()) >= 16 {
			start, end := v.KeySpan()
			found = append(found, findByPattern(v, doc.Source[start+1:end-1], start+1)...)
		}
		if len(v.Str()) < 10 {
			return
		}
		start, end := v.Span()
		text := doc.Source[start+1 : end-1]
		own := findByPattern(v, text, start+1)
		if own == nil && strings.IndexByte(text, ' ') < 0 && (namesSecret(v.Key()) || isSchemesValue(v)) && looksRandom(text) {
			own = []Secret{{v, "a credential", start + 1, end - 1}}
		}
		found = append(found, own...)
	})
	return found
}

// findByPattern searches text, which stands at offset in the source.
func findByPattern(v *jsondoc.Value, text string, offset int) (found []Secret) {
	if !mayHoldSecret(text) {
		return nil
	}
	lower := strings.ToLower(text)
	for _, p := range patterns {
		if !slices.ContainsFunc(p.clues, func(clue string) bool { return strings.Contains(lower, clue) }) {
			continue
		}
		earlier := found
		for _, at := range p.re().FindAllStringSubmatchIndex(text, -1) {
			if s := (Secret{v, p.kind, offset + at[2], offset + at[3]}); !isPlaceholder(text[at[2]:at[3]]) && !overlaps(earlier, s) {
				found = append(found, s)
			}
		}
		slices.SortFunc(found, func(a, b Secret) int { return a.Start - b.Start })
	}
	return found
}

// overlaps looks s up among secrets that are in order.
func overlaps(sorted []Secret, s Secret) bool {
	i, _ := slices.BinarySearchFunc(sorted, s.Start+1, func(other Secret, offset int) int { return other.End - offset })
	return i < len(sorted) && sorted[i].Start < s.End
}

// mayHoldSecret spares nearly all strings the patterns. A key is a long word with
// a digit or with capitals inside; a password in a URL comes before an "@".
func mayHoldSecret(text string) bool {
	const long = 16
	isWordByte := func(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c == '-' }
	for end := long; end <= len(text); { // reading each window from its end skips most bytes of prose
		start := end
		for start > end-long && isWordByte(text[start-1]) {
			start--
		}
		if start > end-long {
			end = start + long
			continue
		}
		for end < len(text) && isWordByte(text[end]) {
			end++
		}
		if word := text[start:end]; strings.ContainsAny(word, "0123456789") || countCapitals(word) >= 5 {
			return true
		}
		end += long
	}
	return strings.IndexByte(text, '@') >= 0 && strings.Contains(text, "://")
}

func countCapitals(word string) (n int) {
	for i := range len(word) {
		if word[i]-'A' < 26 {
			n++
		}
	}
	return n
}

func namesSecret(key string) bool {
	if len(key) < len("token") {
		return false
	}
	for _, suffix := range [...]string{"secret", "password", "apikey", "api_key", "api-key", "secretkey", "secret_key", "privatekey", "private_key", "token", "credentials"} {
		if len(key) >= len(suffix) && key[len(key)-len(suffix)]|0x20 == suffix[0] && strings.EqualFold(key[len(key)-len(suffix):], suffix) {
			return true
		}
	}
	return false
}

// isSchemesValue reports whether v stands where people paste a key into the scheme that describes it.
func isSchemesValue(v *jsondoc.Value) bool {
	return (v.Key() == "value" || v.Key() == "key" || v.Key() == "default") && authdoc.Holds(v)
}

// looksRandom tells a credential from the prose, URLs, header names and wallet addresses that such fields also hold.
func looksRandom(text string) bool {
	isAddress := strings.HasPrefix(text, "0x") && len(text) == 42
	return !isAddress && !strings.ContainsAny(text, `:\`) && !strings.HasPrefix(text, "/") && !isPlaceholder(text) &&
		len(text) >= 10 && strings.ContainsAny(text, "0123456789") && strings.ToLower(text) != strings.ToUpper(text)
}

func isPlaceholder(text string) bool {
	lower := strings.ToLower(text)
	return strings.ContainsAny(text, "<{[") || text[0] == '$' || lower == "password" || lower == "pass" ||
		strings.ToUpper(text) == text && strings.Contains(text, "_") && strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == "" ||
		slices.ContainsFunc([]string{"your", "xxxx", "****", "...", "placeholder", "changeme", "redacted", "_here", "-here"}, func(hint string) bool {
			return strings.Contains(lower, hint)
		})
}

// Mask returns the source with each secret starred out but for its first few characters.
// Offsets stay as they are, and JSON stays JSON.
func Mask(source string, secrets []Secret) string {
	if len(secrets) == 0 {
		return source
	}
	masked := []byte(source)
	for _, s := range secrets {
		from := s.Start
		for from < s.Start+(s.End-s.Start)/5 && from < s.Start+4 && source[from] != '\\' && source[from] < 0x80 {
			from++
		}
		for i := from; i < s.End; i++ {
			masked[i] = '*'
		}
	}
	return string(masked)
}

// Masked returns a document's source with its secrets masked.
func Masked(doc *jsondoc.Doc) string { return Mask(doc.Source, Find(doc)) }

// Redactor returns a function that masks the secrets in other text, such as a message that quotes
// a value. It knows a secret by its start, so it also masks one that was cut short.
func Redactor(source string, secrets []Secret) func(string) string {
	const start, shown = 8, 4
	fold := func(s string) (key [start]byte) { // a suggested id has a secret in lower case, with hyphens
		for i := range key {
			if key[i] = s[i] | 0x20; s[i] == '_' {
				key[i] = '-'
			}
		}
		return key
	}
	lengths := map[[start]byte]int{}
	for _, s := range secrets {
		if s.End-s.Start >= start {
			key := fold(source[s.Start:])
			lengths[key] = max(lengths[key], s.End-s.Start)
		}
	}
	return func(text string) string {
		masked := []byte(text)
		for i := 0; i+start <= len(text); i++ {
			end := min(i+lengths[fold(text[i:])], len(text))
			for j := i + shown; j < end && text[j] > '"' && text[j] < 0x80; j++ {
				masked[j] = '*'
			}
		}
		return string(masked)
	}
}
