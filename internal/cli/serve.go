package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/ard"
	"github.com/agentcard/agentcard/internal/httpserve"
	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/internal/serve"
	"github.com/agentcard/agentcard/internal/spec"
	"github.com/agentcard/agentcard/publish"
)

type serveRun struct {
	*app
	path    string
	options serve.Options
}

func (a *app) serveCommand() *cobra.Command {
	run := &serveRun{app: a, options: serve.Options{Settings: &a.settings}}
	cmd := &cobra.Command{
		Use:   "serve FILE|DIR",
		Short: "Serve cards so that every client can read them",
		Long: `Serves a card at both well-known paths, each client in the layout that it reads, and follows edits.
A directory's cards are at /NAME/, and are listed at ` + ard.CatalogPath + `.
A card that fails lint is not served, and a broken edit leaves the last good card up.`,
		Example: `  agentcard serve agent-card.json
  agentcard serve cards/ --addr :8080 --public-url https://agents.example.com --key private.jwk
  agentcard serve cards/ --public-url https://agents.example.com --export public/`,
		Args: wantArgs(1, 1, "one card's file, or a directory of cards"),
	}
	listening := addrFlag(cmd, "127.0.0.1:8080")
	tlsFlags(cmd, listening)
	flags := cmd.Flags()
	flags.StringVar(&run.options.PublicURL, "public-url", "", "the `URL` at which clients reach this server, for the listing and the JWKS")
	flags.StringVar(&run.options.BaseURL, "base-url", "", "move one unsigned card's endpoints to this `origin`")
	maxAge := flags.Duration("max-age", publish.DefaultMaxAge, "how long clients may keep a card; with 0 they ask every time")
	export := flags.String("export", "", "write static files and web server settings to this `directory`, and don't serve")
	key, signFor := keyFlags(cmd, "a private key to sign with"), forFlag(cmd)
	failOn := failOnFlag(cmd, "error")
	format := formatFlag(cmd)
	refuseEmpty(cmd, "export")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		run.path, run.options.FailOn, run.options.MaxAge = args[0], failOn(), cmp.Or(*maxAge, -1)
		signing, err := signFor("")
		if err != nil {
			return err
		}
		run.options.For = signing.For
		if run.options.Key, err = key.private(); err != nil {
			return err
		}
		if err := run.checkUsage(); err != nil {
			return err
		}
		if *export != "" {
			return run.export(*export, key.file, *format)
		}
		return run.serve(listening)
	}
	return cmd
}

func (r *serveRun) checkUsage() error {
	if isStream(r.path) {
		return usagef("give a file or a directory, whose edits can be followed; `agentcard fetch` saves a card from a URL")
	}
	if len(r.options.For) > 0 && r.options.Key == nil {
		return usagef("--for needs --key or --key-env")
	}
	for _, flag := range [][2]string{{"--public-url", r.options.PublicURL}, {"--base-url", r.options.BaseURL}} {
		if _, err := card.ParseBaseURL(flag[1]); err != nil && flag[1] != "" {
			return usagef("%s must look like https://agents.example.com, with no credentials or query", flag[0])
		}
	}
	if info, err := os.Stat(r.path); err == nil && info.IsDir() && r.options.BaseURL != "" {
		return usagef("--base-url moves one card's endpoints, and %s is a directory; --public-url gives this server's own address", r.path)
	}
	return nil
}

func (r *serveRun) serve(listening *httpserve.Options) error {
	server, err := r.listen(listening)
	if err != nil {
		return err
	}
	defer server.Close()
	if host, _, _ := net.SplitHostPort(listening.Addr); host != "" && !net.ParseIP(host).IsUnspecified() {
		r.options.PublicURL = cmp.Or(r.options.PublicURL, server.URL)
	}
	site, err := r.open()
	if site == nil {
		return err
	}
	r.exit = 0 // what was left out has been reported, and a stop is no failure
	if site.IsDir() {
		r.notef("serving %s, listed at %s%s", report.Count(site.Len(), "card"), server.URL, ard.CatalogPath)
	} else {
		r.notef("serving %s at %s%s", r.path, server.URL, spec.WellKnownPath)
	}
	return r.runServer(server, site, func(ctx context.Context) { site.Watch(ctx, r.reportEdits) })
}

