package web_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/agentcard/agentcard/internal/builder/buildertest"
	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/server"
	"github.com/agentcard/agentcard/internal/testenv/browser"
)

// leave does something that loads another page, and waits for that page.
func leave(page *browser.Page, act func()) {
	page.Run(`window.left = true`)
	act()
	const arrived = `!window.left && document.readyState === "complete"`
	// An evaluation that the navigation cuts off is an error, which would end Wait.
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if done, _ := chromedp.Run(page.Context(), chromedp.Evaluate[bool](arrived)); done {
			return
		}
	}
	page.Wait(arrived)
}

func follow(page *browser.Page, selector string) { leave(page, func() { page.Click(selector) }) }

func waitForTexts(page *browser.Page, selector string, want ...string) {
	page.Wait(`[...document.querySelectorAll(%s)].map(e => e.textContent).join("|") === %s`, selector, strings.Join(want, "|"))
}

func wantText(t *testing.T, page *browser.Page, selector, want string) {
	t.Helper()
	if got := page.Text(selector); !strings.Contains(got, want) {
		t.Errorf("%s says %q, want %q", selector, got, want)
	}
}

// searchFor goes to the search box by its key. Press would also type that key, whatever the page does with it.
func searchFor(page *browser.Page, text string) {
	page.Run(`document.dispatchEvent(new KeyboardEvent("keydown", {key: "/"}))`)
	page.Press(text)
}

// tabTo presses Tab until an element has the focus.
func tabTo(t *testing.T, page *browser.Page, selector string) {
	t.Helper()
	for range 40 {
		if browser.Eval[bool](page, `document.activeElement.matches(%s)`, selector) {
			return
		}
		page.Press(kb.Tab)
	}
	t.Fatalf("the keyboard doesn't reach %s", selector)
}

func TestInABrowser(t *testing.T) {
	t.Parallel()
	b := browser.Start(t)
	for name, test := range map[string]func(*testing.T, *browser.Browser){
		"wizard": walkTheWizard, "search": searchAndFilter, "agent": useAnAgent, "sign in": signInAndOut, "no script": doWithoutScript,
	} {
		t.Run(name, func(t *testing.T) { test(t, b) })
	}
}

func walkTheWizard(t *testing.T, b *browser.Browser) {
	s, h := local(t), newHost(t)
	page := b.Open(t, s.url)
	typeAddress := func(path string) func([]byte) {
		return func(data []byte) {
			address := h.serve(path, data)
			page.Press(strings.TrimSuffix(address, "/.well-known/agent-card.json") + kb.Enter)
		}
	}
	for _, source := range []struct {
		name, from string
		give       func(data []byte)
	}{
		{"chosen", "file", func(data []byte) {
			path := filepath.Join(t.TempDir(), "card.json")
			if err := os.WriteFile(path, data, 0o600); err != nil {
				t.Fatal(err)
			}
			page.Do(chromedp.SetUploadFiles("#file", []string{path}))
		}},
		{"dropped", "file", func(data []byte) {
			page.Run(`{ const dataTransfer = new DataTransfer();
				dataTransfer.items.add(new File([%s], "card.json"));
				document.querySelector(".drop").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true})) }`, string(data))
		}},
		{"pasted", "paste", func(data []byte) {
			page.Run(`document.getElementById("text").value = %s`, string(data))
			page.Press(kb.Tab + kb.Enter)
		}},
		{"fetched", "url", typeAddress("/card.json")},
		{"discovered", "discover", typeAddress("/.well-known/agent-card.json")},
	} {
		data := cardOf("Acme", source.name, skill("Predict"))
		page.Go(s.url + "/import?from=" + source.from)
		if source.from != "file" {
			page.Wait(`document.activeElement.required`)
		}
		leave(page, func() { source.give(data) })
		wantText(t, page, ".detected h2", "A2A Agent Card Version 1.0")
		page.Wait(`document.activeElement.value === "quality"`)
		leave(page, func() { page.Press(kb.Enter) })
		wantText(t, page, ".findings", "tags")
		tabTo(t, page, "[value=import]")
		leave(page, func() { page.Press(kb.Enter) })
		wantText(t, page, "#done", "Imported")
		if got := s.exported("acme/" + source.name); got != string(data) {
			t.Errorf("the %s card is saved as %q", source.name, got)
		}
	}
	if i := slices.IndexFunc(page.Requests(), func(u string) bool { return !strings.HasPrefix(u, s.url) }); i >= 0 {
		t.Errorf("the browser itself asked for %s", page.Requests()[i])
	}
}

