// Command agentcard builds, lints, repairs, converts, signs, serves, scans and catalogs A2A Agent Cards.
package main

import (
	"os"

	"github.com/agentcard/agentcard/internal/cli"
)

func main() { os.Exit(cli.Main()) }
