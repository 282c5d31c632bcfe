package serve_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/ard"
	"github.com/agentcard/agentcard/internal/serve"
	"github.com/agentcard/agentcard/internal/settings"
	"github.com/agentcard/agentcard/internal/testenv"
	"github.com/agentcard/agentcard/lint"
	"github.com/agentcard/agentcard/publish"
)

const wellKnown = "/.well-known/agent-card.json"

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// named returns a good card for both generations.
func named(name string) string {
	return strings.Replace(string(must(os.ReadFile(testenv.Repo("examples", "invoices-dual.json")))), "Invoice Agent", name, 1)
}

func failingLint() string { return strings.Replace(named("Bad"), "book-invoice", "read-invoice", 1) }

func write(dir string, files map[string]string) string {
	for name, text := range files {
		check(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return dir
}

func open(path string) (*serve.Site, []serve.Outcome) {
	options := serve.Options{Options: publish.Options{PublicURL: "https://agents.example.com"}, Settings: &settings.Finder{}, FailOn: lint.Error}
	site, outcomes, err := serve.Open(path, options)
	check(err)
	return site, outcomes
}

func get(site *serve.Site, path string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	site.ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil))
	return response
}

// wantName checks which card a path serves. An empty name stands for none.
func wantName(t *testing.T, site *serve.Site, path, want string) {
	t.Helper()
	response, got := get(site, path), ""
	if response.Code != http.StatusNotFound {
		got = must(card.Parse(response.Body.Bytes())).Name
	}
	if got != want {
		t.Errorf("%s serves %q, want %q", path, got, want)
	}
}

// await refreshes the site until something happens.
func await(t *testing.T, site *serve.Site) []serve.Outcome {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if outcomes := must(site.Refresh()); len(outcomes) > 0 {
			return outcomes
		}
	}
	t.Fatal("nothing happened")
	return nil
}

func TestADirectoryServesItsGoodCardsAndNothingElse(t *testing.T) {
	dir := write(t.TempDir(), map[string]string{
		"a.json": named("A"), "b/agent-card.json": named("B"), "b/agent.json": named("Old B"), "c/.well-known/agent.json": named("C"),
		"team/d.JSON": named("D"), "agent-card.json": named("Top"), "healthz.json": named("Health"), "bad.json": failingLint(), "cut.json": named("Cut")[:900],
		"package.json": `{"private": true}`, "key.pem": "secret", ".draft.json": named("Draft"), ".old/e.json": named("E"),
		"skipped.json": named("Skipped"), settings.FileName: "exclude: [skipped.json]",
	})
	site, outcomes := open(dir)
	served := map[string]string{"a": "A", "agent-card": "Top", "b": "B", "c": "C", "team/d": "D"}
	var listed, failed []string
	for _, entry := range must(ard.Parse(get(site, ard.ARDPath).Body.Bytes())).Entries {
		name := strings.TrimSuffix(strings.TrimPrefix(entry.URL, "https://agents.example.com/"), wellKnown)
		wantName(t, site, entry.URL, served[name])
		listed = append(listed, name)
	}
	if want := slices.Sorted(maps.Keys(served)); !slices.Equal(listed, want) {
		t.Errorf("listed %q, want %q", listed, want)
	}
	for _, path := range []string{"/", wellKnown, "/a.json", "/bad", "/package", "/package.json", "/key.pem", "/.draft", "/.old/e", "/skipped", "/team", "/a/../key.pem"} {
		wantName(t, site, path, "")
	}
	for _, o := range outcomes {
		if o.Err != nil {
			failed = append(failed, filepath.ToSlash(must(filepath.Rel(dir, o.Path))))
		}
	}
	if want := []string{"b/agent.json", "bad.json", "cut.json", "healthz.json"}; !slices.Equal(failed, want) {
		t.Errorf("reported %q, want %q", failed, want)
	}
	if got := get(site, serve.HealthPath).Body.String(); got != "ok\n" {
		t.Errorf("the health check says %q", got)
	}
}

