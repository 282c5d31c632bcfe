package discover

import (
	"cmp"
	"errors"
	"strconv"

	"github.com/agentcard/agentcard/card"
)

// A Summary is what a report keeps of an [Attempt].
type Summary struct {
	URL string `json:"url"`
	// Status is 0 if nothing answered.
	Status       int    `json:"status"`
	RedirectedTo string `json:"redirectedTo,omitempty"`
	// Error is empty where the status says it all.
	Error string `json:"error,omitempty"`
}

// Summarize returns a summary of each attempt.
func Summarize(attempts []Attempt) []Summary {
	summaries := make([]Summary, len(attempts))
	for i, a := range attempts {
		s := Summary{URL: a.URL, Status: a.Status()}
		if a.Response != nil && a.Response.URL != a.URL {
			s.RedirectedTo = a.Response.URL
		}
		if failure, ok := errors.AsType[*Error](a.Err); ok && failure.Status == 0 {
			s.Error = failure.Cause
		} else if refusal, ok := errors.AsType[*card.Refusal](a.Err); ok {
			s.Error = string(refusal.Code)
		}
		summaries[i] = s
	}
	return summaries
}

// String puts the attempt on one line. It may hold a stranger's text.
func (s Summary) String() string {
	status := ""
	if s.Status != 0 {
		status = strconv.Itoa(s.Status)
	}
	line := cmp.Or(status, "---") + " " + s.URL
	if s.RedirectedTo != "" {
		line += " -> " + s.RedirectedTo
	}
	if s.Error != "" {
		line += " (" + s.Error + ")"
	}
	return line
}
