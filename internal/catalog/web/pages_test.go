package web_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/internal/catalog"
)

const listedAgent = `<h2><a href="/agents/([^"]+)"`

func TestPagingKeepsTheFiltersAndMissesNoAgent(t *testing.T) {
	var cards [][]byte
	var want []string
	for i := range 120 {
		cards = append(cards, cardOf("Acme", fmt.Sprintf("Agent %03d", i), skill("Work", []string{"R&D", "other"}[i%2])))
		if i%2 == 0 {
			want = append(want, fmt.Sprintf("acme/agent-%03d", i))
		}
	}
	s := local(t, cards...)
	page := s.get("/?tag=r%26d").is(200, "60 agents", "1–25 of 60")
	got := page.all(listedAgent)
	for next := page.all(`href="([^"]+)" rel="next"`); next != nil; next = page.all(`href="([^"]+)" rel="next"`) {
		page = s.get(next[0]).is(200)
		got = append(got, page.all(listedAgent)...)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the pages list %v", got)
	}
	s.get(page.all(`href="([^"]+)" rel="prev"`)[0]).is(200, "26–50 of 60")
	s.get("/?tag=other&after=zzz").leadsTo("/?tag=other")
}

func TestFilters(t *testing.T) {
	grpc := agentCard("Borealis", "Maps", skill("Route", "geo"))
	grpc["supportedInterfaces"] = []object{{"url": "maps.example.com:443", "protocolBinding": "GRPC", "protocolVersion": "0.3"}}
	grpc["capabilities"], grpc["defaultInputModes"] = object{"pushNotifications": true}, []string{"image/png"}
	grpc["securitySchemes"] = object{"cert": object{"mtlsSecurityScheme": object{}}}
	s := local(t, cardOf("Acme", "Tides", skill("Predict", "sea")), encode(grpc))
	for _, filter := range []string{"namespace=borealis", "tag=geo", "mode=image/png", "capability=pushNotifications", "transport=GRPC", "auth=mutualTLS", "protocol=0.3"} {
		name, value, _ := strings.Cut(filter, "=")
		page := s.get("/?"+filter).is(200, fmt.Sprintf(`name="%s" value="%s" checked`, name, value))
		if got := page.all(listedAgent); !slices.Equal(got, []string{"borealis/maps"}) {
			t.Errorf("%s lists %v", filter, got)
		}
		s.get("/?q=route&"+filter).is(200, "<mark>Route</mark>")
		s.get("/?q=predict&"+filter).is(200, "No skill fits")
	}
	s.get("/?namespace=borealis").is(200, `name="namespace" value="acme"`)
	s.get("/?tag=unheard-of").is(200, "No agent meets", `value="unheard-of" checked`)
}

func TestAnAgentWithThousandsOfSkills(t *testing.T) {
	var skills []object
	for i := range 3000 {
		skills = append(skills, skill(fmt.Sprintf("Task %d", i), fmt.Sprintf("Größe%d", i%1000)))
	}
	s := local(t, cardOf("Acme", "Large", skills...))
	for _, path := range []string{"/", "/agents/acme/large", "/agents/acme/large?tab=findings", "/agents/acme/large?tab=card"} {
		if size := len(s.get(path).is(200).text); size > 200<<10 {
			t.Errorf("%s has %d bytes", path, size)
		}
	}
	const names = `<bdi class="name">([^<]+)`
	if got := s.get("/agents/acme/large?skill=GRÖSSE999+task").all(names); !slices.Equal(got, []string{"Task 999", "Task 1999", "Task 2999"}) {
		t.Errorf("the filter keeps %v", got)
	}
	s.get("/agents/acme/large?page=999").is(200, "2,951–3,000 of 3,000")
	link, anchor, _ := strings.Cut(s.get("/?q=task+2345").all(listedAgent)[0], "#")
	if got := s.get("/agents/" + link).all(`(?s)id="` + anchor + `" open>.*?` + names); !slices.Equal(got, []string{"Task 2345"}) {
		t.Errorf("the hit %s opens %v", link, got)
	}
	lines := s.get("/agents/acme/large?tab=findings&page=20").all(`href="([^"]+)">line`)
	path, line, _ := strings.Cut(lines[0], "#")
	s.get(path).is(200, `id="`+line+`"`)
}

