package scan

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/agentcard/agentcard/discover"
	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/internal/spec"
)

// An operation is a request that starts no work. These four are all that a probe can send.
type operation int

const (
	getTask operation = iota
	listPushConfigs
	subscribe
	getExtendedCard
)

// A spelling is an operation in one generation of the protocol.
type spelling struct {
	method, taskParameter string // JSON-RPC
	path                  string // HTTP+JSON, always by GET
}

func (o operation) spelling(legacy bool) spelling {
	if legacy {
		return [...]spelling{
			getTask:         {"tasks/get", "id", "/v1/tasks/{id}"},
			listPushConfigs: {"tasks/pushNotificationConfig/list", "id", "/v1/tasks/{id}/pushNotificationConfigs"},
			subscribe:       {"tasks/resubscribe", "id", "/v1/tasks/{id}:subscribe"},
			getExtendedCard: {"agent/getAuthenticatedExtendedCard", "", "/v1/card"},
		}[o]
	}
	return [...]spelling{
		getTask:         {"GetTask", "id", "/tasks/{id}"},
		listPushConfigs: {"ListTaskPushNotificationConfigs", "taskId", "/tasks/{id}/pushNotificationConfigs"},
		subscribe:       {"SubscribeToTask", "id", "/tasks/{id}:subscribe"},
		getExtendedCard: {"GetExtendedAgentCard", "", "/extendedAgentCard"},
	}[o]
}

// A caller sends operations to one interface.
type caller struct {
	client       *discover.Client
	url          *url.URL
	tenant       string
	extensions   []string // those that the card requires
	rest, legacy bool
	anonymous    bool
}

func (c caller) call(ctx context.Context, o operation) answer {
	r, err := c.client.Do(ctx, c.request(o))
	if err != nil {
		return answer{kind: noAnswer, err: err, shown: causeOf(err)}
	}
	return readAnswer(r, c.rest)
}

func (c caller) request(o operation) discover.Request {
	words, task := o.spelling(c.legacy), unknownTask()
	request := discover.Request{Method: http.MethodGet, URL: c.url.String(), Header: http.Header{}, Anonymous: c.anonymous}
	extensionsHeader := "X-A2A-Extensions"
	if !c.legacy { // a request without a version means 0.3
		extensionsHeader = "A2A-Extensions"
		request.Header.Set(versionHeader, spec.CurrentProtocol)
	}
	if c.extensions != nil {
		request.Header.Set(extensionsHeader, strings.Join(c.extensions, ","))
	}
	if o == subscribe {
		request.Header.Set("Accept", "text/event-stream, application/json")
	}
	params, base := map[string]string{}, strings.TrimRight(c.url.EscapedPath(), "/")
	if c.tenant != "" && !c.legacy {
		params["tenant"], base = c.tenant, base+"/"+url.PathEscape(c.tenant)
	}
	if c.rest {
		request.URL = at(c.url, base+strings.Replace(words.path, "{id}", task, 1))
		return request
	}
	if words.taskParameter != "" {
		params[words.taskParameter] = task
	}
	request.Method, request.Body = http.MethodPost, report.AppendJSON(nil, map[string]any{"jsonrpc": "2.0", "id": "agentcard-probe", "method": words.method, "params": params}, "")
	request.Header.Set("Content-Type", "application/json")
	return request
}

// unknownTask returns a new UUID, because some servers refuse an id of another shape before they look it up.
func unknownTask() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // it never fails
	b[6], b[8] = b[6]&0x0F|0x40, b[8]&0x3F|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// An answer is what a server's reply comes to.
type answer struct {
	kind answerKind
	// shown describes it without the server's own words, which may repeat a credential.
	shown string
	err   error
}

type answerKind int

const (
	unclear answerKind = iota
	noAnswer
	notA2A
	redirected
	success
	unauthenticated
	forbidden
	taskNotFound
	refused // the capability is off
	extensionRequired
	wrongVersion
	unknownMethod
)

// errorKind knows an error by its JSON-RPC code, or by its reason in HTTP+JSON 1.0.
func errorKind(name string) answerKind {
	switch name {
	case "-32001", "TASK_NOT_FOUND":
		return taskNotFound
	case "-32003", "PUSH_NOTIFICATION_NOT_SUPPORTED", "-32004", "UNSUPPORTED_OPERATION", "-32007", "EXTENDED_AGENT_CARD_NOT_CONFIGURED":
		return refused
	case "-32008", "EXTENSION_SUPPORT_REQUIRED":
		return extensionRequired
	case "-32009", "VERSION_NOT_SUPPORTED":
		return wrongVersion
	case "-32601", "METHOD_NOT_FOUND":
		return unknownMethod
	case "-31401", "UNAUTHENTICATED", "-31403", "UNAUTHORIZED": // the codes are the Go SDK's
		return unauthenticated
	}
	return unclear
}

func readAnswer(r *discover.Response, rest bool) answer {
	var root *jsondoc.Value
	if doc, err := jsondoc.Parse(r.Body); err == nil {
		root = doc.Root
	}
	failure := root.Get("error")
	names := []string{failure.Get("code").Text(), root.Get("code").Text()} // HTTP+JSON 0.3 has the code at the top
	for _, detail := range failure.Get("details").Elements() {
		names = append(names, detail.Get("reason").Str())
	}
	a := answer{shown: fmt.Sprintf("HTTP %d", r.Status)}
	if r.Status == http.StatusUnauthorized {
		a.kind = unauthenticated
		return a
	}
	for _, name := range names {
		if kind := errorKind(name); kind != unclear {
			return answer{kind: kind, shown: "the error " + name}
		}
	}
	isRPC := root.Get("jsonrpc") != nil
	switch {
	case r.Status == http.StatusForbidden:
		a.kind = forbidden
	case r.Status/100 == 3:
		a.kind, a.shown = redirected, shownURL(r.Header.Get("Location"))
	case bytes.Contains(bytes.ToLower(r.Body), []byte("task not found")) && (root != nil || r.Status == http.StatusNotFound):
		a.kind = taskNotFound // in a shape of the server's own
	case failure.Kind() == jsondoc.Object && isRPC:
		a.shown = "an error of its own"
		if code := failure.Get("code"); code.Kind() == jsondoc.Number {
			a.shown = fmt.Sprintf("the error %.12s", code.Text())
		}
	case r.Status == http.StatusOK && (isRPC || rest && root != nil && failure == nil):
		a.kind = success
	case r.Status == http.StatusOK && root == nil && len(r.Body) > 0:
		a.kind, a.shown = notA2A, "HTTP 200 with something other than JSON"
	case r.Status == http.StatusOK && root != nil && failure == nil:
		a.kind, a.shown = notA2A, "HTTP 200 with JSON that is no JSON-RPC"
	case r.Status == http.StatusMethodNotAllowed, r.Status == http.StatusNotFound && (!rest || root == nil && len(r.Body) > 0):
		a.kind = notA2A
	}
	return a
}
