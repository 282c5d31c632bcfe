package builder_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/builder"
	"github.com/agentcard/agentcard/internal/builder/buildertest"
	"github.com/agentcard/agentcard/internal/testenv"
	"github.com/agentcard/agentcard/internal/testenv/browser"
	"github.com/agentcard/agentcard/lint"
)

func opening(p *tab) {
	p.press("open")
	p.fill("opener-text", `{"name": "A", "skills": [],}`)
	p.press("opener-open")
	p.says("#opener-error", "line 1", "comma")
	p.Do(chromedp.SetUploadFiles(chromedp.CSS("#opener-file"), []string{testenv.Repo("examples", "invoices-0.3.json")}))
	p.Wait(`!document.getElementById("opener").open`)
	p.want(`/protocolVersion="0.3.0"`)
	p.press("toast-action")
	p.want(`/name="Recipe Agent"`)

	text := "\uFEFF" + strings.NewReplacer("\n", "\r\n", `"version"`, `"x-team": {"n": 1.0}, "signatures": [{"protected": "e30", "signature": "AA"}], "version"`).Replace(example("recipe.json"))
	dropped := &input.DragData{Items: []*input.DragDataItem{}, Files: []string{writeFile(p.t, filepath.Join(p.t.TempDir(), "a.json"), text)}, DragOperationsMask: 1}
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		must(chromedp.Call(p.Context(), input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: 700, Y: 30, Data: dropped}))
	}
	p.says("#signed", "This card is signed")
	p.fill("skill0-id", "find")
	p.says("#signed", "signature will no longer hold")
	p.says("#skill0-id-findings", "callers that use it will break")
	if got := p.download(); got != strings.Replace(text, "find-recipe", "find", 1) {
		p.t.Errorf("the download is %q", got)
	}
	p.press("skill1-remove", "tab-changes")
	p.says("#skills-retired", `"scale-recipe" will break`)
	p.says("#changes", "can make a request fail", "Skill scale-recipe")
	p.fill("name", "Renamed")
	p.Wait(`document.getElementById("changes").textContent.includes("Renamed")`)
}

func ownCards(p *tab)  { p.roundTrip(testenv.Cards(p.t)) }
func realCards(p *tab) { p.roundTrip(testenv.Corpus(p.t)) }

// roundTrip opens each card, and takes the file that Download hands to the browser.
func (p *tab) roundTrip(files []testenv.File) {
	p.Run(`var downloaded, opened;
		URL.createObjectURL = blob => { downloaded = blob; return "#" };
		HTMLAnchorElement.prototype.click = () => {};
		document.body.style.display = "none"; // layout would take most of the time
		new MutationObserver(() => opened?.()).observe(document.getElementById("toasts"), {childList: true})`)
	for _, file := range files {
		if _, err := card.Parse(file.Data); err != nil {
			continue
		}
		got := browser.Eval[string](p.Page, `(async text => {
			const clipboardData = new DataTransfer();
			clipboardData.items.add(new File([text], "card.json"));
			await new Promise(done => { opened = done; document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true})) });
			document.getElementById("download").click();
			return new TextDecoder("utf-8", {ignoreBOM: true}).decode(await downloaded.arrayBuffer());
		})(%s)`, string(file.Data))
		if got != string(file.Data) {
			p.t.Errorf("%s comes back changed", file.Name())
		}
		p.sameFindings(got, false)
	}
}

func draft(p *tab) {
	p.speak("0.3")
	p.press("stateTransitionHistory", "skill0-remove")
	p.speak("1.0")
	p.fill("name", "Kept")
	p.load(p.url)
	p.speak("dual")
	p.press("skill0-undo")
	p.want(`/name="Kept"`, "/capabilities/stateTransitionHistory=true", `/skills/0/id="find-recipe"`)

	// Another page of the origin hands over a card, and the draft isn't lost to it.
	p.Run("sessionStorage.setItem(%s, %s)", builder.HandoffKey, example("invoices-dual.json"))
	p.load(p.url)
	p.want(`/name="Invoice Agent"`)
	p.press("toast-action")
	p.want(`/name="Kept"`)

	p.press("reset")
	p.want(`/name="Recipe Agent"`)
	p.load(p.url)
	p.want(`/name="Recipe Agent"`)
	p.holds("localStorage.length + sessionStorage.length === 0")
}

