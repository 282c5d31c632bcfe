package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/internal/builder"
	"github.com/agentcard/agentcard/internal/httpserve"
	"github.com/agentcard/agentcard/internal/report"
)

func (a *app) builderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "builder [FILE]",
		Short: "Write a card in the browser, with lint beside every field",
		Long: `Serves a form that builds the card as you type. It runs wholly in the browser, and sends nothing anywhere.
With FILE it opens that card, and Save writes it back. The page's address then holds a secret, so don't share it.`,
		Example: `  agentcard builder
  agentcard builder agent-card.json
  agentcard builder --export public/builder    # the same page, as a static site`,
		Args: wantArgs(0, 1, "one card's file, or nothing to start from a sample"),
	}
	// A fixed port, because the browser keeps a draft for one origin.
	listening := addrFlag(cmd, "127.0.0.1:4242")
	noOpen := cmd.Flags().Bool("no-open", false, "only print the URL, and start no browser")
	export := cmd.Flags().String("export", "", "write the page to this `directory` as a static site, and don't serve")
	format := formatFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if *export != "" {
			if len(args) > 0 {
				return usagef("--export writes the page alone, so give no FILE")
			}
			return a.exportBuilder(*export, *format)
		}
		handler, path := builder.Handler(), ""
		if len(args) > 0 {
			editor, err := a.fileEditor(args[0], *format)
			if editor == nil {
				return err
			}
			handler, path = editor, editor.Path()
		}
		server, err := a.listen(listening)
		if err != nil && !cmd.Flags().Changed("addr") {
			server, err = a.listen(&httpserve.Options{Addr: "127.0.0.1:0"})
		}
		if err != nil {
			return err
		}
		server.URL += path
		return a.serveBuilder(server, handler, !*noOpen)
	}
	return cmd
}

func (a *app) fileEditor(path, format string) (*builder.FileEditor, error) {
	if isStream(path) {
		return nil, usagef("give a file, which Save can write back to; `agentcard fetch` saves a card from a URL")
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, usagef("%s is a directory; give one card's file", path)
	}
	in, err := a.readCard(path)
	if err != nil {
		return nil, err
	}
	if in.Err != nil {
		return nil, a.refuse(in.Path, in.Err, format)
	}
	severities, err := a.settings.Severities(in.Path)
	if err != nil {
		return nil, err
	}
	return builder.EditFile(in.Path, severities), nil
}

func (a *app) serveBuilder(server *httpserve.Server, handler http.Handler, open bool) error {
	defer server.Close()
	return a.runServer(server, handler, func(context.Context) {
		a.notef("The builder is at that address until you press Ctrl+C.")
		if !open {
			return
		}
		browser.Stdout, browser.Stderr = nil, nil // stdout is for the address, and openers are noisy
		go func() {                               // not waited for: some openers return only when the browser closes
			if browser.OpenURL(server.URL) != nil {
				a.notef("No browser opened; open the address above in one.")
			}
		}()
	})
}

func (a *app) exportBuilder(dir, format string) error {
	files, err := builder.Export(dir)
	if errors.Is(err, builder.ErrForeignFile) {
		return usageError{err}
	}
	if err != nil {
		return err
	}
	if format == "json" {
		return a.printJSON(map[string]any{"directory": dir, "files": files})
	}
	summary := fmt.Sprintf("Exported the builder to %s. Any static web server can serve it, under any path.", filepath.Clean(dir))
	return a.print([]byte(report.Safe(summary) + "\n"))
}
