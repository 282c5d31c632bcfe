package report

import (
	"errors"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/lint"
)

// A Linted is the outcome for one input: a card with its report, or an error.
type Linted struct {
	Path   string
	Card   *card.Card
	Report *lint.Report
	Err    error
	// Fixed counts the fixes that were made or, with a Diff, that would be.
	Fixed int
	Diff  string
}

// A LintFormat writes lint's outcomes. Each card is written by itself, so that all cores can format.
// The output is Open, the cards that are not empty with Separator between them, and Close.
type LintFormat struct {
	Open, Separator string
	Card            func(dst []byte, l Linted) []byte
	Close           func(Totals) string
}

// Totals sums up a run.
type Totals struct {
	Cards, Invalid, Refused, PassedOver int
	Errors, Warnings, Infos             int
	Fixed, SafeFixes, UnsafeFixes       int
}

// Totals returns the share of one input.
func (l Linted) Totals() Totals {
	if l.Err != nil {
		return Totals{Refused: 1}
	}
	r := l.Report
	t := Totals{Cards: 1, Errors: r.Count(lint.Error), Warnings: r.Count(lint.Warning), Infos: r.Count(lint.Info), Fixed: l.Fixed}
	if !r.Valid {
		t.Invalid = 1
	}
	for i := range r.Findings {
		switch fix := r.Findings[i].Fix; {
		case fix == nil || len(l.Card.Signatures) > 0:
		case fix.Safe:
			t.SafeFixes++
		default:
			t.UnsafeFixes++
		}
	}
	return t
}

// Add adds another share.
func (t *Totals) Add(o Totals) {
	*t = Totals{
		t.Cards + o.Cards, t.Invalid + o.Invalid, t.Refused + o.Refused, t.PassedOver + o.PassedOver,
		t.Errors + o.Errors, t.Warnings + o.Warnings, t.Infos + o.Infos,
		t.Fixed + o.Fixed, t.SafeFixes + o.SafeFixes, t.UnsafeFixes + o.UnsafeFixes,
	}
}

// IOFailed is the code that output gives to a failure of the disk or the network, which is no refusal.
const IOFailed card.Code = "IO_FAILED"

// Refusal gives any input's error the shape of a refusal.
func Refusal(err error) *card.Refusal {
	if refusal, ok := errors.AsType[*card.Refusal](err); ok {
		return refusal
	}
	return &card.Refusal{Code: IOFailed, Message: err.Error()}
}
