package builder_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/agentcard/agentcard/internal/builder"
	"github.com/agentcard/agentcard/internal/builder/buildertest"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/testenv/browser"
)

// TestInChromium runs each scenario in a tab of its own, which has loaded the sample.
func TestInChromium(t *testing.T) {
	chromium, compiled := browser.Start(t), buildertest.Compiled(t)
	url := buildertest.Serve(t, compiled, builder.Handler())
	for _, scenario := range []struct {
		name string
		run  func(*tab)
	}{
		{"basics", basics}, {"skills", skills}, {"layouts and security", layoutsAndSecurity}, {"findings", findings},
		{"publishing", publishing}, {"opening", opening}, {"draft", draft}, {"file", file}, {"exported", exported},
		{"markup", markup}, {"keyboard", keyboard}, {"own cards", ownCards}, {"real cards", realCards}, {"looks", looks}, {"installed", installed},
	} {
		t.Run(scenario.name, func(t *testing.T) {
			p := &tab{Page: chromium.Open(t, url), t: t, url: url, compiled: compiled}
			buildertest.Ready(t, p.Page)
			scenario.run(p)
		})
	}
}

type tab struct {
	*browser.Page
	t             *testing.T
	url, compiled string
}

func (p *tab) load(url string) {
	p.t.Helper()
	p.Go(url)
	buildertest.Ready(p.t, p.Page)
}

// fill replaces a field's text, as a paste does.
func (p *tab) fill(id, text string) {
	p.t.Helper()
	p.Click("#" + id)
	p.Run("document.activeElement.select()")
	if text == "" {
		p.Press(kb.Delete)
		return
	}
	must(chromedp.Call(p.Context(), input.InsertText, input.InsertTextParams{Text: text}))
}

func (p *tab) press(ids ...string) {
	p.t.Helper()
	for _, id := range ids {
		p.Click("#" + id)
	}
}

func (p *tab) speak(layout string) {
	p.t.Helper()
	p.Click(`#speaks [value="` + layout + `"]`)
}

// shown returns the card as the page shows it.
func (p *tab) shown() string { return strings.Join(p.Texts("#panel-card > div"), "\n") + "\n" }

// want checks values of the shown card, each "pointer=compact JSON", or "pointer=" for none.
func (p *tab) want(values ...string) {
	p.t.Helper()
	root := must(jsondoc.Parse([]byte(p.shown()))).Root
	for _, value := range values {
		pointer, want, _ := strings.Cut(value, "=")
		if v := root.At(pointer); (v == nil) != (want == "") || v != nil && string(v.Compact()) != want {
			p.t.Errorf("%s is %s, want %s", pointer, v.Compact(), want)
		}
	}
}

// says checks that the first element that matches is visible, and holds each of the phrases.
func (p *tab) says(selector string, phrases ...string) {
	p.t.Helper()
	p.Wait("document.querySelector(%s)?.checkVisibility()", selector)
	text := p.Text(selector)
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			p.t.Errorf("%s doesn't say %q, but %q", selector, phrase, text)
		}
	}
}

func (p *tab) holds(expression string, args ...any) {
	p.t.Helper()
	if !browser.Eval[bool](p.Page, "Boolean("+expression+")", args...) {
		p.t.Errorf("false: %s %v", expression, args)
	}
}

func (p *tab) lists(selector string, want ...string) {
	p.t.Helper()
	if got := p.Texts(selector); !slices.Equal(got, want) {
		p.t.Errorf("%s are %q, want %q", selector, got, want)
	}
}

// download presses the button, and returns the file agent-card.json that the browser writes.
func (p *tab) download() string {
	p.t.Helper()
	dir := p.t.TempDir()
	must(chromedp.CallBrowser(p.Context(), cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir, BrowserContextID: chromedp.FromContext(p.Context()).BrowserContextID,
	}))
	p.press("download")
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if data, _ := os.ReadFile(filepath.Join(dir, "agent-card.json")); len(data) > 0 {
			return string(data)
		}
	}
	p.t.Fatal("no agent-card.json was downloaded")
	return ""
}
