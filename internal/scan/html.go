package scan

import (
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"time"

	"github.com/agentcard/agentcard/internal/report"
	"github.com/agentcard/agentcard/internal/theme"
)

var (
	//go:embed report.html
	reportPage string
	//go:embed report.css
	reportCSS string
)

// WriteHTML writes one page that loads nothing and runs no script. The worst targets come first.
func WriteHTML(w io.Writer, targets []Target, when time.Time) error {
	page, err := template.New("report").Funcs(template.FuncMap{
		"safe": report.Safe, "count": report.Count,
		"tone": func(s Status) string { return map[Status]string{Pass: "ok", Warn: "warning", Fail: "error"}[s] },
	}).Parse(reportPage)
	if err != nil {
		return err
	}
	targets = slices.Clone(targets)
	slices.SortStableFunc(targets, func(a, b Target) int { return b.Status.weight() - a.Status.weight() })
	return page.Execute(w, map[string]any{
		"Targets": targets, "Summary": Summarize(targets), "When": when.UTC().Format("2 January 2006, 15:04 UTC"),
		"CSS":  template.CSS(theme.CSS + reportCSS),
		"Icon": template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString([]byte(theme.Icon))),
	})
}
