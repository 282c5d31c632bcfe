package builder_test

import (
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/agentcard/agentcard/internal/builder/buildertest"
	"github.com/agentcard/agentcard/internal/testenv/browser"
)

func basics(p *tab) {
	p.want(`/supportedInterfaces/0/url="https://recipe-agent.example.com"`, `/skills/0/id="find-recipe"`, "/skills/1=", "/iconUrl=")
	p.holds(`!document.querySelector("#schemes, #interface0-item, #extensions-add, #skill0-inputModes, #stateTransitionHistory")`)

	for _, field := range [][2]string{
		{"iconUrl", "https://t.dev/i.png"}, {"documentationUrl", "https://t.dev/docs"}, {"provider-url", "https://t.dev"}, {"provider-organization", "Harbour"},
		{"version", "2.0.0"}, {"protocolVersion", "1.1"}, {"url", "https://t.dev/"}, {"description", "Predicts tides."}, {"name", "Tides"},
	} {
		p.fill(field[0], field[1])
	}
	const head = `{"name":"Tides","description":"Predictstides.","supportedInterfaces":[{"url":"https://t.dev/","protocolBinding":"JSONRPC","protocolVersion":"1.1"}],` +
		`"version":"2.0.0","provider":{"organization":"Harbour","url":"https://t.dev"},"documentationUrl":"https://t.dev/docs","iconUrl":"https://t.dev/i.png","capabilities"`
	if got := strings.Join(strings.Fields(p.shown()), ""); !strings.HasPrefix(got, head) {
		p.t.Errorf("the card is %s", got)
	}
	p.holds(`document.getElementById("protocolVersion").list.options.length > 1`)
	for _, id := range []string{"iconUrl", "documentationUrl", "provider-url", "provider-organization"} {
		p.fill(id, "")
	}
	p.want("/iconUrl=", "/documentationUrl=", "/provider=")

	p.press("streaming")
	p.want(`/capabilities={"streaming":false,"pushNotifications":false}`)
	p.speak("0.3")
	p.press("pushNotifications", "stateTransitionHistory")
	p.want(`/capabilities={"streaming":false,"pushNotifications":true,"stateTransitionHistory":true}`)
	for _, id := range []string{"streaming", "pushNotifications", "stateTransitionHistory"} {
		p.says("#"+id+"-hint", "Promises")
	}

	for _, id := range []string{"defaultInputModes", "defaultOutputModes"} {
		p.lists("#"+id+" .chip", "text/plain", "text/markdown", "application/json", "image/png", "image/jpeg", "audio/mpeg", "video/mp4", "application/pdf")
		p.Click("#" + id + ` [value="image/png"]`)
		p.fill(id+"-other", "text/csv")
		p.Press(kb.Enter)
		for _, mode := range []string{"text/csv", "audio/ogg"} {
			p.fill(id+"-other", mode)
			p.press(id + "-other-add")
		}
		p.lists("#"+id+` [aria-pressed="true"]`, "text/plain", "image/png", "text/csv", "audio/ogg")
		p.want("/" + id + `=["text/plain","image/png","text/csv","audio/ogg"]`)
	}
	p.lists(".toast")
}

func skills(p *tab) {
	p.press("skills-add")
	p.want(`/skills/1={"id":"","name":"","description":"","tags":[]}`)
	p.Press("Scale it")
	p.press("skill1-tags")
	p.Press("cooking, search, ")
	p.holds(`document.activeElement.value === "cooking, search, "`)
	p.fill("skill1-examples", " Double it \n\nHalve it, please\n")
	p.fill("skill1-name", "Resize")
	p.want(`/skills/1={"id":"scale-it","name":"Resize","description":"","tags":["cooking","search"],"examples":["Double it","Halve it, please"]}`)

	p.press("skill1-up")
	p.lists(".is-skill > .bar .title", "Resize", "Find a recipe")
	p.want(`/skills/0/id="scale-it"`)
	p.press("skill1-remove")
	p.want(`/skills/0/id="find-recipe"`, "/skills/1=")
	p.fill("name", "Later")
	p.press("skill1-undo", "skill1-down")
	p.want(`/skills/1/name="Resize"`, `/name="Later"`)

	p.press("skills-advice")
	p.says("#skills-advice-list", "stable id", "won't do", "Two to four", "Real requests", "fail differently", "every skill takes", "one release", "independently")
}

func layoutsAndSecurity(p *tab) {
	p.speak("dual")
	p.press("interfaces", "interfaces-add", "security", "add-oauth2", "add-apiKey", "add-http", "add-openIdConnect", "add-mutualTLS", "scheme0-flow0-scopes-add")
	p.Press("read")
	p.press("scheme0-flow0-kind")
	p.Press("Dev" + kb.Enter)
	p.fill("scheme0-flow0-tokenUrl", "https://t.dev/token")
	p.fill("interface0-tenant", "acme")
	p.Click(`#option0-scopes0 [value="read"]`)
	p.Click(`#option0-schemes [value="mtls"]`)
	p.says("#option0", "an OAuth 2.0 token from https://t.dev/token (deviceCode) with the scope read, and also a client certificate")
	p.press("skill0-own", "skill0-require")
	p.Click(`#skill0-inputModes [value="video/mp4"]`)
	p.says("#skill0-option0", "The caller presents an OAuth 2.0 token")
	p.press("extensions", "extensions-add")
	p.Press("urn:x")
	p.lists("#schemes .is-item h3:not([hidden])", "OAuth 2.0", "Scopes", "API key", "Bearer or Basic", "OpenID Connect", "Mutual TLS")
	values := []string{
		`/security=[{"oauth":["read"],"mtls":[]}]`, `/skills/0/security=[{"oauth":[]}]`, `/skills/0/inputModes=["video/mp4"]`,
		`/securitySchemes/oauth/oauth2SecurityScheme/flows/deviceCode/scopes={"read":""}`, `/capabilities/extensions=[{"uri":"urn:x"}]`,
		`/supportedInterfaces/0/tenant="acme"`, `/additionalInterfaces/1/transport="HTTP+JSON"`,
	}
	p.want(values...)
	p.speak("0.3")
	p.want("/supportedInterfaces=", "/securityRequirements=")
	p.speak("1.0")
	p.want("/url=", "/security=")
	p.speak("dual")
	p.want(values...)
}

