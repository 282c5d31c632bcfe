package web

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/lint"
)

const (
	skillsPerPage    = 50
	findingsPerPage  = 100
	revisionsPerPage = 25
)

// An agentPage is one tab of an agent. Of the tabs' fields, only its own are set.
type agentPage struct {
	frame
	*catalog.Detail
	Done, Tab string
	// Home is the overview of the revision that is shown.
	Home    address
	Clients []generation
	Pager   pager

	SkillFilter string
	Listed      []catalog.Skill
	// Opened is the skill that a search led to.
	Opened string

	ListedFindings []lint.Finding
	Raw            *rawCard

	History, ListedHistory []catalog.Revision
	Comparison             *catalog.Comparison
}

// A generation holds the verdicts of one A2A version's SDKs.
type generation struct {
	Version string
	SDKs    []sdk
}

type sdk struct {
	Language string
	Says     label
	card.Prediction
}

func (s site) agent(w http.ResponseWriter, r *http.Request) error {
	page := &agentPage{frame: frameOf(r, "agents", ""), Done: doneWith(r)}
	revision, err := page.Here.number("revision")
	if err != nil {
		return err
	}
	if page.Detail, err = s.Catalog.Detail(r.Context(), r.PathValue("id"), revision); err != nil {
		return err
	}
	page.Title, page.Home = shown(page.Name, shortLength), agentAddress(page.ID).With("revision", revision)
	switch page.Tab = cmp.Or(page.Here.Query.Get("tab"), "overview"); page.Tab {
	case "overview":
		page.Clients = generations(page.Detail)
		page.listSkills()
	case "findings":
		page.Clients = generations(page.Detail)
		slices.SortStableFunc(page.Findings, worstFirst)
		page.ListedFindings, page.Pager = pageOf(page.Findings, findingsPerPage, page.Here)
	case "card":
		page.Raw, page.Pager = rawCardOf(page.Card, page.Findings, page.Here)
	case "versions":
		err = s.listVersions(r.Context(), page)
	default:
		err = notFound(w, r)
	}
	if err != nil {
		return err
	}
	return render(w, http.StatusOK, "agent", page)
}

// listSkills keeps the skills that have every word of the filter in their name or in a tag.
func (p *agentPage) listSkills() {
	folder := cases.Fold()
	fold := func(text string) string { return folder.String(norm.NFKC.String(text)) }
	p.SkillFilter, p.Opened = p.Here.Query.Get("skill"), p.Here.Query.Get("open")
	skills := p.Skills
	if words := strings.Fields(fold(shown(p.SkillFilter, lineLength))); len(words) > 0 {
		skills = slices.DeleteFunc(slices.Clone(skills), func(s catalog.Skill) bool {
			text := fold(s.Name + " " + strings.Join(s.Tags, " "))
			return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
		})
	}
	here := p.Here.With("open", "")
	if at := slices.IndexFunc(skills, func(s catalog.Skill) bool { return s.ID == p.Opened }); at >= 0 {
		here = here.With("page", at/skillsPerPage+1)
	}
	p.Listed, p.Pager = pageOf(skills, skillsPerPage, here)
}

func (s site) listVersions(ctx context.Context, p *agentPage) (err error) {
	if p.History, err = s.Catalog.History(ctx, p.ID); err != nil {
		return err
	}
	p.ListedHistory, p.Pager = pageOf(p.History, revisionsPerPage, p.Here)
	from, fromErr := p.Here.number("from")
	to, toErr := p.Here.number("to")
	if err := cmp.Or(fromErr, toErr); err != nil || len(p.History) == 1 {
		return err
	}
	p.Comparison, err = s.Catalog.Compare(ctx, p.ID, from, to)
	return err
}

func generations(d *catalog.Detail) []generation {
	var all []generation
	for _, prediction := range d.Card.Clients() {
		language, version, _ := strings.Cut(string(prediction.Client), "-")
		i := slices.IndexFunc(all, func(g generation) bool { return g.Version == version })
		if i < 0 {
			i, all = len(all), append(all, generation{Version: version})
		}
		says := labelOf("verdict", prediction.Verdict)
		if prediction.Verdict == card.Unusable && len(d.Protocols) > 0 && !slices.Contains(d.Protocols, version) {
			says.Tone = "" // the agent doesn't claim to speak that version
		}
		all[i].SDKs = append(all[i].SDKs, sdk{labelOf("language", language).Text, says, prediction})
	}
	return all
}

// LineOf returns the address of a line of the raw card.
func (p *agentPage) LineOf(line int) string {
	return p.Home.With("tab", "card").With("page", (line-1)/linesPerPage+1).String() + "#L" + strconv.Itoa(line)
}

// Flags names the capabilities that the card states, on or off.
func (p *agentPage) Flags() []string { return slices.Sorted(maps.Keys(p.Capabilities)) }
