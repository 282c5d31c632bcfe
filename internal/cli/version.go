package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// releaseVersion is set by the linker in a release build.
var releaseVersion string

func version() string {
	if info, ok := debug.ReadBuildInfo(); releaseVersion == "" && ok {
		return cmp.Or(info.Main.Version, "(devel)")
	}
	return releaseVersion
}

func (a *app) versionCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Print the version", Example: "  agentcard version", Args: cobra.NoArgs}
	format := formatFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		platform := runtime.GOOS + "/" + runtime.GOARCH
		if *format == "json" {
			return a.printJSON(map[string]string{"version": version(), "go": runtime.Version(), "platform": platform})
		}
		return a.print(fmt.Appendf(nil, "agentcard %s (%s, %s)\n", version(), runtime.Version(), platform))
	}
	return cmd
}
