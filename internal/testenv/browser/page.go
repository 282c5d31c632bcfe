package browser

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/agentcard/agentcard/internal/testenv"
)

// Eval returns the value of a JavaScript expression, awaiting a promise. Each %s in it becomes an argument, as JSON.
func Eval[T any](p *Page, expression string, args ...any) T {
	p.t.Helper()
	if len(args) > 0 {
		literals := make([]any, len(args))
		for i, arg := range args {
			literal, err := json.Marshal(arg)
			if err != nil {
				p.t.Fatal(err)
			}
			literals[i] = literal
		}
		expression = fmt.Sprintf(expression, literals...)
	}
	return run(p, expression, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Run is [Eval] for a script whose value doesn't matter.
func (p *Page) Run(script string, args ...any) {
	p.t.Helper()
	Eval[chromedp.Void](p, script, args...)
}

// Wait returns once an expression is true. Arguments are as in [Eval].
func (p *Page) Wait(expression string, args ...any) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); !Eval[bool](p, "Boolean("+expression+")", args...); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("still false: %s %v", expression, args)
		}
	}
}

// Go loads a URL.
func (p *Page) Go(url string) {
	p.t.Helper()
	run(p, "loading "+url, chromedp.Navigate(url))
}

// Text returns the text of the first element that matches.
func (p *Page) Text(selector string) string {
	p.t.Helper()
	return Eval[string](p, "document.querySelector(%s).textContent", selector)
}

// Texts returns the text of every element that matches.
func (p *Page) Texts(selector string) []string {
	p.t.Helper()
	return Eval[[]string](p, "[...document.querySelectorAll(%s)].map(e => e.textContent)", selector)
}

// Click presses the mouse on the first element that matches. It fails if that is hidden or covered.
func (p *Page) Click(selector string) {
	p.t.Helper()
	at := Eval[[2]float64](p, `(selector => {
		const element = document.querySelector(selector);
		if (!element) throw new Error("nothing matches " + selector);
		element.scrollIntoView({block: "center", behavior: "instant"});
		const box = element.getClientRects()[0], at = box && [box.x + box.width / 2, box.y + box.height / 2];
		if (!at || !element.contains(document.elementFromPoint(...at))) throw new Error(selector + " is hidden or covered");
		return at;
	})(%s)`, selector)
	p.Do(chromedp.MouseClickXY(at[0], at[1]))
}

// Press sends keys to whatever has the focus. Package chromedp/kb names the special ones.
func (p *Page) Press(keys string) {
	p.t.Helper()
	p.Do(chromedp.KeyEvent(keys))
}

// Resize sets the size of the viewport.
func (p *Page) Resize(width, height int64) {
	p.t.Helper()
	p.Do(chromedp.EmulateViewport(width, height))
}

// ColorScheme sets the system's preference, "light" or "dark".
func (p *Page) ColorScheme(scheme string) {
	p.t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	if _, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		p.t.Fatal(err)
	}
}

// Violations runs axe-core, and describes what it finds serious or critical.
func (p *Page) Violations() []string {
	p.t.Helper()
	if !Eval[bool](p, `"axe" in window`) {
		p.Run(string(testenv.Files(p.t, filepath.Join(testenv.NodeModules(p.t), "axe-core", "axe.min.js"))[0].Data) + ";0")
	}
	return Eval[[]string](p, `axe.run({preload: false, resultTypes: ["violations"]}).then(result => result.violations
		.filter(v => v.impact === "serious" || v.impact === "critical")
		.flatMap(v => v.nodes.map(node => v.id + " at " + node.target + ": " + node.failureSummary)))`)
}

// Screenshot writes the viewport to NAME.png in the folder AGENTCARD_SCREENSHOTS, if that is set.
func (p *Page) Screenshot(name string) {
	p.t.Helper()
	if dir := os.Getenv("AGENTCARD_SCREENSHOTS"); dir != "" {
		if err := os.WriteFile(filepath.Join(dir, name+".png"), run(p, "taking a screenshot", chromedp.CaptureScreenshot()), 0o644); err != nil {
			p.t.Fatal(err)
		}
	}
}

// CheckLooks tries the page wide and narrow, light and dark. It takes a [Page.Screenshot] of each,
// and fails the test on any [Page.Violations] or if the page scrolls sideways.
func (p *Page) CheckLooks(name string) {
	p.t.Helper()
	for _, width := range []int64{390, 1440} {
		p.Resize(width, 900)
		for _, scheme := range []string{"dark", "light"} {
			p.ColorScheme(scheme)
			look := fmt.Sprintf("%s-%d-%s", name, width, scheme)
			p.Screenshot(look)
			for _, violation := range p.Violations() {
				p.t.Errorf("%s: %s", look, violation)
			}
		}
		if extra := Eval[int](p, "document.documentElement.scrollWidth - document.documentElement.clientWidth"); extra > 0 {
			p.t.Errorf("%s is %d pixels too wide for %d", name, extra, width)
		}
	}
}
