package form_test

import (
	"strings"
	"testing"
)

func TestEachLayoutOfTheSample(t *testing.T) {
	d := start(t, "").wantValid()
	sample := d.Text()
	d.lacks("stateTransitionHistory")
	d.do("speaks=0.3").wantValid().want(`/url="https://recipe-agent.example.com"`, `/protocolVersion="0.3.0"`, `/preferredTransport="JSONRPC"`,
		"/supportedInterfaces=", "/security=[{}]", "/capabilities/stateTransitionHistory=false")
	d.do("speaks=dual").wantValid().want(`/supportedInterfaces/0/protocolVersion="1.0"`, `/supportedInterfaces/1/protocolVersion="0.3"`, `/protocolVersion="0.3.0"`)
	for _, client := range d.card().Clients() {
		if client.Verdict != "ok" {
			t.Errorf("%+v", client)
		}
	}
	if d.do("speaks=1.0"); d.Text() != sample {
		t.Errorf("back at 1.0 the sample is\n%s", d.Text())
	}
}

func TestTheSwitchLosesNothingTyped(t *testing.T) {
	d := start(t, "").do("speaks=dual", "stateTransitionHistory=true", "extendedAgentCard=true", "protocolVersion=1.1", "legacyVersion=0.2.5", "interface0-tenant=acme",
		"interfaces-add", "interface1-url=https://new.dev", "interface1-only=1.0", "interfaces-add", "interface2-url=https://old.dev", "interface2-only=0.3",
		"add-oauth2", "scheme0-flow0-kind=deviceCode", "scheme0-flow0-tokenUrl=https://a.dev/t", "scheme0-flow0-scopes-add",
		"add-oauth2", "scheme1-flow0-kind=authorizationCode", "scheme1-flow0-pkceRequired=true", "skill0-own", "skill0-require")
	before := d.card()
	for _, route := range [][]string{{"0.3"}, {"1.0"}, {"0.3", "1.0"}, {"1.0", "0.3"}} {
		for _, layout := range append(route, "dual") {
			if d.do("speaks=" + layout); d.message.Text != "" {
				t.Errorf("%v: %s", route, d.message.Text)
			}
			stored, _ := d.Store()
			d = start(t, "")
			if err := d.Restore(stored); err != nil {
				t.Fatal(err)
			}
			d.draw()
		}
		if d.card().Fingerprint() != before.Fingerprint() {
			t.Fatalf("by way of %v\n%s\nbecame\n%s", route, before.Bytes(), d.Text())
		}
	}
	d.do("speaks=0.3").want(`/protocolVersion="0.2.5"`, `/additionalInterfaces/1/url="https://old.dev"`, "/securitySchemes/oauth/flows={}").says("scheme0-kept", "is kept")
	d.do("scheme0-key=device", "url=https://moved.dev", "speaks=1.0")
	d.want(`/securitySchemes/device/oauth2SecurityScheme/flows/deviceCode/tokenUrl="https://a.dev/t"`,
		`/supportedInterfaces/0={"url":"https://moved.dev","protocolBinding":"JSONRPC","protocolVersion":"1.1","tenant":"acme"}`, "/supportedInterfaces/2=")
}

func TestSwitchingBackRestoresAnOpenedCard(t *testing.T) {
	const legacy = `{"name": "A", "url": "https://a.dev", "protocolVersion": "0.3.0", "capabilities": {"stateTransitionHistory": false},
		"authentication": {"schemes": ["Bearer"]}, "documentation_url": "https://a.dev/docs"}`
	const mixed = `{"supportedInterfaces": [{"url": "https://a.dev", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"},
		{"url": "https://a.dev", "protocolBinding": "JSONRPC", "protocolVersion": "0.3"}]}`
	for text, route := range map[string][]string{legacy: {"speaks=1.0", "speaks=dual", "speaks=0.3"}, mixed: {"speaks=0.3", "speaks=1.0"}} {
		if d := start(t, text).do(route...); d.Text() != text {
			t.Errorf("%s\nbecame\n%s", text, d.Text())
		}
	}
	start(t, legacy).do("speaks=1.0", "name=B", "speaks=0.3").want(`/name="B"`, "/capabilities/stateTransitionHistory=false")

	const earlier = `{"url": "https://a.dev", "protocolVersion": "0.2.5", "skills": []}`
	d := start(t, earlier).do("speaks=0.3").want(`/protocolVersion="0.3.0"`)
	if d.Undo(); d.Text() != earlier {
		t.Errorf("undone, the card is %s", d.Text())
	}
}

