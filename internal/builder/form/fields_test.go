package form_test

import (
	"slices"
	"strings"
	"testing"
)

func TestKeysComeInAFixedOrder(t *testing.T) {
	d := start(t, "").do("provider-url=", "provider-organization=").want("/provider=")
	d.do("iconUrl=https://a.dev/i.png", "documentationUrl= https://a.dev/docs ", "provider-url=https://a.dev").want(`/provider={"url":"https://a.dev"}`)
	d.do("provider-organization=A", "add-http").want(`/provider={"organization":"A","url":"https://a.dev"}`, `/documentationUrl="https://a.dev/docs"`)
	var keys []string
	for _, member := range d.card().Doc().Root.Members() {
		keys = append(keys, member.Key())
	}
	const want = "name description supportedInterfaces version provider documentationUrl iconUrl capabilities securitySchemes securityRequirements defaultInputModes defaultOutputModes skills"
	if got := strings.Join(keys, " "); got != want {
		t.Errorf("the keys are %s", got)
	}
	d.do("iconUrl=  ", "name=").want("/iconUrl=", `/name=""`)
}

func TestSkills(t *testing.T) {
	d := start(t, "").do("skills-add").want(`/skills/1={"id":"","name":"","description":"","tags":[]}`).says("skill1-name", "Not written yet")
	d.do("skill1-name=Find", "skill1-name=Find recipe").want(`/skills/1/id="find-recipe-2"`)
	d.Leave()
	d.do("skill1-name=Scale", "skill0-name=Look up").want(`/skills/1/id="find-recipe-2"`, `/skills/0/id="find-recipe"`)
	d.do("skill1-id=", "skill1-name=Scale it").want(`/skills/1/id="scale-it"`)
	d.do("skill1-tags=cooking, search, ").want(`/skills/1/tags=["cooking","search"]`).says("skill1-tags", "cooking, search, ")
	d.do("skill1-examples= a, b \r\n\n c").want(`/skills/1/examples=["a, b","c"]`)
	d.do("skill1-examples=\n", "skill1-tags=").want("/skills/1/examples=", "/skills/1/tags=[]")
	d.do("skill1-up", "skill1-up").want(`/skills/0/id="scale-it"`, `/skills/1/id="find-recipe"`).says("skill1-name", "Scale it")

	// A removed skill comes back to its place, in today's layout, and later edits stay.
	d.do("skill1-own", "skill1-anonymous", "skill1-remove").want("/skills/1=")
	d.do("name=Later", "speaks=0.3", "skill1-undo").want(`/name="Later"`, `/skills/0/id="scale-it"`, "/skills/0/security=[{}]", "/skills/0/securityRequirements=")
	d.lacks("skill1-removed")
	d.do("skill1-remove", "skill1-forget", "skill0-remove").want("/skills=[]").lacks("skill1-removed")
}

func TestAnEditOfAListLeavesItsOtherEntriesWhole(t *testing.T) {
	d := start(t, `{"skills": [{"id": "a", "tags": ["Paris, Texas", "b"], "examples": ["{\n  1\n}", {"q": 1}, "c"]}]}`).do("skill0")
	d.do("skill0-tags=new, Paris, Texas, b, Paris, Texas").want(`/skills/0/tags=["new","Paris, Texas","b","Paris","Texas"]`)
	d.do("skill0-tags=Paris, France").want(`/skills/0/tags=["Paris","France"]`)
	d.do("skill0-examples=" + d.nodes["skill0-examples"].Value + "d").want(`/skills/0/examples=["{\n  1\n}",{"q":1},"cd"]`)
}

func TestModes(t *testing.T) {
	d := start(t, "").do("defaultInputModes-other= text/csv ", "defaultInputModes-other=TEXT/CSV", "defaultInputModes-other=", "defaultInputModes-other=Image/PNG")
	d.want(`/defaultInputModes=["text/plain","text/csv","image/png"]`)
	d.do("defaultInputModes=text/csv", "defaultOutputModes=text/plain").want(`/defaultInputModes=["text/plain","image/png"]`, "/defaultOutputModes=[]")
	d.do("skill0-own", "skill0-outputModes=video/mp4").want(`/skills/0/outputModes=["video/mp4"]`)
	d.do("skill0-outputModes=video/mp4").want("/skills/0/outputModes=")
}

func TestExtensionParamsWaitUntilTheyAreJSON(t *testing.T) {
	d := start(t, "").do("extensions-add", "extension0-uri=urn:x", "extension0-required=true", `extension0-params={"n": 1.50}`, `extension0-params={"n": `, "name=Other")
	d.want(`/capabilities/extensions=[{"uri":"urn:x","required":true,"params":{"n":1.50}}]`)
	d.says("extension0-params", `{"n": `).says("extension0-params", "Not in the card yet").says("grade", "1 field not in the card")
	d.do("extension0-params=[]").says("extension0-params", "write an object")
	d.do("extension0-remove").want("/capabilities/extensions=")
	d.Undo()
	d.want(`/capabilities/extensions/0/uri="urn:x"`)
}

