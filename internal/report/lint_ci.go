package report

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/agentcard/agentcard/lint"
)

// findings returns an input's findings, with a refusal as one of them.
func (l Linted) findings() []lint.Finding {
	if l.Err == nil {
		return l.Report.Findings
	}
	r := Refusal(l.Err)
	line, column := max(r.Line, 1), max(r.Column, 1)
	return []lint.Finding{{Rule: string(r.Code), Severity: lint.Error, Message: r.Message, Line: line, Column: column, EndLine: line, EndColumn: column + 1}}
}

// GitHub writes workflow commands, which GitHub Actions shows as annotations on the lines.
func GitHub() LintFormat {
	// Safe has escaped line ends. The runner also looks for its older "##[" commands within a line.
	message := strings.NewReplacer("%", "%25", "##[", "## [")
	property := strings.NewReplacer("%", "%25", "##[", "## [", ":", "%3A", ",", "%2C")
	levels := [...]string{lint.Info: "notice", lint.Warning: "warning", lint.Error: "error"}
	return LintFormat{Close: func(Totals) string { return "" }, Card: func(dst []byte, l Linted) []byte {
		for _, f := range l.findings() {
			dst = fmt.Appendf(dst, "::%s file=%s,line=%d,col=%d,endLine=%d,endColumn=%d,title=%s::%s\n", levels[f.Severity],
				property.Replace(Safe(filepath.ToSlash(l.Path))), f.Line, f.Column, f.EndLine, f.EndColumn, f.Rule, message.Replace(Safe(f.Message)))
		}
		return dst
	}}
}

type object = map[string]any

var sarifLevels = [...]string{lint.Info: "note", lint.Warning: "warning", lint.Error: "error"}

// SARIF writes a SARIF 2.1.0 log, for code scanning.
func SARIF(toolVersion string) LintFormat {
	var rules []object
	for _, rule := range lint.Rules() {
		rules = append(rules, object{
			"id": rule.ID, "shortDescription": object{"text": rule.Summary}, "fullDescription": object{"text": rule.Why},
			"help": object{"text": rule.Summary + " " + rule.Why}, "defaultConfiguration": object{"level": sarifLevels[rule.Severity]},
		})
	}
	tool := object{"driver": object{"name": "agentcard", "version": toolVersion, "informationUri": "https://github.com/agentcard/agentcard", "rules": rules}}
	const indent = "      "
	open := `{
  "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
  "version": "2.1.0",
  "runs": [{
    "tool": ` + string(AppendJSON(nil, tool, "    ")) + `,
    "columnKind": "unicodeCodePoints",
    "results": [`
	// In a SARIF message, [text](target) is a link.
	plain := strings.NewReplacer("](", `\](`)
	return LintFormat{Open: open, Separator: ",", Close: func(Totals) string { return "\n    ]\n  }]\n}\n" }, Card: func(dst []byte, l Linted) []byte {
		for i, f := range l.findings() {
			if i > 0 {
				dst = append(dst, ',')
			}
			region := object{"startLine": f.Line, "startColumn": f.Column, "endLine": f.EndLine, "endColumn": f.EndColumn}
			dst = AppendJSON(append(dst, "\n"+indent...), object{
				"ruleId": f.Rule, "level": sarifLevels[f.Severity], "message": object{"text": plain.Replace(f.Message)},
				"locations": []object{{"physicalLocation": object{"artifactLocation": object{"uri": fileURI(l.Path)}, "region": region}}},
			}, indent)
		}
		return dst
	}}
}

func fileURI(path string) string {
	if strings.Contains(path, "://") {
		return path
	}
	u := url.URL{Path: filepath.ToSlash(filepath.Clean(path))}
	if filepath.IsAbs(path) {
		u.Scheme, u.Path = "file", "/"+strings.TrimPrefix(u.Path, "/")
	}
	return u.String()
}
