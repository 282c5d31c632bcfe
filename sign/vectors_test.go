package sign

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/testenv"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func vectorKeys() *KeySet { return must(ParseKeySet(must(os.ReadFile("testdata/jwks.json")))) }

func vector(name string) *card.Card {
	return must(card.Parse(must(os.ReadFile(filepath.Join("testdata", "signed", name+".json")))))
}

func matchesAny(name string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return must(path.Match(pattern, name)) })
}

func TestVectorVerdicts(t *testing.T) {
	counts := map[Status]int{}
	for _, file := range testenv.Files(t, "testdata/signed/*.json") {
		want := Valid
		switch name := file.Name(); {
		case matchesAny(name, "edited-add-scheme.*", "edited-control-name.*", "edited-token-url.*", "*-typed.*"):
			want = Invalid
		case matchesAny(name, "edited-drop-*"):
		case matchesAny(name, "edited-*", "hybrid.py0.3.*", "v03.js1.3.*"),
			matchesAny(name, "hybrid-both.*", "hybrid-worst.*", "v03-auth.*", "v1-auth-empty-*", "v1-params-empty.*", "v1-unknown.*") && matchesAny(name, "*.js*.*.json", "*.py*"):
			want = Partial
		}
		got := Verify(must(card.Parse(file.Data)), vectorKeys())
		if counts[got.Status]++; got.Status != want || (got.Reason == "") != (want == Valid) || (len(got.Uncovered) > 0) != (want == Partial) {
			t.Errorf("%s: %s (%s), want %s", file.Name(), got.Status, got.Reason, want)
		}
	}
	if counts[Valid] != 84 || counts[Partial] != 28 || counts[Invalid] != 6 {
		t.Errorf("counts are %v", counts)
	}
}

func TestVectorFormsAndUncoveredFields(t *testing.T) {
	for name, want := range map[string]struct {
		form      Form
		uncovered string
	}{
		"v1.go2.7.ES256":                                  {Raw, ""},
		"v1-spec-example.spec.ES256":                      {Spec, ""},
		"hybrid.js1.3.ES256":                              {Pruned, ""},
		"v03.py1.1.ES256":                                 {Python10, ""},
		"v03.py0.3.ES256":                                 {Python03, ""},
		"hybrid.py0.3.ES256":                              {Python03, "/supportedInterfaces"},
		"v03.js1.3.ES256":                                 {Pruned, "/url /preferredTransport /protocolVersion"},
		"v03-auth.py0.3.ES256":                            {Python03, "/security/0"},
		"v03-auth.py1.1.ES256":                            {Python10, "/security/0"},
		"hybrid-both.js1.3.ES256":                         {Pruned, "/security /securityRequirements/0"},
		"edited-case-variant.v1.js1.3.ES256":              {Pruned, "/SupportedInterfaces"},
		"edited-add-anonymous.v1-auth-scoped.py1.1.ES256": {Pruned, "/securityRequirements/1"},
	} {
		got := Verify(vector(name), vectorKeys()).Signatures[0]
		if got.Form != want.form || strings.Join(got.Uncovered, " ") != want.uncovered {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestPayloadsAreTheSDKsBytes(t *testing.T) {
	for _, file := range testenv.Files(t, "testdata/payloads/*.txt") {
		name := strings.TrimSuffix(file.Name(), ".txt")
		form := Raw
		switch {
		case matchesAny(name, "hybrid-*-typed.*"): // signed from an object that the file no longer shows
			continue
		case matchesAny(name, "*-typed.*"):
			form = resolved
		case matchesAny(name, "*.js*", "*-compat.*"):
			form = Pruned
		case matchesAny(name, "*.py1*"):
			form = Python10
		case matchesAny(name, "*.py0*"):
			form = Python03
		case matchesAny(name, "*.spec.*"):
			form = Spec
		}
		if got := newPayloads(vector(name)).of(form).bytes; !bytes.Equal(got, file.Data) {
			t.Errorf("%s in the %s form:\n got %s\nwant %s", name, form, got, file.Data)
		}
	}
}

func rejectionOf(rejections []Rejection, client card.Client) (Rejection, bool) {
	if i := slices.IndexFunc(rejections, func(r Rejection) bool { return r.Client == client }); i >= 0 {
		return rejections[i], true
	}
	return Rejection{}, false
}

func TestPredictionsMatchWhatTheSDKsDid(t *testing.T) {
	rows := strings.Split(strings.TrimSpace(string(must(os.ReadFile("testdata/verify-matrix.tsv")))), "\n")
	columns := strings.Split(rows[0], "\t")
	for _, line := range rows[1:] {
		row := strings.Split(line, "\t")
		result := Verify(vector(strings.TrimSuffix(path.Base(row[0]), ".json")), vectorKeys())
		rejections := predict(result.payloads, result.matches)
		for column, client := range map[string]card.Client{"go2.7": card.Go10, "js1.3": card.JS10, "py1.1": card.Python10, "py0.3": card.Python03} {
			recorded := row[slices.Index(columns, column)]
			r, rejects := rejectionOf(rejections, client)
			if rejects != (recorded != "accept") {
				t.Errorf("%s: %s gave %s, predicted %+v", row[0], client, recorded, r)
			}
			if raw := row[slices.Index(columns, "js1.3raw")]; client == card.JS10 && rejects && r.ResolverOnly != (raw == "accept") {
				t.Errorf("%s: without its resolver JavaScript gave %s, predicted %+v", row[0], raw, r)
			}
		}
	}
}