func TestPublishingAddresses(t *testing.T) {
	d := start(t, "").do("url=https://a.dev:8443///").says("address0", "https://a.dev:8443/.well-known/agent-card.json")
	d.lacks("address1")
	d.do("url=https://a.dev/x/y/").says("address1", "https://a.dev/x/y/.well-known/agent-card.json")
	d.do("url=https://it's.dev").says("scan", `'https://it'\''s.dev'`)
	d.do("url=a.dev").lacks("address0")
}

func TestAnEditLeavesTheRestOfAnOpenedCardAlone(t *testing.T) {
	const text = "\uFEFF{\r\n\t\"x-own\": 1.0,\r\n\t\"url\": \"https://old.dev\",\r\n\t\"name\": \"Old\", \"version\": 2, \"provider\": \"Acme\",\r\n" +
		"\t\"icon_url\": \"i\", \"capabilities\": {\"streaming\": \"True\"},\r\n\t\"skills\": [null, {\"id\": \"a\", \"x\": [ ]}]\r\n}"
	d := start(t, text).says("version", "2").do("name=New", "url=https://new.dev", "iconUrl=j", "skill0-id=b")
	if want := strings.NewReplacer("Old", "New", "old.dev", "new.dev", `"i"`, `"j"`, `"a"`, `"b"`).Replace(text); d.Text() != want {
		t.Errorf("got %q", d.Text())
	}
	if d.do("provider-url=https://a.dev"); !d.message.Undo || !strings.Contains(d.message.Text, "provider") {
		t.Errorf("a wrong value was replaced with the message %+v", d.message)
	}
	d.Undo()
	d.want(`/provider="Acme"`)
}

func TestAnEditPastTheLimitChangesNothing(t *testing.T) {
	d := start(t, "")
	before := d.Text()
	if d.do("description=" + strings.Repeat("a", 4<<20)); d.Text() != before || !strings.Contains(d.message.Text, "4 MiB") {
		t.Errorf("the message is %q", d.message.Text)
	}
}

func TestFindingsStandBesideTheirFields(t *testing.T) {
	d := start(t, `{"name": "A", "url": "http://a.dev", "protocolVersion": "0.3.0", "preferredTransport": "jsonrpc", "x-own": 1, "authors": [],
		"capabilities": {"streaming": "True"}, "defaultInputModes": ["text"], "skills": [{"id": "a b", "name": "A"}]}`)
	for id, rule := range map[string]string{
		"url": "insecure-endpoint", "version": "missing-required-field", "streaming": "wrong-type", "defaultInputModes": "invalid-mode",
		"skill0-id": "unsafe-skill-id", "skill0-description": "skill-missing-description", "skill0-tags": "skill-missing-tags",
		"interface0-protocolBinding": "unknown-binding", "rest": "unknown-field",
	} {
		d.says(id, "a2a."+rule)
	}
	if !slices.ContainsFunc([]string{"schemes", "requirements"}, func(id string) bool { return len(d.nodes[id].Findings) > 0 }) || d.nodes["security"].Count != 1 {
		t.Errorf("the closed fold doesn't tell of its finding: %+v", d.nodes["security"].Look)
	}
	d.do("findings="+d.nodes["streaming"].Findings[0].Key).want("/capabilities/streaming=true", `/defaultInputModes=["text"]`)
	d.do("findings=" + d.nodes["url"].Findings[0].Key + "?").want(`/url="http://a.dev"`)

	if err := d.SetSeverity("a2a.insecure-endpoint", "off"); err != nil {
		t.Fatal(err)
	}
	if d.do("name=B"); len(d.nodes["url"].Findings) > 0 {
		t.Errorf("a rule that is off reports %+v", d.nodes["url"].Findings)
	}
}

func TestWarningsOnAnOpenedCard(t *testing.T) {
	signed := strings.Replace(example(t, "recipe.json"), `"version"`, `"signatures": [{"protected": "e30", "signature": "AA"}], "version"`, 1)
	d := start(t, signed).says("signed", "If you edit it").says("changes-summary", "means the same")
	d.do("skill0-id=find").says("signed", "You have edited").says("skill0-id", `The id was "find-recipe"`).says("changes-summary", "can make a request fail")
	d.do("skill0-id=find-recipe").says("signed", "If you edit it")
	d.do("skill1-remove").says("skills-retired", `"scale-recipe" will break`).says("changes-details", "is gone")
	d.do("speaks=dual").want(`/signatures/0/signature="AA"`).do("signed-remove").want("/signatures=").lacks("signed")
	start(t, "").do("skill0-remove").lacks("skills-retired")
}
