package cli

import (
	"github.com/spf13/cobra"

	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/lint"
)

func (a *app) rulesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "rules [ID]",
		Short:   "List the lint rules, or explain one",
		Example: "  agentcard rules\n  agentcard rules a2a.no-security",
		Args:    wantArgs(0, 1, "one rule id at most"),
		ValidArgsFunction: func(*cobra.Command, []string, string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
			for _, rule := range lint.Rules() {
				ids = append(ids, cobra.CompletionWithDesc(rule.ID, rule.Summary))
			}
			return ids, cobra.ShellCompDirectiveNoFileComp
		},
	}
	format := formatFlag(cmd, "markdown")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		rules := lint.Rules()
		if len(args) == 1 {
			rule, err := lint.FindRule(args[0])
			if err != nil {
				return usageError{err}
			}
			rules = []lint.Rule{rule}
		}
		switch {
		case *format == "json":
			return a.printJSON(map[string]any{"rules": rules})
		case len(args) == 1:
			return a.print(report.AppendRule(nil, rules[0]))
		case *format == "markdown":
			return a.print(report.AppendRuleReference(nil, rules))
		}
		return a.print(report.AppendRuleList(nil, a.palette(a.stdout), rules))
	}
	return cmd
}