// eachMode runs a test on dir/a.json, served alone and as part of its directory.
func eachMode(t *testing.T, test func(t *testing.T, dir, served, path string)) {
	t.Run("file", func(t *testing.T) {
		dir := t.TempDir()
		test(t, dir, filepath.Join(dir, "a.json"), wellKnown)
	})
	t.Run("directory", func(t *testing.T) {
		dir := t.TempDir()
		test(t, dir, dir, "/a")
	})
}

func TestEveryWayOfSavingIsFollowed(t *testing.T) {
	eachMode(t, func(t *testing.T, dir, served, path string) {
		write(dir, map[string]string{"a.json": named("V0")})
		site, _ := open(served)
		file := filepath.Join(dir, "a.json")
		swapConfigMap := func(version, text string) {
			write(dir, map[string]string{".." + version + "/a.json": text})
			check(os.Symlink(".."+version, filepath.Join(dir, "..data_tmp")))
			check(os.Rename(filepath.Join(dir, "..data_tmp"), filepath.Join(dir, "..data")))
		}
		for i, save := range []func(text string){
			func(text string) { // in place, within one tick of a coarse clock
				before := must(os.Stat(file)).ModTime()
				write(dir, map[string]string{"a.json": text})
				check(os.Chtimes(file, before, before))
			},
			func(text string) { // to another file, renamed over it
				write(dir, map[string]string{"a.tmp": text})
				check(os.Rename(filepath.Join(dir, "a.tmp"), file))
			},
			func(text string) { // after the old one was moved away
				check(os.Rename(file, file+"~"))
				must(site.Refresh())
				must(site.Refresh())
				wantName(t, site, path, "V2")
				write(dir, map[string]string{"a.json": text})
			},
			func(text string) {
				swapConfigMap("1", text)
				check(os.Remove(file))
				check(os.Symlink("..data/a.json", file))
				check(os.Chtimes(file, time.Unix(1, 0), time.Unix(1, 0)))
			},
			func(text string) { // of the same size and time
				swapConfigMap("2", text)
				check(os.Chtimes(file, time.Unix(1, 0), time.Unix(1, 0)))
			},
		} {
			name := fmt.Sprint("V", i+1)
			save(named(name))
			if outcomes := must(site.Refresh()); len(outcomes) != 1 || outcomes[0].Err != nil {
				t.Errorf("%s: %+v", name, outcomes)
			}
			wantName(t, site, path, name)
		}
	})
}

func TestABrokenEditIsReportedOnceAndChangesNothing(t *testing.T) {
	eachMode(t, func(t *testing.T, dir, served, path string) {
		write(dir, map[string]string{"a.json": named("Good")})
		site, _ := open(served)
		for _, broken := range []string{"", named("Cut")[:900], "{}", failingLint()} {
			write(dir, map[string]string{"a.json": broken})
			if outcomes := slices.Concat(must(site.Refresh()), must(site.Refresh())); len(outcomes) != 1 || outcomes[0].Err == nil || !outcomes[0].Kept {
				t.Errorf("%.20q: %+v", broken, outcomes)
			}
			wantName(t, site, path, "Good")
		}
		write(dir, map[string]string{"a.json": named("Mended")})
		must(site.Refresh())
		wantName(t, site, path, "Mended")
	})
}

func TestCardsComeAndGo(t *testing.T) {
	t.Parallel()
	dir := write(t.TempDir(), map[string]string{"cards/a.json": named("A"), "cards/b.json": named("B")}) + "/cards"
	site, _ := open(dir)
	write(dir, map[string]string{"new/c.json": named("C"), "a/agent-card.json": named("Heir")})
	must(site.Refresh())
	wantName(t, site, "/new/c", "C")
	wantName(t, site, "/a", "A")

	check(errors.Join(os.Remove(dir+"/a.json"), os.Remove(dir+"/b.json")))
	await(t, site)
	time.Sleep(10 * time.Millisecond) // the two went a moment apart
	must(site.Refresh())
	wantName(t, site, "/a", "Heir")
	wantName(t, site, "/b", "")
	if entries := must(ard.Parse(get(site, ard.CatalogPath).Body.Bytes())).Entries; len(entries) != 2 {
		t.Errorf("listed: %+v", entries)
	}

	check(os.Rename(dir, dir+".away"))
	if _, err := site.Refresh(); err == nil {
		t.Error("the directory's loss went unreported")
	}
	wantName(t, site, "/a", "Heir")
}

