package form

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/spec"
	"github.com/agentcard/agentcard/lint"
)

func (p *page) verdict(report *lint.Report) {
	var tally []string
	for _, severity := range []lint.Severity{lint.Error, lint.Warning, lint.Info} {
		if n := report.Count(severity); n > 0 {
			tally = append(tally, count(n, strings.Replace(severity.String(), "info", "note", 1)))
		}
	}
	if len(p.Refused) > 0 {
		tally = append(tally, count(len(p.Refused), "field")+" not in the card")
	}
	name := "A2A " + report.Spec
	if report.Spec == string(card.LayoutDual) {
		name = "A2A 1.0 and 0.3"
	}
	look := Look{Kind: kindGrade, Value: report.Grade, Label: "Valid " + name, Hint: fmt.Sprintf("%d of 100 · %s", report.Score, cmp.Or(strings.Join(tally, ", "), "no findings"))}
	if !report.Valid {
		look.Label = "Not valid " + name
	} else if report.Fails(lint.Error) {
		look.Label = "Not ready to publish"
	}
	if !report.Valid || report.Fails(lint.Error) || len(p.Refused) > 0 {
		look.Tone = "error"
	}
	for _, look.ID = range []string{"grade", "grade-bar"} {
		p.node(look, nil)
	}
	p.clients()
}

func (p *page) clients() {
	all, problems := p.group(kindStack, "clients", ""), p.group(kindStack, "client-problems", "")
	predictions := p.card.Clients()
	for i, generation := range generations() {
		row := p.group(kindClients, numbered("clients", i), generation.String()+" SDKs")
		for _, prediction := range predictions {
			language, version, _ := strings.Cut(string(prediction.Client), "-")
			if version != generation.String() {
				continue
			}
			language = map[string]string{"go": "Go", "js": "JavaScript", "python": "Python"}[language]
			option := Option{Value: string(prediction.Client), Label: language, Tone: "ok", Hint: "can read the card", On: true}
			if prediction.Verdict != card.OK {
				option.Tone, option.Hint, option.On = "error", "can't use the card", false
				if prediction.Verdict == card.AuthLost {
					option.Tone, option.Hint = "warning", "misreads the auth"
				}
				if !p.speaks().Has(generation) && prediction.Verdict == card.Unusable {
					option.Tone = "" // as the user chose
				} else {
					problems.Findings = append(problems.Findings, Finding{Tone: option.Tone,
						Message: fmt.Sprintf("The %s %s SDK %s: %s; %s.", language, version, option.Hint, prediction.Reason, prediction.Remedy)})
				}
			}
			row.Options = append(row.Options, option)
		}
		if all.add(row); slices.ContainsFunc(row.Options, func(o Option) bool { return o.Tone == "" }) {
			problems.add(p.note(numbered("unspoken", i), "", fmt.Sprintf("Clients of A2A %s find no endpoint in this card. If the server speaks %[1]s too, choose Both under Endpoint.", generation)))
		}
	}
}

func (p *page) publishing() {
	var urls []string
	for _, e := range p.visibleEndpoints() {
		if urls == nil { // a gRPC address has no origin
			urls = card.PublishURLs(e.URL)
		}
	}
	addresses, check := p.group(kindStack, "addresses", ""), p.node(Look{Kind: kindCopy, ID: "scan", Label: "Then check it from outside"}, nil)
	if urls == nil {
		addresses.add(p.note("address-none", "", "With a service URL that starts with https://, the card's own address appears here: "+spec.WellKnownPath+" on that origin."))
		check.Value = "agentcard scan ADDRESS"
		return
	}
	for i, url := range urls {
		addresses.add(p.node(Look{Kind: kindCopy, ID: numbered("address", i), Label: []string{"Publish at", "Or here, if the host has several agents"}[i], Value: url}, nil))
	}
	check.Value = "agentcard scan '" + strings.ReplaceAll(strings.TrimSuffix(urls[0], spec.WellKnownPath), "'", `'\''`) + "'"
}
