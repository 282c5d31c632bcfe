package report_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/agentcard/agentcard/card"
	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/lint"
)

// render writes a card whose path and key are hostile, and a refusal.
func render(t *testing.T, format report.LintFormat) string {
	t.Helper()
	c, err := card.Parse([]byte(`{"skills": [], "a\n::error::100% ##[error] [x](y)": 1}`))
	if err != nil {
		t.Fatal(err)
	}
	_, refusal := card.Parse([]byte("{\n  "))
	first := format.Card(nil, report.Linted{Path: "my cards/a,b:\n.json", Card: c, Report: lint.Check(c, lint.Options{})})
	second := format.Card(nil, report.Linted{Path: "cut.json", Err: refusal})
	return format.Open + string(first) + format.Separator + string(second) + format.Close(report.Totals{})
}

func TestSARIF(t *testing.T) {
	var log struct {
		Version string
		Runs    []struct {
			Tool struct {
				Driver struct{ Rules []struct{ ID string } }
			}
			Results []struct {
				RuleID, Level string
				Message       struct{ Text string }
				Locations     []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine, StartColumn, EndColumn int }
					}
				}
			}
		}
	}
	if err := json.Unmarshal([]byte(render(t, report.SARIF("v1"))), &log); err != nil {
		t.Fatal(err)
	}
	run := log.Runs[0]
	unknown, refused := run.Results[len(run.Results)-2], run.Results[len(run.Results)-1]
	place := unknown.Locations[0].PhysicalLocation
	if log.Version != "2.1.0" || len(run.Tool.Driver.Rules) != len(lint.Rules()) || refused.RuleID != "INPUT_TRUNCATED" || refused.Level != "error" {
		t.Errorf("got %+v", log)
	}
	if unknown.Level != "note" || place.ArtifactLocation.URI != "my%20cards/a,b:%0A.json" || place.Region.StartColumn != 16 || !strings.Contains(unknown.Message.Text, `[x\](y)`) {
		t.Errorf("got %+v", unknown)
	}
}

func TestACardCannotWriteWorkflowCommands(t *testing.T) {
	for line := range strings.Lines(render(t, report.GitHub())) {
		if !strings.Contains(line, ` file=my cards/a%2Cb%3A\n.json,line=1,`) && !strings.HasPrefix(line, "::error file=cut.json,") ||
			strings.Contains(line, "##[") || strings.Contains(line, "100% ") {
			t.Errorf("got %q", line)
		}
	}
}
