// Command cards writes synthetic Agent Cards to a directory, for timing commands.
package main

import (
	"flag"
	"log"
	"os"

	"github.com/agentcard/agentcard/bench/internal/synth"
)

func main() {
	n := flag.Int("n", 2000, "number of cards")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: cards [-n N] DIR")
	}
	if err := os.MkdirAll(flag.Arg(0), 0o755); err != nil {
		log.Fatal(err)
	}
	if err := synth.New(synth.Options{}).WriteDir(flag.Arg(0), *n); err != nil {
		log.Fatal(err)
	}
}
