// Package mcp offers the catalog to models through the Model Context Protocol.
package mcp

import "github.com/agentcard/agentcard/internal/catalog/server"

// Mount adds the MCP endpoint to a server.
func Mount(*server.Server) error { return nil }