func file(p *tab) {
	text := example("invoices-0.3.json")
	path := writeFile(p.t, filepath.Join(p.t.TempDir(), "card.json"), text)
	editor, mux := builder.EditFile(path, map[string]lint.Severity{"a2a.placeholder-endpoint": lint.Off}), http.NewServeMux()
	mux.Handle("/", builder.Handler())
	mux.Handle(editor.Path(), editor)
	origin := buildertest.Serve(p.t, p.compiled, mux)
	onDisk := func(want string) {
		p.t.Helper()
		if got := string(must(os.ReadFile(path))); got != want {
			p.t.Errorf("the file holds %s", got)
		}
	}
	p.load(origin)
	p.fill("name", "A draft")
	p.load(origin + editor.Path())
	p.want(`/name="Invoice Agent"`)
	p.lists("#url-findings li")

	p.fill("name", "Edited")
	p.load(origin + editor.Path())
	p.want(`/name="Invoice Agent"`)
	p.press("toast-action")
	onDisk(text)
	for _, name := range []string{"Edited", "Edited again"} {
		p.fill("name", name)
		p.Run(`document.getElementById("toasts").replaceChildren()`)
		p.press("save")
		p.says(".toast", "Saved")
		onDisk(strings.Replace(text, "Invoice Agent", name, 1))
	}

	writeFile(p.t, path, text+"\n")
	p.press("save")
	p.says(".toast.error", "has changed since it was opened")

	// Edits that come back after the file was read again are still edits of the old file.
	p.fill("name", "Stale")
	for _, readAgain := range []func(){func() { p.press("reset") }, func() { p.load(origin + editor.Path()) }} {
		readAgain()
		p.says(".toast:has(#toast-action)", "earlier version")
		p.press("toast-action")
		p.want(`/name="Stale"`)
		p.press("save")
		p.says(".toast.error", "has changed since it was opened")
	}
	p.press("reset")
	p.Wait(`document.getElementById("name").value === "Invoice Agent"`)

	// A page of another origin gets nowhere, even with the secret address.
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<!doctype html>")) }))
	defer other.Close()
	p.Go(other.URL)
	for _, init := range []map[string]string{{"method": "GET"}, {"method": "PUT", "body": example("recipe.json")}} {
		if browser.Eval[bool](p.Page, "fetch(%s, %s).then(() => true, () => false)", origin+editor.Path()+"file", init) {
			p.t.Errorf("another page can %s the file", init["method"])
		}
	}
	onDisk(text + "\n")
}

func exported(p *tab) {
	root := p.t.TempDir()
	export(p.t, filepath.Join(root, "some", "path"), p.compiled)
	server := httptest.NewServer(http.FileServer(http.Dir(root)))
	defer server.Close()
	before := len(p.Requests())
	p.load(server.URL + "/some/path/")
	loaded := len(p.Requests())
	for _, url := range p.Requests()[before:] {
		if !strings.HasPrefix(url, server.URL+"/some/path/") && !strings.HasPrefix(url, "data:") {
			p.t.Errorf("the page loads %s", url)
		}
	}
	p.fill("iconUrl", server.URL+"/icon.png")
	p.speak("dual")
	p.press("skills-add", "security", "add-oauth2", "tab-findings", "tab-publish", "open", "opener-cancel")
	p.download()
	if later := p.Requests()[loaded:]; len(later) > 0 {
		p.t.Errorf("after loading, the page asks for %q", later)
	}
	if browser.Eval[bool](p.Page, `fetch("index.html").then(() => true, () => false)`) {
		p.t.Error("the policy lets the page make a request")
	}
	p.Faults() // which are that refusal
}
