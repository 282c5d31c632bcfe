package catalog_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/catalogtest"
	"github.com/agentcard/agentcard/internal/catalog/server"
	"github.com/agentcard/agentcard/internal/testenv"
	"github.com/agentcard/agentcard/lint"
	"github.com/agentcard/agentcard/sign"
)

type item = catalog.Item

func TestEveryVersionIsKept(t *testing.T) {
	everywhere(t, catalog.Options{}, func(t *testing.T, s catalog.Service) {
		ctx := catalogtest.Context(t)
		first, second := agentCard("Tides", "high low"), agentCard("Tides", "high")
		reordered := append([]byte("\uFEFF\r\n"), agentCard("Tides", "low high")...)
		imports(t, s, "created acme/tides 1; unchanged acme/tides 1", item{Card: first}, item{Card: first})
		imports(t, s, "unchanged acme/tides 1", item{Card: reordered})
		equal(t, "the newer bytes", must(s.Export(ctx, "acme/tides", 0)), reordered)

		results := must(s.Import(ctx, items(item{Card: second}, item{Card: first})))
		equal(t, "a change and a rollback", outcomes(results, nil), "updated acme/tides 2; updated acme/tides 3")
		equal(t, "the import's diff", fmt.Sprint(results[0].Diff.Breaking, " ", results[0].Diff.Changes[1].Kind), "true skill-removed")
		for revision, want := range [][]byte{first, reordered, second, first} {
			equal(t, fmt.Sprint("revision ", revision), must(s.Export(ctx, "acme/tides", revision)), want)
		}
		history := must(s.History(ctx, "acme/tides"))
		equal(t, "breaking revisions", []bool{history[0].Breaking, history[1].Breaking, history[2].Breaking}, []bool{false, true, false})
		if !strings.HasPrefix(history[0].CreatedBy, "tester") || !strings.HasPrefix(history[2].RewrittenBy, "tester") || !strings.Contains(history[1].Summary, "low") {
			t.Errorf("the history doesn't say who changed what: %+v", history)
		}
		equal(t, "the last change", must(s.Compare(ctx, "acme/tides", 0, 0)).Changes[0].Skill, "low")
		equal(t, "a rollback's difference", must(s.Compare(ctx, "acme/tides", 1, 3)).Empty(), true)
		equal(t, "an old revision's skills", len(must(s.Detail(ctx, "acme/tides", 2)).Skills), 1)
		equal(t, "the feed", kinds(s.Changes(ctx, catalog.FeedQuery{})), "created updated! updated")
		equal(t, "the breaking feed", kinds(s.Changes(ctx, catalog.FeedQuery{Breaking: true})), "updated!")
		next := must(s.Changes(ctx, catalog.FeedQuery{Limit: 2})).Next
		equal(t, "the feed's second page", kinds(s.Changes(ctx, catalog.FeedQuery{After: next})), "created")
		hasStatus(t, "a future revision", failure(s.Export(ctx, "acme/tides", 4)), http.StatusNotFound)
		for _, id := range []string{"acme/none", "", "..", "a\x00", "../tokens", "acme/tides/"} {
			hasStatus(t, "the id "+id, failure(s.Detail(ctx, id, 0)), http.StatusNotFound)
		}
	})
}

