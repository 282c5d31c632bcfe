package interop_test

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/internal/cli"
)

const ledger = "testdata/ledger.json"

func run(t *testing.T, args ...string) {
	t.Helper()
	if code := cli.Run(t.Context(), args, nil, io.Discard, t.Output()); code != 0 {
		t.Fatalf("%q exits %d", args, code)
	}
}

// serve runs until the test ends, and returns its URL and what it said at the start.
func serve(t *testing.T, args ...string) (url, log string) {
	t.Helper()
	var stderr bytes.Buffer
	reader, stdout := io.Pipe()
	exit := make(chan int, 1)
	go func() {
		exit <- cli.Run(t.Context(), append([]string{"serve", "--addr", "127.0.0.1:0"}, args...), nil, stdout, &stderr)
		stdout.Close()
	}()
	line, err := bufio.NewReader(reader).ReadString('\n')
	if err != nil {
		t.Fatalf("serve exits %d: %s", <-exit, &stderr)
	}
	t.Cleanup(func() {
		if code := <-exit; code != 0 {
			t.Errorf("a stopped server exits %d", code)
		}
	})
	return strings.TrimSpace(line), stderr.String()
}

func ledgerFor(sdk string) view {
	return view{
		Endpoint:     "https://ledger.example.com/v" + sdk[len(sdk)-3:][:1],
		Schemes:      map[string]string{"bearer": "Bearer", "oauth": "https://auth.example.com/token"},
		Requirements: []map[string][]string{{"bearer": {}}, {"oauth": {"read"}}},
	}
}

func expect(t *testing.T, sdk, base string, want view) {
	t.Run(sdk, func(t *testing.T) {
		t.Parallel()
		if got := resolve(t, sdk, base); !reflect.DeepEqual(got, want) {
			t.Errorf("at %s it sees\n%+v, want\n%+v", base, got, want)
		}
	})
}

var sdks = []string{"go-1.0", "go-0.3", "js-1.0", "js-0.3"}

func TestInitLintServe(t *testing.T) {
	for speaks, sdk := range map[string]string{"1.0": "go-1.0", "0.3": "go-0.3"} {
		file := filepath.Join(t.TempDir(), "agent-card.json")
		run(t, "init", file, "--name", "Tides", "--description", "Predicts the tides for Atlantic ports.", "--url", "https://tides.example.com/a2a", "--auth", "bearer", "--speaks", speaks)
		run(t, "lint", file)
		url, _ := serve(t, file)
		expect(t, sdk, url, view{Endpoint: "https://tides.example.com/a2a", Schemes: map[string]string{"bearer": "Bearer"}, Requirements: []map[string][]string{{"bearer": {}}}})
	}
}

func TestEverySDKReadsOneSourceWithItsAuth(t *testing.T) {
	url, _ := serve(t, ledger)
	for _, sdk := range sdks {
		expect(t, sdk, url, ledgerFor(sdk))
	}
}

func TestEachSDKCallsItsOwnVersionWhicheverComesFirst(t *testing.T) {
	file := filepath.Join(t.TempDir(), "card.json")
	swapped := strings.NewReplacer(`/v1"`, `/v0"`, `/v0"`, `/v1"`, `"1.0"`, `"0.3"`, `"0.3"`, `"1.0"`).Replace(string(must(os.ReadFile(ledger))))
	if err := os.WriteFile(file, []byte(swapped), 0o644); err != nil {
		t.Fatal(err)
	}
	url, _ := serve(t, file)
	for _, sdk := range sdks {
		expect(t, sdk, url, ledgerFor(sdk))
	}
}

func TestEverySDKFindsItsAgentInADirectory(t *testing.T) {
	url, _ := serve(t, filepath.Dir(ledger))
	for _, sdk := range sdks {
		expect(t, sdk, url+"/ledger/", ledgerFor(sdk))
		if strings.HasPrefix(sdk, "go") {
			expect(t, sdk, url+"/ledger", ledgerFor(sdk))
		}
	}
}

func TestTheStartNamesExactlyTheSDKsThatRejectTheSignature(t *testing.T) {
	key := filepath.Join(t.TempDir(), "key.jwk")
	run(t, "keygen", "-o", key, "--jwks", key+"s")
	for _, forJS := range []bool{false, true} {
		args := []string{ledger, "--key", key}
		if forJS {
			args = append(args, "--for", "js-1.0")
		}
		url, log := serve(t, args...)
		if strings.Contains(log, "go-1.0 will reject") || strings.Contains(log, "js-1.0 will reject") == forJS {
			t.Errorf("%q says:\n%s", args, log)
		}
		for _, sdk := range sdks {
			want := ledgerFor(sdk)
			if want.Verified = sdk == "go-1.0"; sdk == "js-1.0" && forJS {
				want.Verified, want.Schemes = true, map[string]string{"bearer": "untyped", "oauth": "untyped"}
			}
			expect(t, sdk, url, want)
		}
	}
}
