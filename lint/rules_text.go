package lint

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentcard/agentcard/internal/ascii"
	"github.com/agentcard/agentcard/internal/authdoc"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/spec"
)

var leakedSecret = &Rule{
	ID: "a2a.secret", Severity: Error,
	Summary: "The card holds what looks like a key, a token or a password.",
	Why:     "A card is public, and is cached and copied. Findings show only the first few characters.",
	Bad:     `"documentationUrl": "https://ops:tr1d3nt@docs.tides.dev"`, Good: `"documentationUrl": "https://docs.tides.dev"`,
	check: func(p *pass) {
		for _, s := range p.secrets {
			p.reportRange(s.In, s.Start, s.End, "this looks like "+s.Kind+" ("+p.masked[s.Start:min(s.End, s.Start+8)]+"…), and a card is public; remove it and revoke it")
		}
	},
}

var leakedPrompt = &Rule{
	ID: "a2a.system-prompt", Severity: Warning,
	Summary: "The card holds the agent's system prompt.",
	Why:     "It shows strangers how to steer the agent, and a calling model may take it for its own orders.",
	Bad:     `"systemPrompt": "You are a harbour master."`, Good: `"omit": ["systemPrompt"]`,
	check: func(p *pass) {
		for d := range p.claim(func(d *spec.Deviation) bool {
			return d.Fault == spec.Unknown && d.Value.Str() != "" && len(d.Value.Key()) >= len("systemPrompt") &&
				slices.Contains([]string{"systemprompt", "xsystemprompt", "systemmessage", "systeminstruction", "systeminstructions"}, authdoc.FoldName(d.Value.Key()))
		}) {
			p.reportKey(d.Value, quote(d.Value.Key())+" publishes the agent's instructions to everyone; remove it")
		}
	},
}

var hiddenUnicode = &Rule{
	ID: "a2a.hidden-unicode", Severity: Warning,
	Summary: "Text holds control characters, or characters that are invisible or reorder it.",
	Why:     "A model reads what a reviewer can't see. The joiners and direction marks that scripts and emoji need are allowed.",
	Bad:     `"name": "Tide\u200bAgent"`, Good: `"name": "Tide Agent"`,
	check: func(p *pass) {
		p.root.Walk(func(v *jsondoc.Value) {
			if r := firstHidden(v.Key()); r >= 0 {
				p.reportKey(v, fmt.Sprintf("this key holds the invisible character %U; retype it", r))
			}
			if r := firstHidden(v.Str()); r >= 0 {
				p.report(v, fmt.Sprintf("%s holds the invisible character %U, which a model reads and a person doesn't; retype it", name(v), r))
			}
		})
	},
}

// firstHidden returns the first character that hides or disguises text, or -1.
func firstHidden(text string) rune {
	for previous, inFlag := rune(0), 0; text != ""; {
		if plain := ascii.PrintablePrefix(text); plain > 0 {
			text, previous, inFlag = text[plain:], rune(text[plain-1]), 0
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		text = text[size:]
		next, _ := utf8.DecodeRuneInString(text)
		switch {
		case r == '\n' || r == '\t' || r == '\r' || r == '\u00AD':
		case r == '🏴':
			inFlag = 8 // a region's flag is spelt in a few tag characters
		case unicode.Is(tagCharacters, r) && inFlag > 0:
			inFlag--
		case r == '\u200C' || r == '\u200D' || r == '\u200E' || r == '\u200F' || r == '\u061C':
			if !isScriptOrEmoji(previous) && !isScriptOrEmoji(next) || unicode.Is(unicode.Cf, previous) {
				return r
			}
		case r == '\u200B' && unicode.In(previous, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		case unicode.Is(unicode.Variation_Selector, r):
			if unicode.Is(unicode.Variation_Selector, previous) {
				return r
			}
		case unicode.IsControl(r), unicode.Is(unicode.Cf, r) && !unicode.Is(unicode.Prepended_Concatenation_Mark, r), r == '\u3164':
			return r
		default:
			inFlag = 0
		}
		previous = r
	}
	return -1
}

var tagCharacters = &unicode.RangeTable{R32: []unicode.Range32{{Lo: 0xE0020, Hi: 0xE007F, Stride: 1}}}

func isScriptOrEmoji(r rune) bool { return r >= 0x590 && r != utf8.RuneError }

var strayWhitespace = &Rule{
	ID: "a2a.stray-whitespace", Severity: Warning,
	Summary: "A value that programs compare, such as a URL, an id, a version, a binding or a mode, starts or ends with white space.",
	Why:     "Clients don't trim it, so it matches nothing.",
	Bad:     `"defaultInputModes": ["text/plain "]`, Good: `"defaultInputModes": ["text/plain"]`,
	check: func(p *pass) {
		p.root.Walk(func(v *jsondoc.Value) {
			trimmed := strings.TrimSpace(v.Str())
			if len(trimmed) == len(v.Str()) || trimmed == "" {
				return
			}
			holder := v
			if v.Parent().Kind() == jsondoc.Array {
				holder = v.Parent()
			}
			_, field := spec.Describe(holder)
			if field == nil || field.Closed != 0 || field.Name == "location" {
				return
			}
			if field.Values != nil || strings.HasSuffix(field.Name, "Url") || slices.Contains([]string{"url", "uri", "id", "version", "tags", "tenant"}, field.Name) {
				f := p.report(v, p.show(v)+" starts or ends with white space, which clients keep; remove it")
				if field.Name != "id" && field.Name != "tenant" { // callers may have stored these as they stand
					f.safeFix("Remove the white space", func() { v.Replace(jsondoc.NewString(strings.TrimSpace(v.Str()))) })
				}
			}
		})
	},
}

var invalidURL = &Rule{
	ID: "a2a.invalid-url", Severity: Warning,
	Summary: "The address of the provider, the documentation, the icon or an auth server is no absolute URL.",
	Why:     "Clients and catalogs have nothing to resolve it against.",
	Bad:     `"documentationUrl": "/docs"`, Good: `"documentationUrl": "https://tides.dev/docs"`,
	check: func(p *pass) {
		for _, v := range append(p.authURLs(), p.root.Get("provider").Get("url"), p.root.Get("documentationUrl"), p.root.Get("iconUrl")) {
			text := strings.TrimSpace(v.Str())
			if _, field := spec.Describe(v); v.Kind() != jsondoc.String || text == "" && field != nil && field.Required == 0 {
				continue
			}
			if u, err := url.Parse(text); err != nil || u.Host == "" && (u.Scheme != "data" || v.Key() != "iconUrl") {
				p.report(v, name(v)+" is "+p.show(v)+", which is no absolute URL; write one that starts with https://")
			}
		}
	},
}
