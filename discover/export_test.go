package discover

import (
	"maps"
	"net/http"
	"slices"
)

func (c *Client) Transports() []*http.Transport { return slices.Collect(maps.Values(c.transports)) }