func findings(p *tab) {
	p.says("#grade", "A", "Valid A2A 1.0")
	p.holds(`[...document.querySelectorAll("#clients .ok")].map(e => e.dataset.client).join() === "go-1.0,js-1.0,python-1.0"`)
	for _, layout := range []string{"0.3", "1.0", "dual"} {
		p.speak(layout)
		p.says("#grade", "Valid A2A "+strings.Replace(layout, "dual", "1.0 and 0.3", 1))
		p.sameFindings(p.shown(), true)
	}
	p.holds(`document.querySelectorAll("#clients .ok").length === 6`)

	p.fill("defaultInputModes-other", "json")
	p.Press(kb.Enter)
	p.says("#defaultInputModes-findings", `"json"`)
	p.Click("#defaultInputModes-findings .fix")
	p.want(`/defaultInputModes=["text/plain","application/json"]`)
	p.press("toast-action")
	p.want(`/defaultInputModes=["text/plain","json"]`)

	// A finding inside a closed fold shows on it, and the list leads to it.
	p.press("security", "add-openIdConnect", "security", "tab-findings")
	p.says("#security .badge", "finding")
	p.Run(`[...document.querySelectorAll("#findings .place")].find(e => e.textContent.includes("Discovery URL")).click()`)
	p.holds(`document.activeElement.id === "scheme0-openIdConnectUrl"`)

	p.fill("url", "/a2a")
	p.holds(`document.getElementById("url").ariaInvalid === "true" && document.querySelector("#panel-card [data-tone=error]")`)
	p.download()
	p.says(".toast", "the card isn't ready")
}

func markup(p *tab) {
	const text = `<img src=x onerror=alert(1)></div><b class=injected>`
	buildertest.Paste(p.Page, example("invoices-dual.json"))
	p.press("interfaces", "security", "add-http", "add-openIdConnect", "extensions", "extensions-add", "skill1-own")
	filled := browser.Eval[int](p.Page, `(text => {
		const ids = [...document.querySelectorAll(".form input[type=text], .form textarea")].map(field => field.id);
		for (const id of ids) {
			const field = document.getElementById(id);
			field.value = text + id;
			field.dispatchEvent(new InputEvent("input", {bubbles: true}));
			field.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter"}));
		}
		return ids.length;
	})(%s)`, text)
	p.press("skill0-remove", "tab-changes")
	p.says("#skill0-removed", text)
	p.says("#changes", "<img src=x")
	p.want(`/name="` + text + `name"`)
	p.holds(`%s > 40 && !document.querySelector(".injected, main img")`, filled)
}

func keyboard(p *tab) {
	tabTo := func(selector string) {
		p.t.Helper()
		for range 150 {
			if p.Press(kb.Tab); browser.Eval[bool](p.Page, "document.activeElement.matches(%s)", selector) {
				return
			}
		}
		p.t.Fatalf("Tab never reaches %s", selector)
	}
	// The caret stays where it is, though the card trims the text and findings come and go.
	tabTo("#name")
	p.Press(kb.Home + " My " + kb.ArrowRight + kb.Backspace + "r")
	p.holds(`document.activeElement.value === " My recipe Agent" && document.activeElement.selectionStart === 5`)
	tabTo("#speaks input")
	p.Press(kb.ArrowRight + kb.ArrowRight)
	tabTo("#skills-add")
	p.Press(kb.Enter + "Second")
	for range 3 {
		p.Do(chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(chromedp.ModifierShift)))
	}
	p.Press(kb.Enter)
	p.holds(`document.activeElement.id === "skill1-up"`)
	tabTo("#skill0-remove")
	p.Press(kb.Enter + kb.Enter) // and undo
	tabTo("#pushNotifications")
	p.Press(" ")
	tabTo(`[value="text/markdown"]`)
	p.Press(" ")
	tabTo("#security")
	p.Press(kb.Enter)
	tabTo("#add-http")
	p.Press(kb.Enter)
	tabTo("#tab-card")
	p.Press(kb.ArrowLeft)
	p.says("#panel-publish", "Before you publish")
	p.want(`/name="My recipe Agent"`, `/protocolVersion="0.3.0"`, `/skills/0/id="second"`, `/skills/1/id="find-recipe"`,
		"/capabilities/pushNotifications=true", `/defaultInputModes/1="text/markdown"`, `/security=[{"bearer":[]}]`)
}

func looks(p *tab) {
	p.Screenshot("sample")
	buildertest.Paste(p.Page, strings.NewReplacer(`"image/png"`, `"png"`, `"version"`, `"x-team": 1, "version"`).Replace(example("invoices-dual.json")))
	p.press("interfaces", "skill0-remove", "skills-add", "skill1-own", "skills-advice", "security", "extensions", "extensions-add", "tab-findings")
	p.Run(`document.getElementById("modes").scrollIntoView()`)
	p.CheckLooks("everything")
	p.press("reset") // axe-core is slow on the long form
	for _, id := range []string{"tab-card", "tab-changes", "tab-publish", "open"} {
		p.press(id)
		p.Screenshot(id)
		for _, violation := range p.Violations() {
			p.t.Errorf("%s: %s", id, violation)
		}
	}
}
