package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/internal/settings"
)

// An app is one run of the program.
type app struct {
	ctx            context.Context
	stdin          io.Reader
	stdout, stderr io.Writer
	settings       settings.Finder
	remote         remoteFlags
	started        bool
	exit           exitCode
}

type exitCode int

const (
	exitNo      exitCode = 1 // done, and the answer is no
	exitUsage   exitCode = 2
	exitRefused exitCode = 3
	exitFailed  exitCode = 4 // the network, the disk or the database
)

// fail raises the exit code. With several inputs, the highest applies.
func (a *app) fail(code exitCode) { a.exit = max(a.exit, code) }

// A usageError is a mistake in the arguments.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// A denial is an error that means "done, and the answer is no".
type denial struct{ error }

func (d denial) Unwrap() error { return d.error }

func exitCodeOf(err error) exitCode {
	switch {
	case isA[usageError](err), isA[*settings.Error](err):
		return exitUsage
	case isA[*card.Refusal](err):
		return exitRefused
	case isA[denial](err):
		return exitNo
	}
	return exitFailed
}

func isA[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// inputFailed reports on stderr that one input came to nothing, and raises the exit code.
func (a *app) inputFailed(path string, err error) {
	a.fail(exitCodeOf(err))
	if isA[denial](err) || isA[usageError](err) {
		a.notef("%s: %v", path, err)
		return
	}
	_, _ = a.stderr.Write(report.AppendError(nil, a.palette(a.stderr), path, err))
}

// refuse ends a command whose only input came to nothing. A program gets the error as its result.
func (a *app) refuse(path string, err error, format string) error {
	if format != "json" {
		a.inputFailed(path, err)
		return nil
	}
	a.fail(exitCodeOf(err))
	return a.printJSON(report.Refused{Path: path, Error: report.Refusal(err)})
}

// notef prints a line on stderr. Its arguments may be strangers' text.
func (a *app) notef(format string, args ...any) {
	fmt.Fprintln(a.stderr, report.Safe(fmt.Sprintf(format, args...)))
}

// print writes a result to stdout.
func (a *app) print(data []byte) error {
	_, err := a.stdout.Write(data)
	return err
}

// printJSON writes a value to stdout as JSON.
func (a *app) printJSON(v any) error { return a.print(append(report.AppendJSON(nil, v, ""), '\n')) }

// printCard writes a card's own text to stdout: byte for byte, unless a terminal would act on it.
func (a *app) printCard(data []byte) error {
	if isTerminal(a.stdout) {
		data = []byte(safeLines(strings.TrimSuffix(string(data), "\n")) + "\n")
	}
	return a.print(data)
}

// safeLines is report.Safe for text whose line ends and tabs are its layout.
func safeLines(text string) string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(text), "\n")
	for i, line := range lines {
		lines[i] = report.Safe(line)
	}
	return strings.Join(lines, "\n")
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// palette has colours only for a terminal whose user wants them.
func (a *app) palette(stream io.Writer) report.Palette {
	if !isTerminal(stream) || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return report.Palette{}
	}
	return report.Colours
}