func TestABadCardStopsNoOther(t *testing.T) {
	everywhere(t, catalog.Options{}, func(t *testing.T, s catalog.Service) {
		var list []item
		var want []string
		add := func(outcome string, data []byte) { list, want = append(list, item{Card: data}), append(want, outcome) }
		add("refused INPUT_MALFORMED", nil)
		add("refused INPUT_TRUNCATED", agentCard("A", "")[:40])
		add("refused INPUT_ENCODING_INVALID", []byte("{\"name\":\"\xe9\",\"skills\":[]}"))
		add("refused INPUT_TOO_LARGE", bytes.Repeat([]byte(" "), card.MaxBytes+1))
		add("refused FORMAT_MISMATCH", []byte(`{"openapi":"3.1.0"}`))
		for _, edit := range []object{{"name": nil}, {"name": " "}, {"name": 7}, {"skills": object{}}, {"skills": []string{"a"}}, {"skills": []object{{"id": "a"}}}, {"skills": []object{{"name": "a"}}}} {
			add("refused INPUT_SEMANTIC_INVALID", agentCard("A", "", edit))
		}
		add("refused INPUT_TOO_LARGE", agentCard("A", strings.Repeat("a ", 200), object{"defaultInputModes": []string{strings.Repeat("x", 100_000)}}))
		add("created acme/no-skills 1", agentCard("No skills", "", object{"skills": nil}))
		add("created acme/findings 1", agentCard("Findings", "a a", object{"description": nil, "capabilities": "many"}))
		imports(t, s, strings.Join(want, "; "), list...)
		hasStatus(t, "a bad id", failure(s.Import(catalogtest.Context(t), items(item{Card: agentCard("A", ""), ID: "a b"}))), http.StatusBadRequest)
	})
}

func TestIDsAndOddText(t *testing.T) {
	long := strings.Repeat("長い name ", 2000)
	everywhere(t, catalog.Options{}, func(t *testing.T, s catalog.Service) {
		ctx := catalogtest.Context(t)
		imports(t, s, "created 海洋-co/潮汐-агент 1; created tides-example/x 1; created default/y 1; created acme/café 1; created Team_1/v2.0/a 1",
			item{Card: agentCard("潮汐 Агент", "a", provider("海洋 Co."))},
			item{Card: agentCard("X", "a", object{"provider": nil}, endpoint("https://Tides.example:8443/a2a"))},
			item{Card: agentCard("Y", "a", object{"provider": nil, "supportedInterfaces": nil})},
			item{Card: agentCard("Cafe\u0301", "a")},
			item{Card: agentCard("Z", "a"), ID: "Team_1/v2.0/a"})
		equal(t, "a host as the namespace", must(s.Detail(ctx, "tides-example/x", 0)).Namespace, "tides.example")
		for _, name := range []string{"潮汐", "nul\x00l", long + "1", long + "2", "🌊", "🌙", "'; DROP TABLE agents; --", "line\nbreak\t%"} {
			skills := []object{{"id": name, "name": name, "tags": []string{name}}}
			data := agentCard(name, "", provider(name), object{"version": name, "skills": skills})
			result := catalogtest.Import(t, s, data)[0]
			equal(t, "the outcome", result.Outcome, catalog.Created)
			equal(t, "the bytes", must(s.Export(ctx, result.ID, 0)), data)
			page := must(s.List(ctx, catalog.ListQuery{Filter: catalog.Filter{"namespace": {strings.Split(result.ID, "/")[0]}, "tag": {fmt.Sprintf("%.300s", name)}}}))
			if len(page.Agents) != 1 || page.Agents[0].Name != name || page.Agents[0].Namespace != name || page.Agents[0].Version != name {
				t.Errorf("%.40q is not listed as it is", name)
			}
			equal(t, "the feed", kinds(s.Changes(ctx, catalog.FeedQuery{Agent: result.ID})), "created")
		}
	})
}

