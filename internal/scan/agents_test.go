package scan

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"iter"
	"log/slog"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	legacya2a "github.com/a2aproject/a2a-go/a2a"
	legacysrv "github.com/a2aproject/a2a-go/a2asrv"
	"github.com/a2aproject/a2a-go/a2asrv/eventqueue"
	legacypush "github.com/a2aproject/a2a-go/a2asrv/push"
	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/a2aproject/a2a-go/v2/a2asrv/push"

	"github.com/agentcard/agentcard/internal/testenv"
)

// goAgents and javaScriptAgents serve real agents at /GENERATION/CAPABILITIES/BINDING, where all
// capabilities are true or false, and the binding is rpc or rest. The test fails if an executor runs.

func goAgents(t *testing.T) string {
	mux, quiet := http.NewServeMux(), slog.New(slog.DiscardHandler)
	for _, on := range []bool{true, false} {
		enforcer, err := a2asrv.NewAgentCardEnforcer(&a2a.AgentCard{
			Capabilities:        a2a.AgentCapabilities{Streaming: on, PushNotifications: on, ExtendedAgentCard: on},
			SupportedInterfaces: []*a2a.AgentInterface{a2a.NewAgentInterface("/rpc", a2a.TransportProtocolJSONRPC), a2a.NewAgentInterface("/rest", a2a.TransportProtocolHTTPJSON)},
		})
		if err != nil {
			t.Fatal(err)
		}
		options := []a2asrv.RequestHandlerOption{a2asrv.WithLogger(quiet), a2asrv.WithCallInterceptors(enforcer)}
		legacyOptions := []legacysrv.RequestHandlerOption{legacysrv.WithLogger(quiet)}
		if on {
			options = append(options, a2asrv.WithPushNotifications(push.NewInMemoryStore(), push.NewHTTPPushSender(nil)), a2asrv.WithExtendedAgentCard(&a2a.AgentCard{}))
			legacyOptions = append(legacyOptions, legacysrv.WithPushNotifications(legacypush.NewInMemoryStore(), legacypush.NewHTTPPushSender(nil)), legacysrv.WithExtendedAgentCard(&legacya2a.AgentCard{}))
		}
		agent, rest := a2asrv.NewHandler(executor{t}, options...), fmt.Sprintf("/1.0/%v/rest", on)
		mux.Handle(fmt.Sprintf("/1.0/%v/rpc", on), a2asrv.NewJSONRPCHandler(agent))
		mux.Handle(rest+"/", http.StripPrefix(rest, a2asrv.NewRESTHandler(agent)))
		mux.Handle(fmt.Sprintf("/0.3/%v/rpc", on), legacysrv.NewJSONRPCHandler(legacysrv.NewHandler(legacyExecutor{t}, legacyOptions...)))
	}
	return serve(t, mux)
}

type executor struct{ t *testing.T }

func (e executor) Execute(context.Context, *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	e.t.Error("the 1.0 executor ran")
	return func(func(a2a.Event, error) bool) {}
}

func (e executor) Cancel(ctx context.Context, c *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return e.Execute(ctx, c)
}

type legacyExecutor struct{ t *testing.T }

func (e legacyExecutor) Execute(context.Context, *legacysrv.RequestContext, eventqueue.Queue) error {
	e.t.Error("the 0.3 executor ran")
	return nil
}

func (e legacyExecutor) Cancel(ctx context.Context, c *legacysrv.RequestContext, q eventqueue.Queue) error {
	return e.Execute(ctx, c, q)
}

func javaScriptAgents(t *testing.T) string {
	testenv.NodeModules(t)
	node := exec.Command("node", "testdata/agents.mjs")
	var log strings.Builder
	node.Stderr = &log
	stdout, err := node.StdoutPipe()
	if err != nil || node.Start() != nil {
		t.Fatal("can't start Node")
	}
	stop := func() {
		_ = node.Process.Kill()
		_ = node.Wait()
	}
	t.Cleanup(stop)
	url, err := bufio.NewReader(stdout).ReadString('\n')
	if url = strings.TrimSpace(url); err != nil {
		stop()
		t.Fatalf("the agents didn't start: %s", &log)
	}
	t.Cleanup(func() {
		r, err := http.Get(url + "/executions")
		if err != nil {
			t.Fatal(err)
		}
		defer r.Body.Close()
		if n, _ := io.ReadAll(r.Body); string(n) != "0" {
			t.Errorf("executors ran %s times", n)
		}
	})
	return url
}
