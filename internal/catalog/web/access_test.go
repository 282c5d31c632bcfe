package web_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/server"
)

func TestNothingButSignInWithoutAToken(t *testing.T) {
	s := newSite(t, server.Options{}, cardOf("Acme", "Tides"))
	for _, path := range []string{"/", "/?q=tides", "/agents/acme/tides", "/export/acme/tides", "/changes", "/import", "/builder/", "/nowhere"} {
		s.get(path).leadsTo("/signin?next=" + url.QueryEscape(path))
	}
	for _, asset := range s.get("/signin").is(200).lacks("Tides", "<nav").all(`"(/assets/[^"]+)"`) {
		s.get(asset).is(200)
	}
	s.post("/signin", url.Values{"token": {"not-a-token"}}).is(401, "isn't known here").lacks("not-a-token")
	local(t).get("/signin").leadsTo("/")
}

func TestSignInLeadsOnlyToThisSite(t *testing.T) {
	s := newSite(t, server.Options{})
	token := s.as(catalog.Read, "").token
	for next, want := range map[string]string{
		"/changes?breaking=1": "/changes?breaking=1", "": "/", "https://example.com": "/", "//example.com": "/", `/\example.com`: "/", "/\t/example.com": "/",
	} {
		s.post("/signin", url.Values{"token": {" " + token + "\n"}, "next": {next}}).leadsTo(want)
	}
}

func TestReadersAreOfferedNoWriteAndGetNone(t *testing.T) {
	s := newSite(t, server.Options{OpenReading: true}, cardOf("Acme", "Tides"))
	s.get("/").is(200, "Sign in")
	s.get("/import").leadsTo("/signin?next=%2Fimport")
	for reader, status := range map[*site]int{s: 303, s.as(catalog.Read, ""): 403} {
		reader.get("/").is(200, "Tides").lacks(`href="/import"`)
		reader.get("/agents/acme/tides").is(200, "Export").lacks(`name="action"`)
		reader.get("/import").is(status)
		reader.wizard("paste", url.Values{"text": {string(cardOf("Acme", "New"))}}).is(status)
		reader.post("/agents/acme/tides", url.Values{"action": {"remove"}}).is(status)
	}
	s.get("/").is(200, "1 agent", "Tides")
	writer := s.as(catalog.Write, "")
	writer.post("/agents/acme/tides", url.Values{"action": {"remove"}}).is(303)
	writer.get("/agents/acme/tides").is(200, "Undo").lacks("Purge")
	writer.post("/agents/acme/tides", url.Values{"action": {"purge"}}).is(403)
	writer.get("/changes").is(200, "by <bdi>platform-write")
}

func TestATokenSeesOnlyItsNamespace(t *testing.T) {
	other := cardOf("Borealis", "Maps", skill("Predict traffic", "geo"))
	s := newSite(t, server.Options{}, cardOf("Acme", "Tides", skill("Predict tides", "sea")), other).as(catalog.Write, "Acme")
	for _, path := range []string{"/", "/?q=predict", "/?namespace=acme", "/changes"} {
		s.get(path).is(200, "acme/tides").lacks("orealis", "Maps", "geo")
	}
	for _, path := range []string{"/?namespace=borealis", "/?q=traffic", "/changes?agent=borealis/maps"} {
		s.get(path).is(200).lacks("Maps", "geo")
	}
	s.get("/agents/borealis/maps").is(404)
	s.get("/export/borealis/maps").is(404)
	s.post("/agents/borealis/maps", url.Values{"action": {"remove"}}).is(404)
	s.wizard("paste", url.Values{"text": {string(other)}, "step": {"quality"}}).is(200, "NAMESPACE_NOT_ALLOWED", " disabled>Import")
}

// everyText returns a card that has a text in each of its fields.
func everyText(text, link string) object {
	one := object{"id": text, "name": text, "description": "Forecasts " + text, "tags": []string{text}, "examples": []string{"Forecasts " + text}, "inputModes": []string{text}}
	card := agentCard(text, text, one)
	card["description"], card["version"], card["documentationUrl"], card["iconUrl"] = text, text, link, "https://icons.example.com/agent.png"
	card["provider"] = object{"organization": text, "url": link}
	card["supportedInterfaces"] = []object{{"url": link, "protocolBinding": "JSONRPC", "protocolVersion": "1.0", "tenant": text}}
	card["capabilities"] = object{text: true, "extensions": []object{{"uri": link, "description": text}}}
	card["securitySchemes"] = object{text: object{"openIdConnectSecurityScheme": object{"openIdConnectUrl": link, "description": text}}}
	card["securityRequirements"] = []object{{"schemes": object{text: object{"list": []string{text}}}}}
	return card
}

// everyPage imports a card twice, with a change, and returns each page that shows it.
func everyPage(t *testing.T, card object) (pages []answer) {
	s := local(t)
	s.take(catalog.Item{Card: encode(card), ID: "odd/one"})
	card["skills"] = append(card["skills"].([]object), skill("Another"))
	card["description"] = card["description"].(string) + " and more"
	for _, step := range []string{"detect", "quality"} {
		pages = append(pages, s.wizard("paste", url.Values{"text": {string(encode(card))}, "step": {step}, "id": {"odd/one"}}).is(200))
	}
	s.take(catalog.Item{Card: encode(card), ID: "odd/one"})
	for _, path := range []string{"/", "/?q=forecasts", "/changes", "/agents/odd/one", "/agents/odd/one?tab=findings", "/agents/odd/one?tab=card", "/agents/odd/one?tab=versions"} {
		pages = append(pages, s.get(path).is(200, "odd/one"))
	}
	return pages
}

func TestTextStaysText(t *testing.T) {
	for _, page := range everyPage(t, everyText("\"'><blink>\u202Eodd\x00</blink>", "javascript:void(0)")) {
		page.lacks("<blink>", "\u202E", "\x00", `href="javascript`, "ZgotmplZ", `src="http`)
		if policy := page.Header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s has the policy %q", page.Request.URL, policy)
		}
	}
	everyPage(t, everyText("Plain", "https://example.com/docs?a=1&b=2"))[5].is(200, `<a href="https://example.com/docs?a=1&b=2"`)
}

func TestNoPageRepeatsASecret(t *testing.T) {
	key, password, named := "ghp_"+strings.Repeat("a1b2c3", 6), "hunter2hunter2", "Zq81mPx0Lw7Tt"
	card := everyText("Use "+key, "https://bot:"+password+"@example.com/a2a")
	card["clientSecret"] = named
	for _, page := range everyPage(t, card) {
		page.lacks(key[4:], password[4:], named[4:])
	}
}

func TestLongTextsAreCut(t *testing.T) {
	long := strings.Repeat("長い名前", 1500)
	for _, page := range everyPage(t, everyText(long, "https://example.com/"+long)) {
		page.lacks(long[:len(long)*3/4])
	}
}
