package cli

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/input"
	"github.com/agentcard/agentcard/internal/report"
)

// reader reads URLs too in the commands that have called addRemoteFlags.
func (a *app) reader() (*input.Reader, error) {
	fetch, err := a.fetcher()
	return &input.Reader{Stdin: a.stdin, Settings: &a.settings, Fetch: fetch}, err
}

// eachCard runs work on every input that args name, on all cores, and emit on the results in order.
// An input whose Err is set goes to work too. It returns how many files it passed over; finding no card is an error.
func eachCard[T any](a *app, args []string, work func(input.Input) T, emit func(T)) (passedOver int, err error) {
	reader, err := a.reader()
	if err != nil {
		return 0, err
	}
	sources, err := reader.Expand(args)
	if err != nil {
		return 0, err
	}
	if len(sources) > 100 {
		defer collectLessOften()()
	}
	if passedOver = input.Each(reader, sources, work, emit); passedOver == len(sources) {
		return passedOver, &card.Refusal{Code: card.FormatMismatch, Message: fmt.Sprintf("found no Agent Card in %s (%s passed over); name a card's file, or a directory that holds some",
			strings.Join(args, ", "), report.Count(passedOver, "other JSON file"))}
	}
	return passedOver, nil
}

// collectLessOften suits a batch, which makes much garbage and keeps little. The collector's
// target grows with the live heap, so a block that is never touched raises it at no cost in memory.
func collectLessOften() (restore func()) {
	ballast := make([]byte, 12<<20)
	return func() { runtime.KeepAlive(ballast) }
}

// readCard reads an argument that must name one card. Whether that could be read is in the input's Err.
func (a *app) readCard(arg string) (input.Input, error) {
	var found []input.Input
	if _, err := eachCard(a, []string{arg}, func(in input.Input) input.Input { return in }, func(in input.Input) { found = append(found, in) }); err != nil {
		return input.Input{}, err
	}
	if len(found) > 1 {
		return input.Input{}, usagef("%s holds %d cards; name one of them", arg, len(found))
	}
	return found[0], nil
}
