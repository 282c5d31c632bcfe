package cli_test

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/agentcard/agentcard/internal/testenv"
)

// A repository is a scratch git repository.
type repository struct {
	*testing.T
	dir string
}

func newRepository(t *testing.T) repository {
	testenv.Program(t, "git")
	r := repository{t, t.TempDir()}
	r.git("init", "-q", "-b", "main")
	return r
}

func (r repository) command(args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = r.dir
	// Inside a git hook, the GIT_ variables would lead to the developer's own repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GIT") })
	cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GORACE=atexit_sleep_ms=0")
	return cmd
}

func (r repository) git(args ...string) string {
	out, err := r.command(append([]string{"git", "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		r.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// commit writes the example card, with some replacements made, and commits it.
func (r repository) commit(name string, replacements ...string) string {
	text := strings.NewReplacer(replacements...).Replace(readText(r.T, testenv.Repo("examples", "recipe.json")))
	if err := os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o600); err != nil {
		r.Fatal(err)
	}
	r.git("add", ".")
	r.git("commit", "-q", "-m", "change a card")
	return r.git("rev-parse", "HEAD")
}

func (r repository) clone(branch string, flags ...string) repository {
	clone := repository{r.T, r.TempDir()}
	clone.git(append([]string{"clone", "-q", "-b", branch, "file://" + filepath.ToSlash(r.dir), "."}, flags...)...)
	return clone
}

func readText(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func readYAML(t *testing.T, name string, into any) {
	if err := yaml.Unmarshal([]byte(readText(t, testenv.Repo(name))), into); err != nil {
		t.Fatal(err)
	}
}

// An actionRun is what the shell steps of action.yml did.
type actionRun struct {
	failed, log, summary string
	context              map[string]string
}

// runAction does what GitHub's runner does with the shell steps. given holds inputs and the event, by their expressions.
func (r repository) runAction(event string, given map[string]string) actionRun {
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				ID, Run string
				Env     map[string]string
			}
		}
	}
	readYAML(r.T, "action.yml", &action)
	run, temp := actionRun{context: map[string]string{}}, r.TempDir()
	for name, input := range action.Inputs {
		run.context["inputs."+name] = input.Default
	}
	run.context["inputs.binary"] = "agentcard"
	maps.Copy(run.context, given)
	summary := filepath.Join(temp, "summary")
	for _, step := range action.Runs.Steps {
		if step.Run == "" {
			continue
		}
		if strings.Contains(step.Run, "${{") {
			r.Errorf("step %s has an expression in its script", step.ID)
		}
		outputs := filepath.Join(temp, step.ID)
		cmd := r.command(testenv.Program(r.T, "bash"), "-eo", "pipefail", "-c", `touch "$GITHUB_OUTPUT" "$GITHUB_STEP_SUMMARY"; `+step.Run)
		cmd.Env = append(cmd.Env, "GITHUB_ACTION_PATH="+testenv.Repo(), "RUNNER_TEMP="+temp, "GITHUB_OUTPUT="+outputs,
			"GITHUB_STEP_SUMMARY="+summary, "GITHUB_EVENT_NAME="+event, "GITHUB_SHA="+given["github.sha"])
		for name, expression := range step.Env {
			value := ""
			for term := range strings.SplitSeq(strings.Trim(expression, "${} "), " || ") {
				value = cmp.Or(value, run.context[term])
			}
			cmd.Env = append(cmd.Env, name+"="+value)
		}
		out, err := cmd.CombinedOutput()
		if run.log += string(out); err != nil {
			run.failed = strings.TrimSpace(run.failed + " " + step.ID)
		}
		for line := range strings.Lines(readText(r.T, outputs)) {
			name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
			run.context["steps."+step.ID+".outputs."+name] = value
		}
	}
	run.summary = readText(r.T, summary)
	return run
}

func TestAction(t *testing.T) {
	const odd, baseSHA = "-a $(touch x) card.json", "github.event.pull_request.base.sha"
	origin := newRepository(t)
	origin.commit(odd)
	first := origin.commit("agent-card.json")
	origin.git("switch", "-qc", "harmless")
	origin.commit("agent-card.json", "Find a recipe", "##[error]Find")
	origin.git("switch", "-qc", "breaking", "main")
	origin.commit(odd, `"streaming": true`, `"streaming": "no"`)
	origin.git("switch", "-q", "main")
	tip := origin.commit("later.json")
	merged := map[string]string{}
	for _, branch := range []string{"harmless", "breaking"} {
		origin.git("switch", "-qc", branch+"-merged", "main")
		origin.git("merge", "-q", "--no-ff", "-m", "merge", branch)
		merged[branch] = origin.git("rev-parse", "HEAD")
	}
	type given = map[string]string
	for _, test := range []struct {
		name, event     string
		checkout        repository
		given           given
		failed, summary string
	}{
		{"push", "push", origin.clone("main", "--depth=1"), nil, "", ""},
		{"pull request whose base has moved on", "pull_request", origin.clone("harmless-merged", "--depth=1"),
			given{baseSHA: first, "github.sha": merged["harmless"]}, "", "0 breaking changes, 0 warnings, 1 info. 3 cards"},
		{"pull request's own branch", "pull_request", origin.clone("harmless"), given{baseSHA: tip}, "", "0 breaking changes, 0 warnings, 1 info. 2 cards"},
		{"breaking pull request", "pull_request", origin.clone("breaking-merged", "--depth=1"),
			given{baseSHA: tip, "github.sha": merged["breaking"], "inputs.paths": " " + odd + "\r\n\nlater.json\n"}, "lint diff", "turned off"},
		{"report only", "push", origin.clone("breaking", "--depth=1"),
			given{"inputs.base": "main", "inputs.fail-on": "never", "inputs.diff-fail-on": "never"}, "", "`later.json` (deleted)"},
		{"unknown base", "push", origin.clone("main"), given{"inputs.base": "--upload-pack=touch x"}, "diff", ""},
	} {
		run := test.checkout.runAction(test.event, test.given)
		if run.failed != test.failed || !strings.Contains(run.summary, test.summary) || (run.summary == "") != (test.summary == "") {
			t.Errorf("%s: the steps %q failed, want %q, and a summary with %q\n%s", test.name, run.failed, test.failed, test.summary, run.log)
		}
		if changed := test.checkout.git("status", "--porcelain"); changed != "" {
			t.Errorf("%s: the checkout changed: %s", test.name, changed)
		}
		var sarif struct{ Runs []struct{ Results []any } }
		if err := json.Unmarshal([]byte(readText(t, run.context["steps.lint.outputs.sarif-file"])), &sarif); err != nil ||
			len(sarif.Runs[0].Results) == 0 || len(sarif.Runs[0].Results) != strings.Count(run.log, " file=") {
			t.Errorf("%s: the SARIF %v (%v) doesn't match the annotations\n%s", test.name, sarif, err, run.log)
		}
		if before, _, _ := strings.Cut(run.log, "::stop-commands::"); strings.Contains(before, "##[") {
			t.Errorf("%s: a card's text is a workflow command\n%s", test.name, run.log)
		}
		if run.summary != "" && readText(t, run.context["steps.diff.outputs.diff-file"]) != run.summary {
			t.Errorf("%s: diff-file is not the summary", test.name)
		}
	}
}

// TestPreCommitHooks runs each hook as pre-commit does, on a card that lost a capability through a wrong type.
func TestPreCommitHooks(t *testing.T) {
	var hooks []struct {
		ID, Entry, Files string
		Args             []string
	}
	readYAML(t, ".pre-commit-hooks.yaml", &hooks)
	want := map[string]string{"agentcard-lint": "1 error", "agentcard-fix": "1 fixed", "agentcard-diff": "streaming: turned off"}
	for _, hook := range hooks {
		r := newRepository(t)
		r.commit("agent-card.json")
		r.commit("agent-card.json", `"streaming": true`, `"streaming": "False"`)
		r.git("reset", "-q", "--soft", "HEAD~")
		args := append(strings.Fields(hook.Entry), hook.Args...)
		for _, name := range []string{"agent-card.json", "package.json", "user-agent.json"} {
			if hook.Files != "" && regexp.MustCompile(hook.Files).MatchString(name) {
				args = append(args, name)
			}
		}
		out, err := r.command(args...).CombinedOutput()
		if !strings.Contains(string(out), want[hook.ID]) || (err == nil) != (hook.ID == "agentcard-fix") {
			t.Errorf("%s: %v\n%s", hook.ID, err, out)
		}
		delete(want, hook.ID)
	}
	if len(want) > 0 {
		t.Errorf("hooks are missing: %v", want)
	}
}
