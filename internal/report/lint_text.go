package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/ascii"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/lint"
)

// Text shows each finding with its source line, and then the card's grade and who can read it.
func Text(p Palette) LintFormat {
	return LintFormat{Separator: "\n", Close: summary, Card: func(dst []byte, l Linted) []byte {
		if l.Err != nil {
			return AppendError(dst, p, l.Path, l.Err)
		}
		dst = AppendFindings(dst, p, l.Path, l.Report, lint.Info)
		dst = appendAll(dst, p.Bold, Safe(l.Path), p.Reset, ": ")
		return AppendClients(appendGrade(dst, p, l), p, l.Card.Clients())
	}}
}

// Quiet gives one line for each refusal and each finding that is at least that severe, and nothing else.
func Quiet(p Palette, threshold lint.Severity) LintFormat {
	return LintFormat{Close: func(Totals) string { return "" }, Card: func(dst []byte, l Linted) []byte {
		if l.Err != nil {
			return AppendError(dst, p, l.Path, l.Err)
		}
		for i := range l.Report.Findings {
			if f := &l.Report.Findings[i]; threshold != lint.Off && f.Severity >= threshold {
				dst = appendHeadline(dst, p, Safe(l.Path), f)
			}
		}
		return dst
	}}
}

// AppendError writes the line for an input that was refused or could not be read.
func AppendError(dst []byte, p Palette, path string, err error) []byte {
	r := Refusal(err)
	dst = appendAll(appendPlace(dst, p, Safe(path), r.Line, r.Column), p.Red, "error", p.Reset, ": ")
	return appendAll(dst, Safe(r.Message), " ", p.Dim, "[", string(r.Code), "]", p.Reset, "\n")
}

// AppendFindings writes the findings that are at least that severe, each with its source line and a marker.
func AppendFindings(dst []byte, p Palette, path string, r *lint.Report, threshold lint.Severity) []byte {
	path = Safe(path)
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Severity >= threshold {
			dst = appendExcerpt(appendHeadline(dst, p, path, f), p, r.Source, f)
		}
	}
	return dst
}

func appendPlace(dst []byte, p Palette, path string, line, column int) []byte {
	dst = appendAll(dst, p.Bold, path)
	if line > 0 {
		dst = strconv.AppendInt(append(dst, ':'), int64(line), 10)
		dst = strconv.AppendInt(append(dst, ':'), int64(column), 10)
	}
	return appendAll(dst, p.Reset, ": ")
}

func (p Palette) severity(s lint.Severity) string {
	return [...]string{lint.Info: p.Blue, lint.Warning: p.Yellow, lint.Error: p.Red}[s]
}

func appendHeadline(dst []byte, p Palette, path string, f *lint.Finding) []byte {
	dst = appendAll(appendPlace(dst, p, path, f.Line, f.Column), p.severity(f.Severity), f.Severity.String(), p.Reset, ": ", Safe(f.Message), " ", p.Dim, "[", f.Rule, "]")
	if f.Fix != nil && f.Fix.Safe {
		dst = append(dst, " (--fix)"...)
	} else if f.Fix != nil {
		dst = append(dst, " (--unsafe-fixes)"...)
	}
	return appendAll(dst, p.Reset, "\n")
}

// appendExcerpt shows the finding's line, or a window on it: a minified card is all one line.
func appendExcerpt(dst []byte, p Palette, source string, f *lint.Finding) []byte {
	const maxBefore, maxAfter = 48, 96
	from, to := ascii.RuneStart(source, max(f.Start-maxBefore, 0)), ascii.RuneStart(source, f.Start+maxAfter)
	before, after, head, tail := source[from:f.Start], source[f.Start:to], "", ""
	if i := max(strings.LastIndexByte(before, '\n'), strings.LastIndexByte(before, '\r')); i >= 0 {
		before = before[i+1:]
	} else if from > 0 {
		head = "…"
	}
	line, next, ends := strings.Cut(after, "\n")
	if i := strings.IndexByte(line, '\r'); i >= 0 {
		line, ends = line[:i], true
	}
	if !ends && to < len(source) {
		tail = "…"
	}
	marked := min(f.End-f.Start, len(line))
	before = head + visible(strings.TrimPrefix(before, jsondoc.BOM))

	gutter := max(len(strconv.Itoa(f.Line+1)), 4) + 1
	dst = appendAll(appendGutter(dst, p, gutter, f.Line), before, visible(line), tail, "\n")
	dst = appendRun(appendGutter(dst, p, gutter, 0), ' ', cells(before))
	dst = appendAll(appendRun(append(dst, p.severity(f.Severity)...), '^', max(cells(visible(line[:marked])), 1)), p.Reset, "\n")
	if next, _, whole := strings.Cut(next, "\n"); line == "{" && f.Pointer != "" && whole { // a bracket alone says little
		dst = appendAll(appendGutter(dst, p, gutter, f.Line+1), visible(strings.TrimSuffix(next, "\r")), "\n")
	}
	return dst
}

