package cli

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/input"
	"github.com/agentcard/agentcard/internal/rank"
	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/internal/route"
	"github.com/agentcard/agentcard/internal/secret"
)

type routeRun struct {
	*app
	cards           []string
	queries, expect string
	selfTest        bool
	top, within     int
	minPass         float64
	format          *string
	sources         []route.Source
	refused         []report.Refused
}

func (a *app) routeCommand() *cobra.Command {
	run := &routeRun{app: a}
	cmd := &cobra.Command{
		Use:   "route --cards INPUT (QUERY | --queries FILE | --self-test | --expect FILE)",
		Short: "Show which skills a request reaches and why, or test that it reaches yours",
		Long: "Ranks the skills of the cards for a request. An INPUT is " + anInput + ".\n" +
			"--self-test and --expect exit 1 when a request misses its skill.\n" + route.Caveat,
		Example: `  agentcard route --cards cards/ "when is high tide in Dover?"
  agentcard route --cards cards/ --self-test            # does each example reach its own skill?
  agentcard route --cards cards/ --expect routes.txt    # lines of: REQUEST => SKILL`,
		Args: wantArgs(0, 1, "one request, in quotes; for several inputs, repeat --cards"),
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&run.cards, "cards", nil, "the `input` that holds the cards; can be repeated")
	flags.StringVar(&run.queries, "queries", "", "rank for each line of this `file`")
	flags.BoolVar(&run.selfTest, "self-test", false, "leave each example out in turn, and check that it reaches its own skill")
	flags.StringVar(&run.expect, "expect", "", "check each line of this `file`: REQUEST => SKILL")
	flags.IntVar(&run.top, "top", 5, "show this many skills for a request")
	flags.IntVar(&run.within, "within", 1, "in a test, the lowest `place` that passes")
	flags.Float64Var(&run.minPass, "min-pass", 100, "in a test, the `percentage` of requests that must pass")
	run.format = formatFlag(cmd)
	a.addRemoteFlags(cmd)
	requireFlags(cmd, "cards")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := run.checkUsage(args, flags.Changed("within") || flags.Changed("min-pass")); err != nil {
			return err
		}
		if run.selfTest || run.expect != "" {
			return run.test()
		}
		return run.rank(args)
	}
	return cmd
}

func (r *routeRun) checkUsage(args []string, hasTestFlags bool) error {
	modes := slices.DeleteFunc([]bool{len(args) > 0, r.queries != "", r.selfTest, r.expect != ""}, func(on bool) bool { return !on })
	switch {
	case len(modes) != 1:
		return usagef("give exactly one of a request, --queries, --self-test and --expect")
	case len(args) > 0 && strings.TrimSpace(args[0]) == "":
		return usagef("the request is empty")
	case r.top < 1 || r.within < 1:
		return usagef("--top and --within must be at least 1")
	case !(r.minPass >= 0 && r.minPass <= 100):
		return usagef("--min-pass is a percentage, from 0 to 100")
	case hasTestFlags && !r.selfTest && r.expect == "":
		return usagef("--within and --min-pass need --self-test or --expect")
	case r.queries+r.expect == input.Stdin && slices.Contains(r.cards, input.Stdin):
		return usagef("standard input can hold the cards or the requests, not both")
	}
	return nil
}

// router reads the cards. Those that are refused are reported and left out.
func (r *routeRun) router() (*route.Router, error) {
	seen := map[string]bool{} // a card that is named twice would tie with itself
	_, err := eachCard(r.app, r.cards, withoutSecrets, func(in input.Input) {
		if path := filepath.Clean(in.Path); in.Err != nil {
			r.inputFailed(in.Path, in.Err)
			r.refused = append(r.refused, report.Refused{Path: in.Path, Error: report.Refusal(in.Err)})
		} else if !seen[path] {
			seen[path], r.sources = true, append(r.sources, route.Source{Path: in.Path, Card: in.Card})
		}
	})
	return route.New(r.sources), err
}

// withoutSecrets masks a card's secrets, since the results quote its text.
func withoutSecrets(in input.Input) input.Input {
	if in.Err == nil {
		if secrets := secret.Find(in.Card.Doc()); len(secrets) > 0 {
			in.Card, in.Err = card.Parse([]byte(secret.Mask(in.Card.Doc().Source, secrets)))
		}
	}
	return in
}

type routedQuery struct {
	Query   string         `json:"query"`
	Results []route.Result `json:"results"`
	Error   *card.Refusal  `json:"error,omitempty"`
}

func (r *routeRun) rank(args []string) (err error) {
	var lines []route.Line
	if len(args) > 0 {
		lines = []route.Line{{Text: args[0]}}
	} else if lines, err = r.readLines(r.queries); err != nil {
		return r.refuse(r.queries, err, *r.format)
	} else if len(lines) == 0 {
		r.notef("%s holds no request; write one a line", r.queries)
	}
	router, err := r.router()
	if err != nil {
		return err
	}
	answer := router.Route
	if len(lines) == 1 {
		answer = router.RouteOnce
	}
	queries := make([]routedQuery, len(lines))
	for i, line := range lines {
		q := &queries[i]
		if q.Query, q.Error = line.Text, line.Refusal(); q.Error == nil {
			if q.Results, err = answer(line.Text, r.top); errors.Is(err, rank.ErrQueryTooLong) {
				q.Error = &card.Refusal{Code: card.InputTooLarge, Message: err.Error(), Line: line.Number, Column: min(line.Number, 1)}
			} else if err != nil {
				return err
			}
		}
		if q.Error != nil {
			r.inputFailed(cmp.Or(r.queries, "QUERY"), q.Error)
		}
	}
	if *r.format == "json" {
		return r.printJSON(map[string]any{"queries": queries, "refused": r.refused})
	}
	var text []byte
	palette := r.palette(r.stdout)
	for _, q := range queries {
		if q.Error == nil {
			text = route.AppendResults(text, palette, q.Query, q.Results)
		}
	}
	return r.printWithCaveat(text)
}

func (r *routeRun) test() error {
	defer collectLessOften()()
	var expectations []route.Expectation
	if !r.selfTest {
		lines, err := r.readLines(r.expect)
		if err == nil {
			expectations, err = route.ParseExpectations(lines)
		}
		if err != nil {
			return r.refuse(r.expect, err, *r.format)
		}
	}
	router, err := r.router()
	if err != nil {
		return err
	}
	var result route.Report
	noun, remedy := "request", "write lines of REQUEST => SKILL in "+r.expect
	if r.selfTest {
		noun, remedy = "example", `give the skills "examples"`
		result, err = router.SelfTest(r.within)
	} else {
		result, err = router.Check(expectations, r.within)
	}
	if err != nil {
		return err
	}
	if result.Total == 0 && len(r.sources) > 0 {
		r.notef("there is nothing to test; %s", remedy)
	}
	passed := result.Passes(r.minPass)
	if !passed {
		r.fail(exitNo)
	}
	if *r.format == "json" {
		return r.printJSON(struct {
			Passed bool `json:"passed"`
			route.Report
			Refused []report.Refused `json:"refused"`
		}{passed, result, r.refused})
	}
	return r.printWithCaveat(route.AppendReport(nil, r.palette(r.stdout), result, noun))
}

func (r *routeRun) printWithCaveat(text []byte) error {
	if len(r.sources) == 0 {
		return nil // the errors say it all, and "no skill fits" would mislead
	}
	palette := r.palette(r.stdout)
	return r.print(append(text, palette.Dim+route.Caveat+palette.Reset+"\n"...))
}
