package mcp

import (
	"context"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentcard/agentcard/internal/catalog"
)

// drainTime is how long the calls under way get, once the input has ended.
const drainTime = 30 * time.Second

// Serve speaks MCP on a pair of streams, until the input or the context ends.
func Serve(ctx context.Context, service catalog.Service, searcher catalog.Searcher, version string, in io.Reader, out io.Writer) error {
	offered := newServer(tools{service, searcher, func(err error) error { return err }}, version)
	err := offered.Run(ctx, &draining{transport: &sdk.IOTransport{Reader: io.NopCloser(in), Writer: keptOpen{out}, MaxLineLength: maxRequestBytes}})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }

// draining holds back the end of the input until each call is answered. The SDK would drop the
// answers to requests that were piped in from a file.
type draining struct {
	sdk.Connection
	transport  sdk.Transport
	unanswered atomic.Int64
}

func (d *draining) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	d.Connection, err = d.transport.Connect(ctx)
	return d, err
}

func (d *draining) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := d.Connection.Read(ctx)
	// A subscription is a call that is answered only when it ends.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		d.unanswered.Add(1)
	}
	for start := time.Now(); errors.Is(err, io.EOF) && d.unanswered.Load() > 0 && time.Since(start) < drainTime; {
		time.Sleep(5 * time.Millisecond)
	}
	return message, err
}

func (d *draining) Write(ctx context.Context, message jsonrpc.Message) error {
	if _, ok := message.(*jsonrpc.Response); ok {
		defer d.unanswered.Add(-1)
	}
	return d.Connection.Write(ctx, message)
}
