package form

import (
	"github.com/agentcard/agentcard/diff"
	"github.com/agentcard/agentcard/internal/jsondoc"
)

func (d *Draft) isAsOpened() bool {
	return d.opened != nil && jsondoc.Equal(d.opened.Doc().Root, d.root())
}

// changes says what callers of the opened card would notice.
func (p *page) changes() {
	list := p.group(kindStack, "changes", "")
	badge := p.node(Look{Kind: kindCount, ID: "changes-count"}, nil)
	if p.opened == nil {
		list.add(p.note("changes-summary", "", "Open an existing card, and this lists what your edits change for its callers."))
		return
	}
	result := diff.Compare(p.opened, p.card)
	summary, details := p.note("changes-summary", "ok", "Nothing here breaks the callers of the card that you opened."), p.group(kindStack, "changes-details", "")
	list.add(summary, details)
	if result.Empty() {
		summary.Tone, summary.Value = "", "This means the same as the card that you opened."
	} else if result.Breaking {
		summary.Tone, summary.Value = "error", count(result.Count(diff.Breaking), "change")+" can make a request fail that worked with the card that you opened."
		badge.Tone = "error"
	}
	for _, change := range result.Changes {
		place := "Skill " + change.Skill
		if change.Kind == diff.AgentChanged {
			place = "Agent"
		}
		for _, detail := range change.Details {
			tone := map[diff.Level]string{diff.Breaking: "error", diff.Warning: "warning", diff.Info: "info"}[detail.Level]
			if badge.Count++; badge.Count <= listedFindings {
				details.Findings = append(details.Findings, Finding{Tone: tone, Message: detail.Message, Rule: detail.Field, Place: place})
			}
		}
	}
}
