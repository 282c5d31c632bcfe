package web

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/lint"
)

// A wizardPage is a step of the import. The server keeps nothing between steps: the form carries the draft.
type wizardPage struct {
	frame
	*draft
	// Step is source, detect, quality or done.
	Step    string
	Problem *card.Refusal
	Results []catalog.ImportResult
	// Accepted counts the results that aren't refused.
	Accepted int
	Conflict bool
	// Stale is set if Import was pressed, but would no longer do what the page had shown.
	Stale bool
}

func (s site) startImport(w http.ResponseWriter, r *http.Request) error {
	if _, err := catalog.Require(r.Context(), catalog.Write); err != nil {
		return err
	}
	return render(w, http.StatusOK, "wizard", &wizardPage{frame: frameOf(r, "import", "Import"), draft: &draft{From: sourceKind(r.URL.Query().Get("from"))}, Step: "source"})
}

func (s site) continueImport(w http.ResponseWriter, r *http.Request) error {
	if _, err := catalog.Require(r.Context(), catalog.Write); err != nil {
		return err
	}
	page := &wizardPage{frame: frameOf(r, "import", "Import"), Step: "source"}
	startOver := func(problem *card.Refusal) error {
		page.Step, page.Problem = "source", problem
		return render(w, http.StatusUnprocessableEntity, "wizard", page)
	}
	var err error
	if page.draft, err = readDraft(r); err != nil {
		return startOver(&card.Refusal{Message: err.Error()})
	}
	wanted := r.PostFormValue("step")
	if wanted == "source" {
		return render(w, http.StatusOK, "wizard", page)
	}

	request := page.request()
	request.DryRun = true
	results, err := s.Catalog.Import(r.Context(), request)
	if catalog.StatusOf(err) == http.StatusBadRequest && page.ID != "" { // keep the card, and ask for another id
		page.Problem, request.Items[0].ID, wanted = &card.Refusal{Message: err.Error()}, "", "quality"
		results, err = s.Catalog.Import(r.Context(), request)
	}
	if err != nil {
		return err
	}
	if len(results) == 1 && results[0].Format == "" {
		return startOver(results[0].Error)
	}
	page.show(results)
	switch {
	case wanted == "quality":
		page.Step = wanted
	case wanted != "import":
		page.Step = "detect"
	case r.PostFormValue("seen") != page.Seen():
		page.Step, page.Stale = "quality", true
	default:
		if results, err = s.Catalog.Import(r.Context(), page.request()); err != nil {
			return err
		}
		if len(results) == 1 && results[0].Error == nil {
			return redirect(w, afterImport(results[0].ID, results[0].Outcome).String())
		}
		page.Step = "done"
		page.show(results)
	}
	return render(w, http.StatusOK, "wizard", page)
}

func (p *wizardPage) show(results []catalog.ImportResult) {
	p.Results, p.Accepted = results, 0
	for _, result := range results {
		slices.SortStableFunc(result.Findings, worstFirst)
		if result.Error == nil {
			p.Accepted++
		} else if result.Error.Code == card.SourceConflict {
			p.Conflict = true
		}
	}
}

func worstFirst(a, b lint.Finding) int { return cmp.Compare(b.Severity, a.Severity) }

// Seen sums up what the import would do. A card at a URL, and the catalog, can change while a person reads the diff.
func (p *wizardPage) Seen() string {
	sum := sha256.New()
	for _, result := range p.Results {
		fmt.Fprintln(sum, result.Fingerprint, result.Outcome, result.Revision)
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}
