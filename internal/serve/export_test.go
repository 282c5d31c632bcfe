package serve_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agentcard/agentcard/internal/serve"
	"github.com/agentcard/agentcard/internal/testenv"
)

func export(source, out string) error {
	site, _ := open(source)
	_, err := site.Export(out)
	return err
}

func exists(elem ...string) bool {
	_, err := os.Stat(filepath.Join(elem...))
	return err == nil
}

func TestAnExportReplacesTheLastAndKeepsWhatOthersWrote(t *testing.T) {
	dir := write(t.TempDir(), map[string]string{"same.json": named("Same"), "gone.json": named("Gone"), "single.json": named("Both"), "public/index.html": "mine"})
	out := filepath.Join(dir, "public")
	check(export(dir, out))
	same, longAgo := filepath.Join(out, "same", wellKnown), time.Unix(1, 0)
	check(os.Chtimes(same, longAgo, longAgo))
	if !exists(out, "gone", wellKnown) || !exists(out, "single/.well-known/agent-card.v1.json") {
		t.Fatal("the first export is incomplete")
	}

	recipe := string(must(os.ReadFile(testenv.Repo("examples", "recipe.json"))))
	check(os.Remove(filepath.Join(write(dir, map[string]string{"single.json": recipe}), "gone.json")))
	check(export(dir, out))
	for name, want := range map[string]bool{"gone": false, "single/.well-known/agent-card.v1.json": false, "public": false, "index.html": true} {
		if exists(out, name) != want {
			t.Errorf("%s exists: %v", name, !want)
		}
	}
	if got := string(must(os.ReadFile(filepath.Join(out, "single", wellKnown)))); got != recipe {
		t.Errorf("the edited card is %s", got)
	}
	if !must(os.Stat(same)).ModTime().Equal(longAgo) {
		t.Error("a card that had not changed was written again, which changes its ETag")
	}
}

func TestAnExportOverwritesNothingForeign(t *testing.T) {
	out := write(t.TempDir(), map[string]string{"_headers": "mine"})
	err := export(testenv.Repo("examples"), out)
	if !errors.Is(err, serve.ErrForeignFile) || len(must(os.ReadDir(out))) != 1 || string(must(os.ReadFile(out+"/_headers"))) != "mine" {
		t.Errorf("got %v, and the folder holds %v", err, must(os.ReadDir(out)))
	}
}

func TestAManifestRemovesNothingOutsideItsFolder(t *testing.T) {
	dir := write(t.TempDir(), map[string]string{"mine": "", "out/.agentcard-export": `{"files": ["../mine"]}`})
	if err := export(testenv.Repo("examples"), dir+"/out"); err == nil || !exists(dir, "mine") {
		t.Errorf("got %v", err)
	}
}

func TestHeadersAndRedirectsKeepNamesAsText(t *testing.T) {
	out := t.TempDir()
	check(export(write(t.TempDir(), map[string]string{"team/a *:b.json": named("A")}), out))
	for name, want := range map[string]string{
		"_redirects": "\n/team/a%20%2A%3Ab /team/a%20%2A%3Ab/.well-known/agent-card.json 200\n",
		"_headers":   "\n/:name/:subname/.well-known/agent-card.json\n  Content-Type: application/json\n  Cache-Control: public, max-age=300\n  Access-Control-Allow-Origin: *\n",
	} {
		if got := string(must(os.ReadFile(filepath.Join(out, name)))); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%s", name, want, got)
		}
	}
}

func TestAnExportStaysApartFromItsCards(t *testing.T) {
	for _, test := range []struct {
		source, out string
		want        error
	}{
		{"cards", "cards", serve.ErrAmongCards},
		{"cards", "link", serve.ErrAmongCards},
		{"cards", "cards/team", serve.ErrAmongCards},
		{"cards/team", "cards", serve.ErrAmongCards}, // its card is named team
		{"site" + wellKnown, "site", serve.ErrAmongCards},
		{"cards", ".", nil},
		{"cards", "cards/public", nil},
		{"cards/a.json", "cards", nil},
	} {
		dir := write(t.TempDir(), map[string]string{"cards/a.json": named("A"), "cards/team/team.json": named("Team"), "cards/public/index.html": "", "site" + wellKnown: named("Site")})
		check(os.Symlink("cards", filepath.Join(dir, "link")))
		err := export(filepath.Join(dir, test.source), filepath.Join(dir, test.out))
		if !errors.Is(err, test.want) || exists(dir, test.out, "nginx.conf") != (err == nil) {
			t.Errorf("%s to %s: got %v, want %v", test.source, test.out, err, test.want)
		}
	}
}

func TestAnExportCanBeServedAsItsSourceWas(t *testing.T) {
	out := t.TempDir()
	check(export(write(t.TempDir(), map[string]string{"a.json": named("A")}), out))
	site, outcomes := open(out)
	if site.Len() != 1 || len(outcomes) != 1 || outcomes[0].Err != nil {
		t.Errorf("%d cards: %+v", site.Len(), outcomes)
	}
	wantName(t, site, "/a", "A")
}
