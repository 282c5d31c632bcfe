package cli_test

import (
	"bufio"
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/catalogtest"
	"github.com/agentcard/agentcard/internal/catalog/client"
)

// A liveCatalog is a database on which a test runs real processes.
type liveCatalog struct {
	*testing.T
	db, token string
}

func onEachDatabase(t *testing.T, test func(*liveCatalog)) {
	for name, address := range map[string]func(testing.TB) string{
		"sqlite": catalogtest.SQLite, "postgres": func(t testing.TB) string { return catalogtest.NewCluster(t).Database(t) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := &liveCatalog{T: t, db: address(t)}
			// It is closed again so that, on SQLite, each process has to recover from the one before.
			first := catalogtest.Open(t, c.db, catalog.Options{})
			token, err := first.CreateToken(catalogtest.Context(t), catalog.TokenRequest{Name: "test", Role: catalog.Write})
			c.check(err)
			c.check(first.Close())
			c.token = token.Secret
			test(c)
		})
	}
}

func (c *liveCatalog) check(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *liveCatalog) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(c.Context(), "agentcard", append([]string{"catalog", "--db", c.db}, args...)...)
	cmd.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	return cmd
}

func (c *liveCatalog) serve() (*exec.Cmd, *client.Client) {
	cmd := c.command("serve", "--addr", "127.0.0.1:0")
	stdout, err := cmd.StdoutPipe()
	c.check(err)
	c.check(cmd.Start())
	line, err := bufio.NewReader(stdout).ReadString('\n')
	c.check(err)
	remote, err := client.New(strings.TrimSpace(line), c.token)
	c.check(err)
	return cmd, remote
}

func versionedCard(agent int, version string) []byte {
	return fmt.Appendf(nil, `{"name":"a%d","version":%q,"url":"https://example.com/%[1]d","skills":[{"id":"s","name":"S","tags":[%[2]q]}]}`, agent, version)
}

// An acknowledgement is a result that a caller has seen.
type acknowledgement struct {
	id       string
	revision int
	card     []byte
}

// verify checks that every acknowledged card is there, and that nothing is half there. It returns the number of revisions.
func (c *liveCatalog) verify(acknowledged []acknowledgement) int {
	ctx := catalogtest.Context(c)
	reader := catalogtest.Open(c, c.db, catalog.Options{})
	for _, a := range acknowledged {
		if data, err := reader.Export(ctx, a.id, a.revision); err != nil || !bytes.Equal(data, a.card) {
			c.Fatalf("revision %d of %s is %s (%v), want %s", a.revision, a.id, data, err, a.card)
		}
	}
	page, err := reader.List(ctx, catalog.ListQuery{Limit: catalog.MaxLimit})
	c.check(err)
	revisions := 0
	for _, agent := range page.Agents {
		revisions += agent.Revision
		tagged, err := reader.List(ctx, catalog.ListQuery{Filter: catalog.Filter{"tag": {agent.Version}}})
		c.check(err)
		latest, err := reader.Export(ctx, agent.ID, 0)
		c.check(err)
		if tagged.Total == 0 || !bytes.Contains(latest, []byte(strconv.Quote(agent.Version))) {
			c.Errorf("the summary, the filters and the card of %s disagree", agent.ID)
		}
	}
	// A restore insists that each agent has all its revisions, in order.
	var backup bytes.Buffer
	c.check(reader.Backup(ctx, &backup))
	totals, err := catalogtest.Open(c, catalogtest.SQLite(c), catalog.Options{}).Restore(ctx, &backup)
	c.check(err)
	if *totals != (catalog.Totals{Agents: page.Total, Revisions: revisions, Changes: revisions, Tokens: 1}) {
		c.Errorf("%d agents have %d revisions, but the database holds %+v", page.Total, revisions, *totals)
	}
	return revisions
}

func TestCatalogLosesNothingToKill9(t *testing.T) {
	onEachDatabase(t, func(c *liveCatalog) {
		random := rand.New(rand.NewPCG(9, 9))
		var acknowledged []acknowledgement
		for round := range 50 {
			process, remote := c.serve()
			for batch, start := 0, time.Now(); ; batch, start = batch+1, time.Now() {
				var request catalog.ImportRequest
				for i := range 8 {
					request.Items = append(request.Items, catalog.Item{Card: versionedCard(random.IntN(20+round), fmt.Sprint(round, ".", batch, ".", i))})
				}
				results, err := remote.Import(c.Context(), request)
				if err != nil && batch > 0 {
					break
				}
				c.check(err)
				for i, result := range results {
					acknowledged = append(acknowledged, acknowledgement{result.ID, result.Revision, request.Items[i].Card})
				}
				if batch == 0 { // at any point of the next batches, however fast the machine
					time.AfterFunc(time.Duration(random.Int64N(int64(time.Since(start)))), func() { _ = process.Process.Kill() })
				}
			}
			_ = process.Wait()
		}
		c.Logf("%d acknowledged, %d stored", len(acknowledged), c.verify(acknowledged))
	})
}

func TestCatalogWritersOfOneAgentMakeOneHistory(t *testing.T) {
	onEachDatabase(t, func(c *liveCatalog) {
		const each = 6
		results := make(chan acknowledgement, 4*each)
		var writers sync.WaitGroup
		for writer := range 2 {
			process, remote := c.serve()
			writers.Go(func() {
				for i := range each {
					data, cmd := versionedCard(0, fmt.Sprint("command.", writer, ".", i)), c.command("import", "-")
					cmd.Stdin = bytes.NewReader(data)
					output, err := cmd.CombinedOutput()
					match := regexp.MustCompile(`revision (\d+)`).FindSubmatch(output)
					if err != nil || match == nil {
						c.Errorf("the command failed: %v: %s", err, output)
						return
					}
					revision, _ := strconv.Atoi(string(match[1]))
					results <- acknowledgement{"example-com/a0", revision, data}
				}
			})
			writers.Go(func() {
				for i := range each {
					data := versionedCard(0, fmt.Sprint("server.", writer, ".", i))
					answer, err := remote.Import(c.Context(), catalog.ImportRequest{Items: []catalog.Item{{Card: data}}})
					if err != nil {
						c.Error(err)
						break
					}
					results <- acknowledgement{answer[0].ID, answer[0].Revision, data}
				}
			})
			defer func() {
				if c.check(process.Process.Signal(syscall.SIGTERM)); process.Wait() != nil {
					c.Error("the server didn't stop cleanly")
				}
			}()
		}
		writers.Wait()
		close(results)
		var acknowledged []acknowledgement
		for a := range results {
			acknowledged = append(acknowledged, a)
		}
		if revisions := c.verify(acknowledged); revisions != 4*each {
			c.Errorf("%d revisions, want %d", revisions, 4*each)
		}
	})
}