func TestInterfacesAtOneAddressGetTheirOwnFindings(t *testing.T) {
	d := start(t, "").do("interfaces-add", "interface1-protocolBinding=JSONRPC", "interface1-protocolVersion=soon")
	if d.says("interface1-protocolVersion", "a2a.unreleased-protocol-version"); len(d.nodes["protocolVersion"].Findings) > 0 {
		t.Errorf("the first interface has %+v", d.nodes["protocolVersion"].Findings)
	}
}

func TestTheServiceURLMovesEverywhere(t *testing.T) {
	d := start(t, "").do("speaks=dual", "interfaces-add", "interface1-url=https://other.dev", "url=https://other.dev", "url=https://new.dev").wantValid()
	if text := d.Text(); strings.Count(text, "new.dev") != 4 || strings.Count(text, "other.dev") != 3 {
		t.Error(text)
	}
	d.do("interface1-up").want(`/url="https://other.dev"`, `/preferredTransport="HTTP+JSON"`).do("interface1-remove").want("/additionalInterfaces=")

	// An endpoint of the other generation, at an address of its own, stays there.
	start(t, example(t, "invoices-dual.json")).do("url=https://invoices.example.com/a2a", "url=https://new.dev").
		want(`/url="https://invoices.example.com/a2a"`, `/supportedInterfaces/0/url="https://new.dev"`)
	start(t, `{"url": "a", "version": "1", "additionalInterfaces": [{"url": "a", "transport": "JSONRPC", "x": 1}]}`).do("url=b").
		want(`/additionalInterfaces=[{"url":"b","transport":"JSONRPC","x":1}]`, "/preferredTransport=")
}

func TestTheProtocolVersionIsFreeText(t *testing.T) {
	start(t, "").do("protocolVersion=1.0.7-rc").want(`/supportedInterfaces/0/protocolVersion="1.0.7-rc"`).
		do("speaks=0.3", "protocolVersion=soon").want(`/protocolVersion="soon"`).do("protocolVersion=", "protocolVersion=0.2.6").want(`/protocolVersion="0.2.6"`).
		says("speaks", "written for A2A 0.2").do("speaks=0.3").want(`/protocolVersion="0.3.0"`)
}

func TestEveryKindOfScheme(t *testing.T) {
	for _, layout := range []string{"1.0", "0.3", "dual"} {
		d := start(t, "").do("speaks="+layout, "add-oauth2", "add-apiKey", "add-http", "add-openIdConnect", "add-mutualTLS",
			"scheme0-flow0-tokenUrl=https://a.dev/t", "scheme0-flow0-kind=authorizationCode", "scheme0-flow0-authorizationUrl=https://a.dev/a",
			"scheme0-flow0-scopes-add", "scheme0-flow0-scope0-description=Read", "option0-scopes0=scope", "scheme0-flow0-scope0-name=read", "scheme0-key=sso",
			"scheme1-name=X-Key", "scheme2-bearerFormat=JWT", "scheme2-description=Ask us", "scheme2-description=", "scheme3-openIdConnectUrl=https://a.dev/o",
			"option0-schemes=mtls", "require", "option1-schemes=sso", "option1-schemes=apiKey", "skill0-own", "skill0-anonymous").wantValid()
		d.says("option0", "an OAuth 2.0 token from https://a.dev/t (authorizationCode) with the scope read, and also a client certificate")
		d.says("option1", "an API key in the X-Key header").says("skill0-option0", "anonymous")
		if layout == "0.3" {
			d.do("scheme4-description=Ours").want(`/securitySchemes/mtls={"type":"mutualTLS","description":"Ours"}`)
		}
		if strings.Contains(d.Text(), "Ask us") {
			t.Errorf("%s: a cleared field stays in\n%s", layout, d.Text())
		}

		d.do("scheme1-key=sso").says("scheme1-key", `another scheme is called "sso"`).wantValid()
		// The option that needed only this scheme goes with it: left empty, it would let anyone in.
		d.do("scheme1-remove").wantValid().lacks("option1")
	}
}

func TestSeveralFlowsOfOneScheme(t *testing.T) {
	d := start(t, "").do("speaks=0.3", "add-oauth2", "scheme0-flow0-tokenUrl=https://a.dev/t", "scheme0-flows-add",
		"scheme0-flow1-tokenUrl=https://a.dev/u", "scheme0-flow1-authorizationUrl=https://a.dev/a").wantValid()
	if d.do("speaks=1.0").wantValid(); len(d.card().Schemes) != 2 || !d.message.Undo {
		t.Errorf("%+v\n%s", d.message, d.Text())
	}
	d.Undo()
	d.draw()
	d.do("scheme0-flow0-remove").want("/securitySchemes/oauth/flows/clientCredentials=")
}