func TestIDsInAnyScript(t *testing.T) {
	s := local(t)
	for _, id := range []string{"東京/天気", "شركة/وكيل", "a/b/c+d@e:f=g,h", "plain"} {
		data := cardOf("Acme", id, skill("Work", "x"))
		s.take(catalog.Item{Card: data, ID: id})
		links := s.get("/").all(`<h2><a href="([^"]+)"><bdi>` + strings.ReplaceAll(id, "+", "&#43;") + `<`)
		export := s.get(s.get(links[0]).is(200, id).all(`id="export" href="([^"]+)"`)[0]).is(200)
		if export.text != string(data) || !strings.HasPrefix(export.Header.Get("Content-Disposition"), "attachment") {
			t.Errorf("%s is exported as %v %s", id, export.Header, export.text)
		}
		s.post(links[0], url.Values{"action": {"remove"}}).leadsTo(links[0])
	}
}

func TestRefreshRemoveUndoAndPurge(t *testing.T) {
	s, h := local(t), newHost(t)
	s.take(catalog.Item{URL: h.serve("/card.json", cardOf("Acme", "Tides", skill("Predict", "sea"), skill("Warn", "sea")))})
	const page = "/agents/acme/tides"
	act := func(action string) answer { return s.post(page, url.Values{"action": {action}}) }

	act("refresh").leadsTo(page + "?done=unchanged")
	h.serve("/card.json", cardOf("Acme", "Tides", skill("Predict", "sea")))
	act("refresh").leadsTo(page + "?done=updated&tab=versions")
	s.get(page+"?done=updated&tab=versions").is(200, "new revision", "This can break callers", "Skill removed")
	s.get(page+"?revision=1").is(200, "revision 1 of 2", "Warn")
	s.get("/changes?breaking=1").is(200, "Breaking", "See revision 2").lacks("Added")
	h.cards.Clear()
	act("refresh")
	s.get(page).is(200, "Unreachable", "keeps the last good one", "Predict")

	act("purge").is(409, "remove the agent first")
	act("remove").leadsTo(page)
	s.get("/").is(200, "No agents yet")
	s.get("/?removed=1").is(200, "acme/tides")
	s.get(page).is(200, "Undo").lacks(`value="refresh"`)
	act("undelete").leadsTo(page + "?done=undeleted")
	s.get("/").is(200, "acme/tides")
	act("remove")
	act("purge").leadsTo("/?done=purged")
	s.get(page).is(404)
	s.get("/changes").is(200, "Purged").lacks(`href="` + page)
}

func TestSignatureAuthAndClientsInPlainWords(t *testing.T) {
	card := agentCard("Acme", "Tides", skill("Predict", "sea"))
	card["signatures"] = []object{{"protected": "eyJhbGciOiJFUzI1NiIsImtpZCI6Im90aGVyIn0", "signature": strings.Repeat("A", 86)}}
	card["securitySchemes"] = object{"key": object{"apiKeySecurityScheme": object{"location": "header", "name": "X-Key"}}}
	card["securityRequirements"] = []object{{"schemes": object{"key": object{}}}}
	s := local(t, encode(card))
	s.get("/agents/acme/tides").is(200, "by no key that this catalog trusts", "A caller needs an API key in the X-Key header.")
	s.get("/agents/acme/tides?tab=findings").is(200, `finding info"><span class="message"><b>Go 0.3</b> can't use the card`)
}

func TestACardOnOneLineIsIndented(t *testing.T) {
	s := local(t, []byte(strings.ReplaceAll(string(cardOf("Acme", "Tides")), "\n", "")))
	s.get("/agents/acme/tides?tab=card").is(200, "indented here", `id="L20"`, `<span class="key">"name"</span>: <span class="string">"Tides"</span>`)
}

func TestBadAddressesSayWhy(t *testing.T) {
	s := local(t, cardOf("Acme", "Tides"))
	s.get("/nowhere").is(404, "nothing at this address")
	s.get("/agents").is(404)
	s.get("/agents/acme/none").is(404, "no agent")
	s.get("/agents/acme/tides?tab=other").is(404)
	s.get("/agents/acme/tides?revision=7").is(404, "its latest is 1")
	s.get("/agents/acme/tides?revision=x").is(400, "must be a number")
	s.get("/export/acme/tides?revision=-1").is(400)
	s.get("/changes?after=x").is(400)
	s.post("/agents/acme/tides", url.Values{"action": {"other"}}).is(400)
}
