package web

import (
	"fmt"
	"html/template"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/agentcard/agentcard/internal/builder"
	"github.com/agentcard/agentcard/internal/report"
)

// functions are those of the templates. Every text from a card goes through short, line or prose.
func functions() template.FuncMap {
	return template.FuncMap{
		"short":    func(text string) string { return shown(text, shortLength) },
		"line":     func(text string) string { return shown(text, lineLength) },
		"prose":    func(text string) string { return shown(text, proseLength) },
		"sentence": sentence,
		"isLink":   isLink,
		"isPlain":  isPlain,
		"number":   number,
		"count":    count,
		"first":    first,
		"beyond":   beyond,
		"join":     strings.Join,
		"add":      func(a, b int) int { return a + b },
		"ago":      func(t time.Time) string { return ago(t, time.Now()) },
		"label":    labelOf,
		"anchor":   skillAnchor,
		"asset":    assetURL,
		"agent":    agentAddress,
		"home":     func() address { return address{Path: "/"} },
		"export": func(id string, revision int) address {
			return address{Path: pathOf("/export/", id)}.With("revision", revision)
		},
		"summary": report.DiffSummary,
		"handoff": func() string { return builder.HandoffKey },
	}
}

// sentence turns one of the service's messages into a sentence, with its `commands` as code.
func sentence(message string) []span {
	message = strings.TrimSuffix(shown(message, proseLength), ".")
	if word, _, _ := strings.Cut(message, " "); !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) }) && word != "" {
		initial, size := utf8.DecodeRuneInString(message)
		message = string(unicode.ToUpper(initial)) + message[size:]
	}
	var spans []span
	for i, part := range strings.Split(message+".", "`") {
		spans = append(spans, span{part, []string{"", "code"}[i%2]})
	}
	return spans
}

// number groups the thousands of a count.
func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}

func count(n int, noun string) string {
	return number(n) + strings.TrimPrefix(report.Count(n, noun), strconv.Itoa(n))
}

// first returns at most n items of a slice, and beyond counts the others.
func first(n int, items reflect.Value) reflect.Value { return items.Slice(0, min(n, items.Len())) }
func beyond(n int, items reflect.Value) int          { return max(items.Len()-n, 0) }

func ago(then, now time.Time) string {
	const day = 24 * time.Hour
	switch since := now.Sub(then); {
	case since < time.Minute:
		return "just now"
	case since < time.Hour:
		return count(int(since/time.Minute), "minute") + " ago"
	case since < day:
		return count(int(since/time.Hour), "hour") + " ago"
	case since < 30*day:
		return count(int(since/day), "day") + " ago"
	}
	return then.UTC().Format("2 Jan 2006")
}