func TestAnIDIsBoundToItsSource(t *testing.T) {
	everywhere(t, catalog.Options{}, func(t *testing.T, s catalog.Service) {
		ctx, web := catalogtest.Context(t), newSite(t)
		at := func(host string) []byte { return agentCard("Tides", "a", endpoint("https://"+host+".example")) }
		imports(t, s, "created acme/tides 1", item{Card: at("one"), Path: "/a.json"})
		imports(t, s, "refused SOURCE_CONFLICT; refused SOURCE_CONFLICT", item{Card: at("two"), Path: "/b.json"}, item{Card: at("two")})
		imports(t, s, "updated acme/tides 2", item{Card: at("two"), Path: "/a.json"})
		imports(t, s, "unchanged acme/tides 2", item{Card: at("two"), Path: "/moved.json"})
		imports(t, s, "created acme/other 1", item{Card: at("three"), Path: "/a.json", ID: "acme/other"})
		imports(t, s, "created acme/waves 1", item{Card: agentCard("Waves", "a"), Path: "/moved.json"})

		first, second := web.put("/1.json", at("two")), web.put("/2.json", at("two"))
		imports(t, s, "refused SOURCE_CONFLICT", item{URL: first})
		equal(t, "--replace", outcomes(s.Import(ctx, catalog.ImportRequest{Items: []item{{URL: first}}, Replace: true})), "unchanged acme/tides 2")
		imports(t, s, "refused SOURCE_CONFLICT; refused SOURCE_CONFLICT; refused SOURCE_CONFLICT", item{URL: second}, item{URL: first + "?tenant=2"}, item{Card: at("two"), Path: "/moved.json"})
		equal(t, "the feed", kinds(s.Changes(ctx, catalog.FeedQuery{Agent: "acme/tides"})), "created updated! source-changed")

		web.put("/1.json", agentCard("Renamed", "a", provider("Bought"), endpoint("https://two.example")))
		imports(t, s, "updated acme/tides 3", item{URL: first})
		equal(t, "the namespace after a rename", must(s.Detail(ctx, "acme/tides", 0)).Namespace, "Acme")

		nowhere := object{"supportedInterfaces": nil}
		imports(t, s, "created acme/lost 1; unchanged acme/lost 1; refused SOURCE_CONFLICT",
			item{Card: agentCard("Lost", "a", nowhere)}, item{Card: agentCard("Lost", "a", nowhere)}, item{Card: agentCard("Lost", "b", nowhere)})
	})
}

func TestAnEndpointStandsForOneAgent(t *testing.T) {
	tenant := func(name string) object {
		return object{"supportedInterfaces": []object{{"url": "https://gateway.example", "protocolBinding": "JSONRPC", "protocolVersion": "1.0", "tenant": name}}}
	}
	everywhere(t, catalog.Options{}, func(t *testing.T, s catalog.Service) {
		imports(t, s, "created acme/help 1; refused SOURCE_CONFLICT; updated acme/help 2",
			item{Card: agentCard("Help", "a", tenant("one"))}, item{Card: agentCard("Help", "a", tenant("two"))}, item{Card: agentCard("Help", "b", tenant("one"))})
		relative := endpoint("/a2a")
		imports(t, s, "created acme/x 1; refused SOURCE_CONFLICT; updated acme/x 2", item{Card: agentCard("X", "a", relative), Path: "/a.json"},
			item{Card: agentCard("X", "b", relative), Path: "/b.json"}, item{Card: agentCard("X", "b", relative), Path: "/a.json"})
	})
}