func (r *serveRun) export(dir, keyFile, format string) error {
	if _, inside := serve.PlaceIn(dir, keyFile); inside && keyFile != "" {
		return usagef("%s holds the private key %s, and a web server would publish it; export to another folder", dir, keyFile)
	}
	site, err := r.open()
	if site == nil {
		return err
	}
	files, err := site.Export(dir)
	if errors.Is(err, serve.ErrForeignFile) || errors.Is(err, serve.ErrAmongCards) {
		return usageError{err}
	}
	if err != nil {
		return err
	}
	if format == "json" {
		return r.printJSON(map[string]any{"directory": dir, "cards": site.Len(), "files": files})
	}
	summary := fmt.Sprintf("Exported %s to %s. The settings for web servers are nginx.conf, Caddyfile and _headers.", report.Count(site.Len(), "card"), filepath.Clean(dir))
	return r.print([]byte(report.Safe(summary) + "\n"))
}

// open reads the cards and reports on them. It returns no site if there is nothing to serve.
func (r *serveRun) open() (*serve.Site, error) {
	site, outcomes, err := serve.Open(r.path, r.options)
	if err != nil {
		return nil, err
	}
	for _, o := range outcomes {
		if o.Err != nil {
			r.fail(r.reportFailure(o))
		}
	}
	r.reportNotes(outcomes)
	switch {
	case len(outcomes) == 0:
		return nil, &card.Refusal{Code: card.FormatMismatch, Message: "found no Agent Card in " + r.path + "; name a card's file, or a directory that holds some"}
	case site.Len() == 0:
		return nil, nil
	case site.IsDir() && r.options.PublicURL == "":
		r.notef("the listing holds the cards inline; with --public-url it links to them, and names their publisher")
	}
	return site, nil
}

func (r *serveRun) reportEdits(outcomes []serve.Outcome) {
	for _, o := range outcomes {
		switch {
		case o.Err != nil:
			r.reportFailure(o)
		case o.Removed:
			r.notef("%s: gone, and no longer served", o.Path)
		default:
			r.notef("%s: loaded, and now served", o.Path)
		}
	}
	r.reportNotes(outcomes)
}

// reportFailure says why a file is not served and what follows from that, and returns the exit code that fits.
func (r *serveRun) reportFailure(o serve.Outcome) exitCode {
	consequence := "not served"
	if o.Kept {
		consequence = "the last good card stays up"
	} else if o.Name != "" {
		consequence = "left out"
	}
	palette := r.palette(r.stderr)
	if failed, ok := errors.AsType[*serve.LintError](o.Err); ok {
		_, _ = r.stderr.Write(report.AppendFindings(nil, palette, o.Path, failed.Report, r.options.FailOn))
		r.notef("%s: fails lint: %s; --fail-on never serves it all the same", o.Path, consequence)
		return exitNo
	}
	if isA[*card.Refusal](o.Err) {
		_, _ = r.stderr.Write(report.AppendError(nil, palette, o.Path, o.Err))
		r.notef("%s: %s", o.Path, consequence)
		return exitRefused
	}
	r.notef("%s: %s: %v", o.Path, consequence, o.Err)
	switch {
	case errors.Is(o.Err, publish.ErrSigned):
		return exitUsage
	case isA[*serve.CardError](o.Err):
		return exitNo
	}
	return exitCodeOf(o.Err)
}

// reportNotes prints each note once, however many cards it concerns.
func (r *serveRun) reportNotes(outcomes []serve.Outcome) {
	var notes []string
	paths := map[string][]string{}
	for _, o := range outcomes {
		for _, note := range o.Notes {
			if paths[note] == nil {
				notes = append(notes, note)
			}
			paths[note] = append(paths[note], o.Path)
		}
	}
	for _, note := range notes {
		subject := paths[note][0]
		if others := len(paths[note]) - 1; others > 0 {
			subject += " and " + report.Count(others, "other card")
		}
		r.notef("%s: %s", subject, note)
	}
}
