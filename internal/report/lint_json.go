package report

import (
	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/lint"
)

type lintedJSON struct {
	Path    string                       `json:"path"`
	Spec    string                       `json:"spec"`
	Layout  card.Layout                  `json:"layout"`
	Valid   bool                         `json:"valid"`
	Score   int                          `json:"score"`
	Grade   string                       `json:"grade"`
	Clients map[card.Client]card.Verdict `json:"clients"`
	// ClientProblems has the reason and the remedy for each verdict but "ok".
	ClientProblems []card.Prediction `json:"clientProblems"`
	Findings       []lint.Finding    `json:"findings"`
	Fixed          int               `json:"fixed,omitzero"`
	Diff           string            `json:"diff,omitzero"`
}

// A Refused is an input's error in JSON output.
type Refused struct {
	Path  string        `json:"path"`
	Error *card.Refusal `json:"error"`
}

// JSON writes one document, with an entry for each input under "cards".
func JSON() LintFormat {
	const indent = "    "
	return LintFormat{
		Open: "{\n  \"cards\": [", Separator: ",",
		Close: func(t Totals) string {
			return string(AppendJSON([]byte("\n  ],\n  \"passedOver\": "), t.PassedOver, "")) + "\n}\n"
		},
		Card: func(dst []byte, l Linted) []byte {
			if dst = append(dst, "\n"+indent...); l.Err != nil {
				return AppendJSON(dst, Refused{l.Path, Refusal(l.Err)}, indent)
			}
			r := l.Report
			entry := lintedJSON{
				Path: l.Path, Spec: r.Spec, Layout: l.Card.Layout, Valid: r.Valid, Score: r.Score, Grade: r.Grade,
				Clients: map[card.Client]card.Verdict{}, Findings: r.Findings, Fixed: l.Fixed, Diff: l.Diff,
			}
			for _, p := range l.Card.Clients() {
				if entry.Clients[p.Client] = p.Verdict; p.Verdict != card.OK {
					entry.ClientProblems = append(entry.ClientProblems, p)
				}
			}
			return AppendJSON(dst, entry, indent)
		},
	}
}