func visible(s string) string {
	if ascii.PrintablePrefix(s) == len(s) {
		return s
	}
	return Safe(strings.ReplaceAll(s, "\t", "  "))
}

func appendGutter(dst []byte, p Palette, size, line int) []byte {
	number := ""
	if line > 0 {
		number = strconv.Itoa(line)
	}
	return appendAll(appendRun(append(dst, p.Dim...), ' ', size-len(number)), number, " | ", p.Reset)
}

func appendRun(dst []byte, c byte, n int) []byte {
	dst = slices.Grow(dst, n)
	run := dst[len(dst) : len(dst)+n]
	for i := range run {
		run[i] = c
	}
	return dst[:len(dst)+n]
}

// cells returns the width of text in a terminal.
func cells(text string) int {
	n := ascii.PrintablePrefix(text)
	for _, r := range text[n:] {
		if n++; r < 0x300 {
			continue
		}
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		} else if unicode.In(r, unicode.Mn, unicode.Cf) {
			n--
		}
	}
	return n
}

func appendGrade(dst []byte, p Palette, l Linted) []byte {
	validity, colour := "valid", p.Green
	if !l.Report.Valid {
		validity, colour = "invalid", p.Red
	}
	dst = appendAll(dst, colour, validity, p.Reset, " A2A ", l.Report.Spec, ", grade ", p.Bold, l.Report.Grade, p.Reset, " (", strconv.Itoa(l.Report.Score), "/100)")
	if l.Fixed > 0 {
		dst = appendAll(dst, ", ", strconv.Itoa(l.Fixed), " fixed")
	}
	return append(dst, '\n')
}

// AppendClients writes who can read a card. Clients that fare alike share a line.
func AppendClients(dst []byte, p Palette, predictions []card.Prediction) []byte {
	for _, verdict := range [...]struct {
		card.Verdict
		label, colour string
	}{{card.OK, "ok        ", p.Green}, {card.AuthLost, "auth-lost ", p.Yellow}, {card.Unusable, "unusable  ", p.Red}} {
		for i, first := range predictions {
			isAlike := func(other card.Prediction) bool { return other.Reason == first.Reason && other.Remedy == first.Remedy }
			if first.Verdict != verdict.Verdict || slices.ContainsFunc(predictions[:i], isAlike) {
				continue
			}
			dst = appendAll(dst, "  ", verdict.colour, verdict.label, p.Reset, string(first.Client))
			for _, other := range predictions[i+1:] {
				if isAlike(other) {
					dst = appendAll(dst, ", ", string(other.Client))
				}
			}
			if first.Reason != "" {
				dst = appendAll(dst, ": ", Safe(first.Reason), "; ", Safe(first.Remedy))
			}
			dst = append(dst, '\n')
		}
	}
	return dst
}

func summary(t Totals) string {
	text := "\n" + Count(t.Cards, "card")
	if t.Invalid > 0 {
		text += fmt.Sprintf(" (%d invalid)", t.Invalid)
	}
	text += fmt.Sprintf(": %s, %s, %d info", Count(t.Errors, "error"), Count(t.Warnings, "warning"), t.Infos)
	if t.Fixed > 0 {
		text += fmt.Sprintf(", %d fixed", t.Fixed)
	}
	if t.Refused > 0 {
		text += "; " + Count(t.Refused, "input") + " could not be read"
	}
	if t.PassedOver > 0 {
		text += "; " + Count(t.PassedOver, "other JSON file") + " passed over"
	}
	switch {
	case t.SafeFixes > 0 && t.UnsafeFixes > 0:
		text += fmt.Sprintf(".\n--fix mends %d, and --fix --unsafe-fixes guesses at %d more", t.SafeFixes, t.UnsafeFixes)
	case t.SafeFixes > 0:
		text += fmt.Sprintf(".\n--fix mends %d", t.SafeFixes)
	case t.UnsafeFixes > 0:
		text += fmt.Sprintf(".\n--fix --unsafe-fixes guesses at %d", t.UnsafeFixes)
	}
	return text + ".\n"
}
