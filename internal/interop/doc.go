// Package interop holds only tests: the official SDKs of both generations, in Go and in JavaScript,
// resolve what `agentcard serve` publishes, and create clients from it.
package interop
