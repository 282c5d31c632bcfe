package text

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentcard/agentcard/internal/catalog"
	"github.com/agentcard/agentcard/internal/report"
)

// Hits lists the skills that fit a request, and the words by which each does.
func Hits(p report.Palette, hits []catalog.SearchHit) []byte {
	if len(hits) == 0 {
		return []byte("No skill fits.\n")
	}
	var dst []byte
	for i, hit := range hits {
		place := hit.Agent
		if hit.Skill != "" {
			place += ", skill " + short(hit.Skill)
		}
		dst = fmt.Appendf(dst, "%2d. %s%s%s (%s)  %.2f\n", i+1, p.Bold, report.Safe(short(cmp.Or(hit.Name, hit.AgentName))), p.Reset, report.Safe(place), hit.Score)
		if hit.Description != "" {
			dst = fmt.Appendf(dst, "    %s\n", report.Safe(report.Clip(hit.Description, 160)))
		}
		dst = fmt.Appendf(dst, "    %s%s%s\n", p.Dim, report.Safe(matchedWords(hit.Matches)), p.Reset)
	}
	return dst
}

// matchedWords reads like: tide (name, tags), dover (examples).
func matchedWords(matches []catalog.SearchMatch) string {
	var words []string
	fields := map[string][]string{}
	for _, match := range matches {
		field := strings.NewReplacer("agentName", "agent's name", "agentDescription", "agent's description").Replace(match.Field)
		for _, at := range match.Ranges {
			if at[0] < 0 || at[0] > at[1] || at[1] > len(match.Text) { // they may come from a server
				continue
			}
			word := strings.ToLower(match.Text[at[0]:at[1]])
			if fields[word] == nil {
				words = append(words, word)
			}
			if !slices.Contains(fields[word], field) {
				fields[word] = append(fields[word], field)
			}
		}
	}
	for i, word := range words {
		words[i] = word + " (" + strings.Join(fields[word], ", ") + ")"
	}
	return strings.Join(words, ", ")
}