func searchAndFilter(t *testing.T, b *browser.Browser) {
	s := local(t, cardOf("Acme", "Tides", skill("Predict tides", "sea"), skill("Warn", "sea")), cardOf("Borealis", "Maps", skill("Predict traffic", "geo")))
	page := b.Open(t, s.url)
	searchFor(page, "predi")
	waitForTexts(page, ".entry h2 mark", "Predict", "Predict")
	page.Wait(`location.search === "?q=predi"`)

	tabTo(t, page, `[name=namespace][value=borealis]`)
	page.Press(" ")
	waitForTexts(page, ".entry h2", "Predict traffic")
	page.Wait(`location.search === "?q=predi&namespace=borealis" && document.activeElement.value === "borealis"`)
	wantText(t, page, "#announcer", "1 skill")
	searchFor(page, "traff")
	waitForTexts(page, ".entry h2 mark", "traffic")
	wantText(t, page, ".chosen", "Namespace: borealis")
	waitForTexts(page, "#facet-namespace bdi", "acme", "borealis")

	leave(page, func() { page.Run(`history.back()`) })
	waitForTexts(page, ".entry h2 mark", "Predict", "Predict")
	page.Go(s.url + "/?q=warn")
	follow(page, ".entry h2 a")
	waitForTexts(page, ".skill[open] .name", "Warn")
}

func useAnAgent(t *testing.T, b *browser.Browser) {
	predict, warn, chart := skill("Predict", "sea"), skill("Warn", "storm"), skill("Chart", "sea")
	s := local(t, cardOf("Acme", "Tides", predict), cardOf("Acme", "Tides", predict, warn), cardOf("Acme", "Tides", warn, chart))
	page := b.Open(t, buildertest.Serve(t, buildertest.Compiled(t), s.server)+"/agents/acme/tides")
	searchFor(page, "STO")
	waitForTexts(page, ".skill .name", "Warn")
	page.Press(strings.Repeat(kb.Backspace, 3) + "cha")
	waitForTexts(page, ".skill .name", "Chart")
	tabTo(t, page, ".skill summary")
	page.Press(kb.Enter)
	page.Click("#skill")
	page.Press(kb.End + strings.Repeat(kb.Backspace, 3))
	waitForTexts(page, ".skill .name", "Warn", "Chart")
	wantText(t, page, ".skill[open] dl", "acme/tides.chart")

	follow(page, `.tabs [href*=versions]`)
	waitForTexts(page, ".diff h3", "Skill added chart", "Skill removed predict")
	tabTo(t, page, "#from")
	page.Press(kb.ArrowDown)
	waitForTexts(page, ".diff h3", "Skill added chart", "Skill removed predict", "Skill added warn")
	page.Press(kb.Tab + kb.ArrowDown)
	waitForTexts(page, ".diff h3", "Skill added warn")
	page.Wait(`location.search === "?tab=versions&from=1&to=2"`)

	follow(page, "[value=remove]")
	page.Click("[popovertarget=purge]")
	page.Wait(`document.activeElement.textContent === "Keep it"`)
	check(t, page, "purge")
	page.Press(kb.Enter)
	follow(page, "[value=undelete]")
	wantText(t, page, "#done", "is back")

	follow(page, "#edit")
	buildertest.Ready(t, page)
	wantText(t, page, "#panel-card", `"Tides"`)
}

func signInAndOut(t *testing.T, b *browser.Browser) {
	s := newSite(t, server.Options{}, cardOf("Acme", "Tides", skill("Predict")))
	token := s.as(catalog.Read, "acme").token
	page := b.Open(t, s.url+"/agents/acme/tides")
	signIn := func() {
		page.Wait(`document.activeElement.id === "token"`)
		leave(page, func() { page.Press(token + kb.Enter) })
	}
	signIn()
	wantText(t, page, "h1", "Tides")
	wantText(t, page, ".who", "read only")
	check(t, page, "signed-in")

	page.Run(`fetch("/signout", {method: "POST"}).then(() => 0)`)
	leave(page, func() { searchFor(page, "p") })
	signIn()
	page.Wait(`location.search === "?skill=p"`)

	follow(page, ".who button")
	page.Go(s.url)
	wantText(t, page, "h1", "Sign in")
}

func doWithoutScript(t *testing.T, b *browser.Browser) {
	s := local(t, cardOf("Acme", "Tides", skill("Predict", "sea"), skill("Warn", "storm")), cardOf("Borealis", "Maps", skill("Predict traffic", "geo")))
	page := b.Open(t, "about:blank")
	if _, err := chromedp.Call(page.Context(), emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}); err != nil {
		t.Fatal(err)
	}
	page.Go(s.url)
	page.Click("[name=tag][value=sea]")
	follow(page, ".filters button")
	page.Click("#q")
	leave(page, func() { page.Press("predict" + kb.Enter) })
	waitForTexts(page, ".entry h2", "Predict")
	follow(page, ".entry h2 a")
	page.Click("#skill")
	leave(page, func() { page.Press("storm" + kb.Enter) })
	waitForTexts(page, ".skill .name", "Warn")
}
