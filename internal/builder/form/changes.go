package form

import (
	"maps"
	"slices"

	"github.com/agentcard/agentcard/diff"
	"github.com/agentcard/agentcard/internal/jsondoc"
)

func (d *Draft) isAsOpened() bool {
	return d.opened != nil && jsondoc.Equal(d.opened.Doc().Root, d.root())
}

// Settle says that typing has paused. It brings the diff up to date, which would double the cost of each keystroke.
func (d *Draft) Settle() {
	if !d.diffLags {
		return
	}
	d.diffLags = false
	next := *d.page
	at := slices.Index(next.all, next.nodes["changes"])
	next.all, next.nodes = slices.Clone(next.all[:at]), maps.Clone(next.nodes)
	delete(next.nodes, "changes-more")
	next.changes()
	d.page = &next
}

// changes comes last on the page. It says what callers of the opened card would notice.
func (p *page) changes() {
	list := p.group(kindStack, "changes", "")
	badge := p.node(Look{Kind: kindCount, ID: "changes-count"}, nil)
	if p.opened == nil {
		list.add(p.note("changes-summary", "", "Open an existing card, and this lists what your edits change for its callers."))
		return
	}
	if !p.diffLags {
		p.diff = diff.Compare(p.opened, p.card)
	}
	result := p.diff
	summary, details := p.note("changes-summary", "ok", "Nothing here breaks the callers of the card that you opened."), p.group(kindStack, "changes-details", "")
	list.add(summary, details)
	if result.Empty() {
		summary.Tone, summary.Value = "", "This means the same as the card that you opened."
	} else if result.Breaking {
		summary.Tone, summary.Value = "error", count(result.Count(diff.Breaking), "change")+" can make a request fail that worked with the card that you opened."
		badge.Tone = "error"
	}
	seen := map[diff.Detail]bool{}
	for _, change := range result.Changes {
		for _, detail := range change.Details {
			place := "Skill " + change.Skill
			if change.Kind == diff.AgentChanged || detail.Field == "version" { // which is said for each skill that came or went
				if place = "Agent"; seen[detail] {
					continue
				}
				seen[detail] = true
			}
			tone := map[diff.Level]string{diff.Breaking: "error", diff.Warning: "warning", diff.Info: "info"}[detail.Level]
			details.Findings = append(details.Findings, Finding{Tone: tone, Message: detail.Message, Rule: detail.Field, Place: place})
		}
	}
	sortWorstFirst(details.Findings)
	if badge.Count = len(details.Findings); badge.Count > listedFindings {
		details.Findings = details.Findings[:listedFindings]
		details.add(p.note("changes-more", "", "`agentcard diff` lists the other "+count(badge.Count-listedFindings, "change")+"."))
	}
}
