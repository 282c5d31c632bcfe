package lsp

import (
	"context"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/agentcard/agentcard/internal/jsondoc"
	"github.com/agentcard/agentcard/internal/settings"
)

type clientCapabilities struct{ snippets, watchesFiles bool }

func (s *server) initialize(params []byte) *protocol.InitializeResult {
	if doc, err := jsondoc.Parse(params); err == nil {
		s.client = clientCapabilities{
			snippets:     doc.Root.At("/capabilities/textDocument/completion/completionItem/snippetSupport").IsTrue(),
			watchesFiles: doc.Root.At("/capabilities/workspace/didChangeWatchedFiles/dynamicRegistration").IsTrue(),
		}
	}
	s.started = true
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: source, Version: protocol.NewOptional(s.Version)},
		Capabilities: protocol.ServerCapabilities{
			// Cards are small, and with the whole text each time the server can't drift from the editor.
			TextDocumentSync:       &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: protocol.Boolean(true)},
			CodeActionProvider:     &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, fixAllKind}},
			CompletionProvider:     &protocol.CompletionOptions{TriggerCharacters: []string{`"`}},
			HoverProvider:          protocol.Boolean(true),
			DocumentSymbolProvider: protocol.Boolean(true),
		},
	}
}

// watchSettings asks the editor to say when a settings file changes. Its answer is of no interest.
func (s *server) watchSettings(ctx context.Context) error {
	if !s.client.watchesFiles {
		return nil
	}
	const registration = `{"registrations": [{"id": "settings", "method": "` + protocol.MethodWorkspaceDidChangeWatchedFiles +
		`", "registerOptions": {"watchers": [{"globPattern": "**/` + settings.FileName + `"}]}}]}`
	_, err := s.stream.Write(ctx, jsonrpc2.NewCall(jsonrpc2.NewNumberID(1), protocol.MethodClientRegisterCapability, []byte(registration)))
	return err
}
