package cli

import (
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/mcp"
	"github.com/agentcard/agentcard/internal/catalog/search"
	"github.com/agentcard/agentcard/internal/catalog/server"
	"github.com/agentcard/agentcard/internal/catalog/web"
	"github.com/agentcard/agentcard/internal/httpserve"
)

func (c *catalogApp) serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the catalog's pages and API, and keep its cards fresh",
		Long:  "On loopback with SQLite, it needs no token until you make the first. Otherwise every caller needs one.",
		Example: `  agentcard catalog serve
  agentcard catalog --db postgres://catalog@db/catalog serve --addr :8080`,
		Args: wantArgs(0, 0, "no arguments"),
	}
	address, flags := addrFlag(cmd, "127.0.0.1:8090"), cmd.Flags()
	tlsFlags(cmd, address)
	openReading := flags.Bool("open-reading", false, "let anyone read without a token")
	refreshEvery := flags.Duration("refresh-every", catalog.DefaultRefreshEvery, "the time between two fetches of a card")
	logFormat := choiceFlag(cmd, "log-format", "text", "how to write the log", "text", "json")
	logLevel := choiceFlag(cmd, "log-level", "info", "the least that is logged; debug adds every read", "debug", "info", "warn", "error")
	cmd.RunE = func(*cobra.Command, []string) error {
		if c.server != "" {
			return usagef("serve works on a database; give --db, and not --server")
		}
		chosen, err := c.catalogSettings()
		if err != nil {
			return err
		}
		if chosen.OpenReading = chosen.OpenReading || *openReading; flags.Changed("refresh-every") {
			chosen.RefreshEvery = *refreshEvery
		}
		return c.serve(address, chosen, c.logger(*logFormat, *logLevel))
	}
	return cmd
}

func (c *catalogApp) logger(format, level string) *slog.Logger {
	options := &slog.HandlerOptions{Level: map[string]slog.Level{"debug": slog.LevelDebug, "warn": slog.LevelWarn, "error": slog.LevelError}[level]}
	if format == "json" {
		return slog.New(slog.NewJSONHandler(c.stderr, options))
	}
	return slog.New(slog.NewTextHandler(c.stderr, options))
}

func (c *catalogApp) serve(address *httpserve.Options, chosen *catalog.Settings, log *slog.Logger) error {
	options, err := chosen.Options()
	if err == nil {
		options.Webhook, err = chosen.ReadWebhook()
	}
	if err != nil {
		return usageError{err}
	}
	listener, err := c.listen(address)
	if err != nil {
		return err
	}
	defer listener.Close()
	opened, err := c.openDatabase(options)
	if err != nil {
		return err
	}
	defer opened.Close()
	s := server.New(opened, server.Options{Loopback: listener.IsLoopback(), OpenReading: chosen.OpenReading, Version: version(), Log: log})
	for _, mount := range []func(*server.Server) error{search.Mount, mcp.Mount, web.Mount} {
		if err := mount(s); err != nil {
			return err
		}
	}
	jobs, err := s.Jobs(c.ctx)
	if err != nil {
		return err
	}
	if hasTokens, err := opened.IsLocked(c.ctx); err == nil && !hasTokens && (opened.IsShared() || !listener.IsLoopback()) {
		log.Warn("callers need a token, and there is none yet; run `agentcard catalog token create NAME --role admin` with the same --db")
	}
	return c.runServer(listener, s, jobs...)
}
