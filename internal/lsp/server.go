// Package lsp is a language server for Agent Cards: lint's findings and fixes, and help and completion from internal/spec.
package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/agentcard/agentcard/internal/settings"
)

// Options adjust [Serve].
type Options struct {
	// Version is the program's, for the editor's log.
	Version string
	// Settings, if set, hold for every card in place of the nearest settings file.
	Settings *settings.Settings
}

// ErrNoShutdown is the protocol's unclean end: the editor said exit without asking for a shutdown first.
var ErrNoShutdown = errors.New("the editor ended the session without a shutdown")

// A server handles one message at a time, so nothing in it needs a lock.
type server struct {
	Options
	stream    jsonrpc2.Stream
	client    clientCapabilities
	documents map[string]*document
	started   bool
	shutDown  bool
}

// Serve answers an editor until it says exit, its input ends, or ctx does.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &server{Options: options, documents: map[string]*document{}}
	s.stream = jsonrpc2.NewHeaderStream(struct {
		io.ReadCloser
		io.Writer
	}{io.NopCloser(in), out})
	requests := make(chan request, 64)
	go s.receive(ctx, requests)
	for {
		var r request
		select {
		case <-ctx.Done():
			return nil
		case r = <-requests:
		}
		switch {
		case r.method == protocol.MethodExit && !s.shutDown:
			return ErrNoShutdown
		case r.method == protocol.MethodExit:
			return nil
		case r.err != nil:
			if errors.Is(r.err, io.EOF) {
				return nil
			}
			return fmt.Errorf("the input is not the Language Server Protocol; this command is for an editor to start: %w", r.err)
		}
		if err := s.answer(ctx, r); err != nil {
			return err
		}
		// When typing outruns the linter, only the latest text is checked.
		if r.method != protocol.MethodTextDocumentDidChange || len(requests) == 0 {
			if err := s.publish(ctx); err != nil {
				return err
			}
		}
	}
}

// A request is a call, a notification (whose id is not valid), or the error that ended the input.
type request struct {
	id     jsonrpc2.ID
	method string
	params []byte
	err    error
}

// receive copies each message, since the stream reuses its buffer.
func (s *server) receive(ctx context.Context, requests chan<- request) {
	for {
		message, _, err := s.stream.Read(ctx)
		r := request{err: err}
		switch m := message.(type) {
		case *jsonrpc2.Call:
			r = request{id: m.ID(), method: strings.Clone(m.Method()), params: slices.Clone(m.Params())}
			if text, ok := r.id.StringValue(); ok {
				r.id = jsonrpc2.NewStringID(strings.Clone(text))
			}
		case *jsonrpc2.Notification:
			r = request{method: strings.Clone(m.Method()), params: slices.Clone(m.Params())}
		}
		select {
		case requests <- r:
		case <-ctx.Done():
			return
		}
		if err != nil {
			return
		}
	}
}

func (s *server) answer(ctx context.Context, r request) error {
	result, failure := s.handle(ctx, r)
	if !r.id.IsValid() {
		return nil
	}
	data, err := protocol.Marshal(result)
	_, err = s.stream.Write(ctx, jsonrpc2.NewResponse(r.id, data, cmp.Or(failure, err)))
	return err
}

// params holds what the server reads of any method's parameters. The protocol package's own types
// respell URIs, which editors compare as text, and refuse a whole message for one odd capability.
type params struct {
	TextDocument struct {
		URI     string `json:"uri"`
		Version int32  `json:"version"`
		Text    string `json:"text"`
	} `json:"textDocument"`
	ContentChanges []struct {
		Text string `json:"text"`
	} `json:"contentChanges"`
	Position protocol.Position `json:"position"`
	Range    protocol.Range    `json:"range"`
	Context  struct {
		Only []protocol.CodeActionKind `json:"only"`
	} `json:"context"`
}

func (s *server) handle(ctx context.Context, r request) (any, error) {
	switch {
	case r.method == protocol.MethodInitialize && !s.started:
		return s.initialize(r.params), nil
	case !s.started:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "send initialize first")
	case s.shutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down")
	case r.method == protocol.MethodShutdown:
		s.shutDown = true
		return nil, nil
	case r.method == protocol.MethodInitialized:
		return nil, s.watchSettings(ctx)
	case r.method == protocol.MethodTextDocumentDidSave, r.method == protocol.MethodWorkspaceDidChangeWatchedFiles:
		for _, d := range s.documents { // the settings may have changed
			d.stale = true
		}
		return nil, nil
	}
	method := documentMethod(r.method)
	if method == nil {
		return nil, jsonrpc2.NewError(jsonrpc2.MethodNotFound, "the server has no method "+r.method)
	}
	var p params
	if err := json.Unmarshal(r.params, &p, jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	uri := p.TextDocument.URI
	if r.method == protocol.MethodTextDocumentDidOpen {
		s.documents[uri] = &document{uri: uri}
	}
	if s.documents[uri] == nil {
		return nil, nil
	}
	return method(s, s.documents[uri], &p), nil
}

func documentMethod(name string) func(*server, *document, *params) any {
	switch name {
	case protocol.MethodTextDocumentDidOpen, protocol.MethodTextDocumentDidChange:
		return (*server).update
	case protocol.MethodTextDocumentDidClose:
		return (*server).close
	case protocol.MethodTextDocumentCodeAction:
		return (*server).codeActions
	case protocol.MethodTextDocumentCompletion:
		return (*server).complete
	case protocol.MethodTextDocumentHover:
		return (*server).hover
	case protocol.MethodTextDocumentDocumentSymbol:
		return (*server).outline
	}
	return nil
}

func (s *server) update(d *document, p *params) any {
	text := p.TextDocument.Text
	if len(p.ContentChanges) > 0 {
		text = p.ContentChanges[len(p.ContentChanges)-1].Text
	}
	d.set(text, p.TextDocument.Version)
	return nil
}

func (s *server) close(d *document, _ *params) any {
	d.closed, d.stale = true, true
	return nil
}
