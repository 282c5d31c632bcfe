package catalog

import (
	"errors"
	"fmt"
	"net/http"
)

// An Error is a request that can't be done as asked. Its message is fit to show to the caller.
type Error struct {
	// Status is the HTTP status that fits: 400, 401, 403, 404 or 409.
	Status  int
	Message string
}

func (e *Error) Error() string { return e.Message }

func errorf(status int, format string, args ...any) error {
	return &Error{status, fmt.Sprintf(format, args...)}
}

func invalidf(format string, args ...any) error {
	return errorf(http.StatusBadRequest, format, args...)
}

func noSuchAgent(id string) error {
	return errorf(http.StatusNotFound, "the catalog has no agent %.300q; `agentcard catalog list` shows the ids", id)
}

// StatusOf returns the status of an [*Error], and 503 for any other error.
func StatusOf(err error) int {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Status
	}
	return http.StatusServiceUnavailable
}