func TestFilesOfADirectoryDoNotReplaceEachOther(t *testing.T) {
	everywhere(t, catalog.Options{}, func(t *testing.T, s catalog.Service) {
		file := func(path, skills string) item { return item{Card: agentCard("Tides", skills), Path: path} }
		walk := func(want string, files ...item) {
			t.Helper()
			for _, request := range []catalog.ImportRequest{{DryRun: true, Replace: true}, {}} {
				request.Items, request.Folders = files, []string{"/cards", `C:\cards\`}
				equal(t, "a directory", outcomes(s.Import(catalogtest.Context(t), request)), want)
			}
		}
		first, other := file("/cards/b.json", "a"), file("/cards/team/a.json", "b")
		walk("created acme/tides 1; refused SOURCE_CONFLICT; refused SOURCE_CONFLICT", first, other, file(`C:\cards\a.json`, "c"))
		walk("refused SOURCE_CONFLICT; unchanged acme/tides 1", other, first)

		imports(t, s, "created team/tides 1", item{Card: other.Card, Path: other.Path, ID: "team/tides"})
		walk("unchanged acme/tides 1; updated team/tides 2", first, file(other.Path, "b c"))
		walk("created acme/waves 1", item{Card: agentCard("Waves", "a"), Path: other.Path})

		// A file that was renamed, with a copy, and then an edit to both.
		walk("unchanged acme/tides 1; unchanged acme/tides 1", file("/cards/c.json", "a"), file("/cards/copy.json", "a"))
		walk("updated acme/tides 2; unchanged acme/tides 2", file("/cards/c.json", "a d"), file("/cards/copy.json", "a d"))

		imports(t, s, "updated acme/tides 3", file("/cards-2/c.json", "e"))
		walk("updated acme/tides 4", first)
	})
}

func TestASummarySaysWhatChanged(t *testing.T) {
	ctx, c := catalogtest.Context(t), catalogtest.Open(t, filepath.Join(t.TempDir(), "catalog.db"), catalog.Options{})
	catalogtest.Import(t, c, agentCard("Tides", "a"), agentCard("Tides", "a b"), agentCard("Tides", "a b", object{"version": "2"}))
	history := must(c.History(ctx, "acme/tides"))
	equal(t, "a new skill", history[1].Summary, `skill b: the skill "Skill b" is new`)
	equal(t, "a field", history[0].Summary, `version: changed from "1.0.0" to "2"`)
}

func TestADryRunTellsWhatAnImportWouldDo(t *testing.T) {
	everywhere(t, catalog.Options{}, func(t *testing.T, s catalog.Service) {
		ctx := catalogtest.Context(t)
		catalogtest.Import(t, s, agentCard("Tides", "a b"))
		request := items(item{Card: agentCard("Tides", "a")}, item{Card: agentCard("New", "a")}, item{Card: agentCard("New", "b")},
			item{Card: agentCard("New", "a", endpoint("https://other.example"))})
		const want = "updated acme/tides 2; created acme/new 1; updated acme/new 2; refused SOURCE_CONFLICT"
		request.DryRun = true
		results := must(s.Import(ctx, request))
		equal(t, "the dry run", outcomes(results, nil), want)
		if r := results[0]; r.Format != "A2A Agent Card" || r.Spec != "1.0" || len(r.Findings) == 0 || r.Diff == nil || !r.Diff.Breaking {
			t.Errorf("no format, findings or diff in %+v", r)
		}
		equal(t, "the feed after it", kinds(s.Changes(ctx, catalog.FeedQuery{})), "created")
		request.DryRun = false
		equal(t, "the import", outcomes(s.Import(ctx, request)), want)
	})
}

func TestACallerCanTightenThePolicyButNotLoosenIt(t *testing.T) {
	everywhere(t, catalog.Options{FailOn: lint.Error}, func(t *testing.T, s catalog.Service) {
		imports(t, s, "refused LINT_FAILED; created acme/b 1", item{Card: agentCard("A", "a", object{"version": nil})}, item{Card: agentCard("B", "a")})
		strict := catalog.ImportRequest{Items: []item{{Card: agentCard("C", "a")}}, FailOn: lint.Warning}
		equal(t, "with failOn", outcomes(s.Import(catalogtest.Context(t), strict)), "refused LINT_FAILED")
	})
}

func TestSignatures(t *testing.T) {
	key, stranger := must(sign.GenerateKey("ES256")), must(sign.GenerateKey("ES256"))
	signed := func(data []byte, key *sign.Key) []byte {
		return must(sign.Sign(must(card.Parse(data)), key, sign.Options{})).Card.Bytes()
	}
	plain := agentCard("Tides", "a b")
	good := signed(plain, key)
	parsed := must(card.Parse(good))
	reordered := agentCard("Tides", "b a", object{"signatures": parsed.Signatures}) // the same meaning, but not what was signed
	everywhere(t, catalog.Options{TrustedKeys: key.Public()}, func(t *testing.T, s catalog.Service) {
		ctx := catalogtest.Context(t)
		imports(t, s, "created acme/tides 1", item{Card: good})
		equal(t, "signed", must(s.Detail(ctx, "acme/tides", 0)).Signature, catalog.Signature{Status: "valid", KeyID: key.ID()})
		imports(t, s, "unchanged acme/tides 1", item{Card: reordered})
		equal(t, "checked again", must(s.Detail(ctx, "acme/tides", 0)).Signature.Status, "invalid")
		equal(t, "the filter", ids(s.List(ctx, catalog.ListQuery{Filter: catalog.Filter{"signature": {"invalid"}}})), "acme/tides")
		equal(t, "the feed", kinds(s.Changes(ctx, catalog.FeedQuery{})), "created signature-changed!")
		imports(t, s, "unchanged acme/tides 1; updated acme/tides 2; updated acme/tides 3", item{Card: good}, item{Card: plain}, item{Card: good})
		equal(t, "a revision that loses it", kinds(s.Changes(ctx, catalog.FeedQuery{Limit: 3})), "updated signature-changed! updated")
	})
	everywhere(t, catalog.Options{TrustedKeys: key.Public(), RequireSignature: true}, func(t *testing.T, s catalog.Service) {
		imports(t, s, "refused SIGNATURE_REQUIRED; refused SIGNATURE_REQUIRED; created acme/tides 1; refused SIGNATURE_REQUIRED",
			item{Card: plain}, item{Card: signed(plain, stranger)}, item{Card: good}, item{Card: reordered})
		equal(t, "the kept card", must(s.Export(catalogtest.Context(t), "acme/tides", 0)), good)
	})
}

func TestAServerChecksSignaturesAgainstTodaysKeys(t *testing.T) {
	old, current := must(sign.GenerateKey("ES256")), must(sign.GenerateKey("ES256"))
	signed := must(sign.Sign(must(card.Parse(agentCard("Tides", "a"))), old, sign.Options{})).Card.Bytes()
	catalogtest.Each(t, func(t *testing.T, address string) {
		ctx := catalogtest.Context(t)
		catalogtest.Import(t, catalogtest.Open(t, address, catalog.Options{TrustedKeys: old.Public()}), signed)
		c := catalogtest.Open(t, address, catalog.Options{TrustedKeys: current.Public()})
		catalogtest.Serve(t, server.New(c, server.Options{}))
		eventually(t, "the check", func() bool { return must(c.Detail(ctx, "acme/tides", 0)).Signature.Status == "unknown-key" })
		ok(t, c.Reverify(ctx))
		equal(t, "the feed", kinds(c.Changes(ctx, catalog.FeedQuery{})), "created signature-changed!")
	})
}

func TestSkillsAndServers(t *testing.T) {
	data := agentCard("Tides", "", object{
		"capabilities":         object{"streaming": true, "pushNotifications": false, "teleport": true},
		"securitySchemes":      object{"key": object{"apiKeySecurityScheme": object{"location": "header", "name": "X-Key"}}, "tls": object{"mtlsSecurityScheme": object{}}},
		"securityRequirements": []object{{"schemes": object{"key": object{}}}},
		"supportedInterfaces":  []object{{"url": "https://a.example", "protocolBinding": "HTTP+JSON", "protocolVersion": "1.0"}, {"url": "a.example:443", "protocolBinding": "GRPC", "protocolVersion": "0.3"}},
		"skills": []object{
			{"id": "plain", "name": "Plain"},
			{"id": "own", "name": "Own", "examples": []string{"Try"}, "inputModes": []string{"image/png"}, "securityRequirements": []object{{"schemes": object{"tls": object{}}}}},
		},
	})
	everywhere(t, catalog.Options{}, func(t *testing.T, s catalog.Service) {
		catalogtest.Import(t, s, data)
		d := must(s.Detail(catalogtest.Context(t), "acme/tides", 0))
		for i, want := range []string{
			"acme/tides.plain [] [text/plain] [text/plain] [[{key []}]] [an API key in the X-Key header] true",
			"acme/tides.own [Try] [image/png] [text/plain] [[{tls []}]] [a client certificate] true",
		} {
			k := d.Skills[i]
			equal(t, "a skill", fmt.Sprintf("%v %v %v %v %v %v %v", k.Key, k.Examples, k.InputModes, k.OutputModes, k.Security, k.Auth, k.Streaming), want)
		}
		equal(t, "servers", d.Servers, []catalog.Server{{URL: "https://a.example", Transport: "HTTP+JSON", Protocol: "1.0"}, {URL: "a.example:443", Transport: "GRPC", Protocol: "0.3"}})
		equal(t, "capabilities", d.Capabilities, map[string]bool{"streaming": true, "pushNotifications": false, "teleport": true})
		equal(t, "schemes", []card.SchemeType{d.Schemes[0].Type, d.Schemes[1].Type}, []card.SchemeType{card.APIKey, card.MutualTLS})
		equal(t, "versions", fmt.Sprint(d.Version, d.Protocols), "1.0.0[1.0 0.3]")
	})
}

func TestASecretInACardLeavesOnlyByExport(t *testing.T) {
	key := "ghp_" + "Zx9Qw3Er7Ty1Ui5Op2As6Df0Gh4Jk8Lz3Xc7" // made up
	at := func(password string) []byte {
		return agentCard("Tides", key, object{"description": "Use " + key}, endpoint("https://me:"+password+"@a.example"))
	}
	catalogtest.Each(t, func(t *testing.T, address string) {
		ctx, c := catalogtest.Context(t), catalogtest.Open(t, address, catalog.Options{})
		results := must(c.Import(ctx, items(item{Card: at("Qq7hunter2A")}, item{Card: at("Qq7hunter2B")})))
		equal(t, "endpoints that differ under the mask", outcomes(results, nil), "created acme/tides 1; refused SOURCE_CONFLICT")
		ok(t, errors.Join(c.Remove(ctx, "acme/tides"), c.Undelete(ctx, "acme/tides")))
		shown := string(must(json.Marshal([]any{results, must(c.Detail(ctx, "acme/tides", 0)), must(c.List(ctx, catalog.ListQuery{FacetValues: 9})),
			must(c.Documents(ctx, []string{"acme/tides"}))})))
		if strings.Contains(shown, key) || strings.Contains(shown, "hunter2") {
			t.Errorf("a secret is shown in %s", shown)
		}
		equal(t, "the export", must(c.Export(ctx, "acme/tides", 0)), at("Qq7hunter2A"))
	})
}

func TestRealCardsComeBackByteForByte(t *testing.T) {
	for name, files := range map[string]func(testing.TB) []testenv.File{"own": testenv.Cards, "corpus": testenv.Corpus} {
		t.Run(name, func(t *testing.T) {
			files := files(t)
			var request catalog.ImportRequest
			for i, file := range files {
				request.Items = append(request.Items, item{Card: file.Data, ID: fmt.Sprint("card-", i)})
			}
			everywhere(t, catalog.Options{}, func(t *testing.T, s catalog.Service) {
				ctx, refused := catalogtest.Context(t), map[card.Code]int{}
				for i, result := range must(s.Import(ctx, request)) {
					_, broken := card.Parse(files[i].Data)
					switch {
					case result.Error == nil:
						equal(t, files[i].Name(), must(s.Detail(ctx, result.ID, 0)).Card.Bytes(), files[i].Data)
					case result.Error.Code == card.FormatMismatch || broken == nil && result.Error.Code != card.InputSemanticInvalid:
						t.Errorf("%s: %v", files[i].Name(), result.Error)
					default:
						refused[result.Error.Code]++
					}
				}
				t.Logf("%d cards; refused: %v", len(files), refused)
			})
		})
	}
}
