// Package web serves the catalog's pages.
package web

import "github.com/agentcard/agentcard/internal/catalog/server"

// Mount adds the pages to a server.
func Mount(*server.Server) error { return nil }
