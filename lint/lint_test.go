package lint

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/testenv"
)

// checkReport holds a report to what is promised of every one.
func checkReport(t *testing.T, c *card.Card, options Options) {
	t.Helper()
	r := Check(c, options)
	summaries := slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Rule != invalidCard.ID })
	if r.Valid != (len(summaries) == 0) || len(summaries) > 1 || !r.Valid && !strings.Contains(summaries[0].Message, "; mend a2a.") {
		t.Errorf("valid=%t, but the summaries are %+v in\n%s", r.Valid, summaries, c.Bytes())
	}
	if (!r.Valid || r.Fails(Error)) && r.Grade < "D" {
		t.Errorf("grade %s with an error", r.Grade)
	}
	for _, f := range r.Findings {
		if f.Start >= f.End || f.End > len(r.Source) || f.Line < 1 || !strings.Contains(f.Message, "; ") {
			t.Errorf("%+v has no range or no remedy", f)
		}
	}
	for _, d := range run(c, options, maxFindings).deviations {
		if d.Fault != 0 && d.Breaks != 0 {
			t.Errorf("no rule reports fault %d at %s in\n%s", d.Fault, d.Value.Pointer(), c.Bytes())
		}
	}
}

func eachCard(t *testing.T, files []testenv.File, check func(t *testing.T, c *card.Card)) {
	t.Helper()
	for _, file := range files {
		if c, err := card.Parse(file.Data); err == nil {
			if check(t, c); t.Failed() {
				t.Fatalf("in %s", file.Path)
			}
		}
	}
}

func TestEveryFaultIsReported(t *testing.T) {
	eachCard(t, testenv.Mutants(t, 4, 1000), func(t *testing.T, c *card.Card) {
		for _, name := range []string{"", "0.1", "0.3", "1.0"} {
			version, _ := ParseSpec(name)
			checkReport(t, c, Options{Spec: version})
		}
	})
}

func TestSettingsChangeFindingsButNotValidity(t *testing.T) {
	c := cardWith(t, "1.0", `"version": 1, "pricing": "free"`)
	r := Check(c, Options{Severities: map[string]Severity{wrongType.ID: Off, unknownField.ID: Error}})
	if len(r.Findings) != 2 || r.Valid || !strings.Contains(r.Findings[0].Message, wrongType.ID) || r.Findings[1].Severity != Error {
		t.Errorf("got %+v", r)
	}
}

func TestFindingsAreBounded(t *testing.T) {
	c := mustParse(t, `{"defaultInputModes": [`+strings.Repeat("null,", maxFindings+2)+`"text/plain"]}`)
	found := slices.DeleteFunc(Check(c, Options{}).Findings, func(f Finding) bool { return f.Rule != nullValue.ID })
	if len(found) != maxFindings || !strings.HasSuffix(found[maxFindings-1].Message, "(and 2 more like it)") {
		t.Errorf("got %d findings", len(found))
	}
	if got := repair(t, c, false).Doc().Root.Get("defaultInputModes"); got.Len() != 1 {
		t.Errorf("the repair left %d entries", got.Len())
	}
}

func TestPositionsCountCodePointsWhateverTheLineEnds(t *testing.T) {
	for _, text := range []string{"{\n\"skills\": [],\n\"🌊\": 1, \"version\": 12}", "\uFEFF{\r\n\"skills\": [],\r\n\"🌊\": 1, \"version\": 12}", "{\r\"skills\": [],\r\"🌊\": 1, \"version\": 12}"} {
		findings := Check(mustParse(t, text), Options{}).Findings
		if f := findings[len(findings)-1]; f.Pointer != "/version" || [4]int{f.Line, f.Column, f.EndLine, f.EndColumn} != [4]int{3, 20, 3, 22} {
			t.Errorf("%q: got %+v", text, f)
		}
	}
}

func TestNoFindingRepeatsASecret(t *testing.T) {
	const key = "ghp_Ab3dEf6hIj9kLm2nOp5qRs8tUv1wXy4z"
	for _, members := range []string{
		`"url": "http://tides.dev/?key=KEY"`, `"defaultInputModes": "KEY"`, `"version": "KEY"`, `"skills": ["KEY"]`, `"KEY": 1`,
		`"skills": [{"id": "KEY"}, {"id": "KEY"}]`, `"security": [{"auth": ["KEY"]}], "supportedInterfaces": []`, `"security": [{"KEY": []}]`,
		`"omit": ["securitySchemes", "security"], "authentication": {"schemes": ["KEY"]}`, `"securitySchemes": {"KEY": {"type": 1}}`,
	} {
		r := Check(cardWith(t, "0.3", strings.ReplaceAll(members, "KEY", key)), Options{Severities: map[string]Severity{leakedSecret.ID: Off}})
		printed := r.Source
		for _, f := range r.Findings {
			printed += fmt.Sprint(f.Message, f.Pointer, f.Fix)
		}
		if strings.Contains(strings.ToLower(printed), strings.ToLower(key[8:20])) {
			t.Errorf("%s: the key shows in\n%s", members, printed)
		}
	}
}

func FuzzCheckAndRepair(f *testing.F) {
	for _, file := range testenv.Mutants(f, 5, 30) {
		f.Add(file.Data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if c, err := card.Parse(data); err == nil {
			checkReport(t, c, Options{})
			checkRepair(t, c)
		}
	})
}

// BenchmarkShapes shows that cost grows with the size alone: each shape's MB/s should hold as it grows tenfold.
func BenchmarkShapes(b *testing.B) {
	for name, shape := range map[string][2]string{
		"skills":     {`"skills": [%s]`, `{"id": "s#", "name": "S", "description": "Finds tide tables for harbour # along the northern coast", "inputModes": ["text"], "tags": null}`},
		"wide":       {`"skills": [], %s`, `"key#": null`},
		"duplicates": {`"skills": [], %s`, `"name": "Tides"`},
		"modes":      {`"defaultInputModes": [%s]`, `"text", null, "x#"`},
		"interfaces": {`"skills": [], "url": "https://a.dev", "supportedInterfaces": [%s]`, `{"url": "http://a.dev/#", "protocolBinding": "rest"}`},
		"schemes":    {`"supportedInterfaces": [], "securitySchemes": {%s}`, `"s#": {"type": "oauth2", "flows": {"implicit": {}, "password": {}}}`},
		"needs":      {`"supportedInterfaces": [], "security": [{%s}]`, `"s#": ["read"]`},
	} {
		for _, n := range []int{500, 5000} {
			items := make([]string, n)
			for i := range items {
				items[i] = strings.ReplaceAll(shape[1], "#", fmt.Sprint(i))
			}
			text := "{" + fmt.Sprintf(shape[0], strings.Join(items, ",")) + "}"
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					c := mustParse(b, text)
					c.Clients()
					_, _ = card.Convert(c, card.LayoutDual, card.ConvertOptions{AllowLoss: true})
					if _, _, err := Repair(c, RepairOptions{Unsafe: true}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