func TestNoRequestFailsOrSeesHalfACardWhileTheFileIsRewritten(t *testing.T) {
	t.Parallel()
	texts := []string{named("Even"), named("Odd, and longer")}
	file := filepath.Join(write(t.TempDir(), map[string]string{"a.json": texts[0]}), "a.json")
	site, _ := open(file)
	server := httptest.NewServer(site)
	defer server.Close()
	var done atomic.Bool
	var seen [2]atomic.Int32
	var running sync.WaitGroup
	for range 4 {
		running.Go(func() {
			for !done.Load() {
				response := must(server.Client().Get(server.URL + wellKnown))
				body := must(io.ReadAll(response.Body))
				response.Body.Close()
				if i := slices.Index(texts, string(body)); i >= 0 {
					seen[i].Add(1)
				} else if !done.Swap(true) {
					t.Errorf("%s: %s", response.Status, body)
				}
			}
		})
	}
	for i := 1; !done.Load() && (i < 50 || seen[0].Load() == 0 || seen[1].Load() == 0); i++ {
		out := must(os.Create(file))
		for part := range slices.Chunk([]byte(texts[i%2]), 1000) {
			must(site.Refresh())
			must(out.Write(part))
		}
		check(out.Close())
		must(site.Refresh())
		if !bytes.Equal(get(site, wellKnown).Body.Bytes(), []byte(texts[i%2])) {
			t.Errorf("edit %d is not served", i)
			break
		}
	}
	done.Store(true)
	running.Wait()
}

func TestACopyUnderTheLegacyNameIsNoFaultUntilItDiffers(t *testing.T) {
	dir := write(t.TempDir(), map[string]string{"a/agent-card.json": named("A"), "a/agent.json": named("A")})
	site, outcomes := open(dir)
	if len(outcomes) != 1 || outcomes[0].Err != nil {
		t.Errorf("at the start: %+v", outcomes)
	}
	write(dir, map[string]string{"a/agent.json": named("Other")})
	if outcomes := must(site.Refresh()); len(outcomes) != 1 || outcomes[0].Err == nil {
		t.Errorf("after the edit: %+v", outcomes)
	}
	wantName(t, site, "/a", "A")
}

func TestAConfigMapWithNestedPathsIsFollowed(t *testing.T) {
	for _, mount := range []string{"", "/ops"} {
		dir := write(t.TempDir(), map[string]string{"cards/top.json": named("Top"), "private/a.json": named("Private")})
		at := filepath.Join(dir, "cards", mount)
		swap := func(version string) {
			write(at, map[string]string{".." + version + "/team/deep/a.json": named(version)})
			check(os.Symlink(".."+version, at+"/..data_tmp"))
			check(os.Rename(at+"/..data_tmp", at+"/..data"))
		}
		swap("V1")
		check(errors.Join(os.Symlink("..data/team", at+"/team"), os.Symlink(dir+"/private", at+"/other")))
		site, _ := open(dir + "/cards")
		wantName(t, site, mount+"/team/deep/a", "V1")
		wantName(t, site, mount+"/other/a", "")

		swap("V2")
		check(os.RemoveAll(at + "/..V1"))
		must(site.Refresh())
		wantName(t, site, mount+"/team/deep/a", "V2")
		if site.Len() != 2 {
			t.Errorf("%d cards are served, want 2", site.Len())
		}
	}
}
