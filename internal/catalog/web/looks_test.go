package web_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/catalogtest"
	"github.com/agentcard/agentcard/internal/catalog/server"
	"github.com/agentcard/agentcard/internal/testenv"
	"github.com/agentcard/agentcard/internal/testenv/browser"
)

// check runs axe-core on a page wide and light, and then narrow and dark. For screenshots it tries all four.
func check(t *testing.T, page *browser.Page, name string) {
	t.Helper()
	if os.Getenv("AGENTCARD_SCREENSHOTS") != "" {
		page.CheckLooks(name)
		return
	}
	violations := page.Violations()
	page.Resize(390, 900)
	page.ColorScheme("dark")
	for _, violation := range append(violations, page.Violations()...) {
		t.Errorf("%s: %s", name, violation)
	}
	if browser.Eval[bool](page, "document.documentElement.scrollWidth > document.documentElement.clientWidth") {
		t.Errorf("%s scrolls sideways", name)
	}
	page.Resize(1440, 900)
	page.ColorScheme("light")
}

func (s *site) look(t *testing.T, page *browser.Page, paths map[string]string) {
	t.Helper()
	for name, path := range paths {
		page.Go(s.url + path)
		check(t, page, name)
	}
}

func TestLooks(t *testing.T) {
	t.Parallel()
	s, h := local(t), newHost(t)
	page := browser.Start(t).Open(t, "about:blank")
	s.look(t, page, map[string]string{
		"empty": "/", "empty-feed": "/changes", "missing": "/agents/none", "import-file": "/import", "import-url": "/import?from=url",
	})

	example := func(name string) []byte { return testenv.Files(t, testenv.Repo("examples", name))[0].Data }
	invoices := example("invoices-dual.json")
	id := s.take(catalog.Item{URL: h.serve("/invoices.json", invoices)})[0].ID
	s.take(catalog.Item{URL: h.serve("/invoices.json", []byte(strings.NewReplacer(`"streaming": true`, `"streaming": false`, `"tags": [`, `"tags": ["finance", `).Replace(string(invoices))))})
	s.take(catalog.Item{URL: h.serve("/recipe.json", example("recipe.json"))})
	long := strings.Repeat("Donaudampfschiff", 40)
	s.take(catalog.Item{Card: encode(everyText(long, "https://example.com/"+long)), ID: "long/" + long[:280]}, catalog.Item{Card: cardOf("شركة البحار", "وكيل المد والجزر", skill("توقع المد", "بحر"))})
	h.cards.Delete("/recipe.json")
	if _, err := s.catalog.Refresh(catalogtest.Context(t), nil); err != nil {
		t.Fatal(err)
	}
	if err := s.catalog.Remove(catalogtest.Context(t), "example-kitchens/recipe-agent"); err != nil {
		t.Fatal(err)
	}
	agent := "/agents/" + id
	s.look(t, page, map[string]string{
		"search": "/?q=invoice", "feed": "/changes", "agent": agent + "?done=created",
		"findings": agent + "?tab=findings", "raw": agent + "?tab=card&revision=1", "versions": agent + "?tab=versions",
		"removed": "/agents/example-kitchens/recipe-agent?open=find-recipe", "long": "/agents/long/" + long[:280] + "?open=" + long, "long-list": "/",
	})

	page.Go(s.url + "/import?from=paste")
	page.Run(`document.getElementById("text").value = %s`, string(invoices))
	check(t, page, "import-paste")
	follow(page, "[value=detect]")
	check(t, page, "import-detect")
	follow(page, "[value=quality]")
	page.Click("#replace")
	check(t, page, "import-conflict")
	follow(page, "[value=quality]")
	check(t, page, "import-quality")

	newSite(t, server.Options{}).look(t, page, map[string]string{"sign-in": "/"})
}

func TestRealCards(t *testing.T) {
	t.Parallel()
	s := local(t)
	var items []catalog.Item
	for i, file := range testenv.Corpus(t) {
		items = append(items, catalog.Item{Card: file.Data, ID: fmt.Sprintf("corpus/%03d", i)})
	}
	for i, result := range s.take(items...) {
		if tab := []string{"overview", "findings", "overview", "card"}[i%4]; result.Error == nil {
			s.get("/agents/"+result.ID+"?tab="+tab).is(200, "</html>").lacks("ZgotmplZ")
		}
	}
	s.look(t, browser.Start(t).Open(t, "about:blank"), map[string]string{"corpus-search": "/?q=book+a+flight&capability=streaming", "corpus-agent": "/agents/corpus/002"})
}

// The wide, light screenshot of this test is docs/images/catalog.png.
func TestLooksOfASmallFleet(t *testing.T) {
	s, h := local(t), newHost(t)
	agent := func(organization, name, description string, skills ...object) []byte {
		card := agentCard(organization, name, skills...)
		card["description"] = description
		return encode(card)
	}
	cards := [][]byte{
		agent("Example Finance", "Expense Agent", "Checks expense claims against the travel policy, and routes the exceptions to a manager.",
			skill("Check a claim", "expenses", "policy"), skill("Explain a refusal", "expenses"), skill("Convert a currency", "ledger")),
		agent("Example Logistics", "Parcel Agent", "Tracks parcels across carriers, and books a new delivery when one is missed.",
			skill("Track a parcel", "shipping", "search"), skill("Book a delivery", "shipping", "booking")),
		agent("Example Support", "Triage Agent", "Reads a support ticket, finds its duplicates, and picks the team that should answer.",
			skill("Route a ticket", "tickets"), skill("Find duplicates", "tickets", "search")),
	}
	for _, file := range testenv.Files(t, testenv.Repo("examples", "recipe.json"), testenv.Repo("examples", "invoices-dual.json")) {
		cards = append(cards, file.Data)
	}
	for i, data := range cards {
		s.take(catalog.Item{URL: h.serve(fmt.Sprintf("/%d.json", i), data)})
	}
	h.cards.Delete("/1.json")
	if _, err := s.catalog.Refresh(catalogtest.Context(t), nil); err != nil {
		t.Fatal(err)
	}
	page := browser.Start(t).Open(t, s.url)
	waitForTexts(page, ".status", "Healthy", "Healthy", "Healthy", "Unreachable", "Healthy")
	check(t, page, "catalog")
}
