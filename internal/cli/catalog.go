package cli

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/catalog/client"
	"github.com/agentcard/agentcard/internal/catalog/database"
	"github.com/agentcard/agentcard/internal/input"
)

// A catalogApp holds the flags that every catalog command takes.
type catalogApp struct {
	*app
	db, server string
	allowNets  []string
}

func (a *app) catalogCommand() *cobra.Command {
	c := &catalogApp{app: a}
	cmd := &cobra.Command{
		Use:   "catalog",
		Short: "Keep many agents' cards with their history, search their skills, and watch for changes",
		Long: "Works on a SQLite file in your data directory, on the database of --db, or through the server of --server.\n" +
			"AGENTCARD_DB and AGENTCARD_SERVER stand in for those flags, and AGENTCARD_TOKEN holds the server's token.",
		Example: `  agentcard catalog import cards/
  agentcard catalog list --tag billing
  agentcard catalog serve`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	flags := cmd.PersistentFlags()
	flags.StringVar(&c.db, "db", "", "a SQLite `file` or a postgres:// URL")
	flags.StringVar(&c.server, "server", "", "work through the catalog server at this `URL`")
	flags.StringSliceVar(&c.allowNets, "allow-net", nil, "also fetch cards from this private range (`CIDR`)")
	cmd.MarkFlagsMutuallyExclusive("db", "server")
	cmd.AddCommand(
		c.importCommand(), c.refreshCommand(), c.listCommand(), c.showCommand(), c.historyCommand(), c.diffCommand(), c.changesCommand(), c.exportCommand(),
		c.removeCommand(), c.undeleteCommand(), c.purgeCommand(), c.backupCommand(), c.restoreCommand(), c.tokenCommand(), c.serveCommand(),
		c.searchCommand(), c.mcpCommand(),
	)
	return cmd
}

// A catalogRun is a command's work. The service is a *catalog.Catalog, or with --server a *client.Client.
type catalogRun func(ctx context.Context, service catalog.Service, args []string) error

// run makes a RunE that opens the catalog, does the work as the user, and closes it.
func (c *catalogApp) run(work catalogRun) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		for _, name := range []string{"db", "server"} { // a script's unset variable must not mean the default catalog
			if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
				return usagef("--%s is empty", name)
			}
		}
		service, err := c.open()
		if err != nil {
			return err
		}
		defer service.Close()
		name := "operator"
		if u, err := user.Current(); err == nil {
			name = u.Username
		}
		err = work(catalog.AsOperator(c.ctx, name), service, args)
		switch status := catalog.StatusOf(err); {
		case status == http.StatusNotFound || status == http.StatusConflict:
			return denial{err}
		case status < http.StatusInternalServerError && status != http.StatusTooManyRequests:
			return usageError{err}
		}
		return err
	}
}

// serverURL is empty for a command that works on a database.
func (c *catalogApp) serverURL() string {
	if c.db != "" {
		return ""
	}
	return cmp.Or(c.server, os.Getenv("AGENTCARD_SERVER"))
}

func (c *catalogApp) open() (catalog.Service, error) {
	if address := c.serverURL(); address != "" {
		if len(c.allowNets) > 0 {
			c.notef("--allow-net has no effect here: the server's operator decides what it fetches")
		}
		remote, err := client.New(address, os.Getenv("AGENTCARD_TOKEN"))
		if err != nil {
			return nil, usageError{err}
		}
		return remote, nil
	}
	chosen, err := c.catalogSettings()
	if err != nil {
		return nil, err
	}
	options, err := chosen.Options()
	if err != nil {
		return nil, usageError{err}
	}
	return c.openDatabase(options)
}

func (c *catalogApp) catalogSettings() (*catalog.Settings, error) {
	file, _, err := c.settings.For(input.Stdin)
	if err != nil {
		return nil, err
	}
	chosen, err := catalog.ReadSettings(file)
	if err == nil {
		chosen.AllowNet = append(chosen.AllowNet, c.allowNets...)
	}
	return chosen, err
}

func (c *catalogApp) address() string {
	return cmp.Or(c.db, os.Getenv("AGENTCARD_DB"), filepath.Join(xdg.DataHome, "agentcard", "catalog.db"))
}

func (c *catalogApp) openDatabase(options catalog.Options) (*catalog.Catalog, error) {
	address := c.address()
	if !database.IsPostgres(address) && (input.IsURL(address) || strings.Contains(address, "dbname=")) {
		return nil, usagef("--db takes a SQLite file's path or a postgres:// URL; for a catalog server, use --server")
	}
	return catalog.Open(c.ctx, address, options)
}

// filterFlags adds a flag for each of the catalog's filters. Call the result once the flags are parsed.
func filterFlags(cmd *cobra.Command) func() catalog.Filter {
	chosen := map[string]*[]string{}
	for _, facet := range catalog.Facets() {
		chosen[facet.Name] = cmd.Flags().StringArray(facet.Name, nil, "only agents "+facet.Help)
	}
	return func() catalog.Filter {
		values := map[string][]string{}
		for name, list := range chosen {
			values[name] = *list
		}
		return catalog.FilterOf(values)
	}
}

// printAs writes a result as JSON, or as the text that the function gives.
func (c *catalogApp) printAs(format string, result any, text func() []byte) error {
	if format == "json" {
		return c.printJSON(result)
	}
	return c.print(text())
}
