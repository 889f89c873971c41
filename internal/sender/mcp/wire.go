package mcp

import (
	"context"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// wire is a transport for one connection that tells a tool when its result has
// been written. The SDK has no such hook, and hides a call's id from its
// handler, so each call is tagged with an Extra of its own.
type wire struct {
	mcp.Connection
	transport mcp.Transport

	mu    sync.Mutex
	tags  map[jsonrpc.ID]*mcp.RequestExtra
	after map[*mcp.RequestExtra]func(written bool)
}

func newWire(transport mcp.Transport) *wire {
	return &wire{
		transport: transport,
		tags:      map[jsonrpc.ID]*mcp.RequestExtra{},
		after:     map[*mcp.RequestExtra]func(bool){},
	}
}

// afterReply calls done after the attempt to write the reply to call.
func (w *wire) afterReply(call *mcp.CallToolRequest, done func(written bool)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.after[call.Extra] = done
}

func (w *wire) Connect(ctx context.Context) (mcp.Connection, error) {
	var err error
	w.Connection, err = w.transport.Connect(ctx)
	return w, err
}

func (w *wire) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := w.Connection.Read(ctx)
	if call, ok := message.(*jsonrpc.Request); ok && call.IsCall() {
		tag := &mcp.RequestExtra{}
		call.Extra = tag
		w.mu.Lock()
		defer w.mu.Unlock()
		w.tags[call.ID] = tag
	}
	return message, err
}

func (w *wire) Write(ctx context.Context, message jsonrpc.Message) error {
	reply, ok := message.(*jsonrpc.Response)
	if !ok {
		return w.Connection.Write(ctx, message)
	}
	w.mu.Lock()
	tag := w.tags[reply.ID]
	done := w.after[tag]
	delete(w.tags, reply.ID)
	delete(w.after, tag)
	w.mu.Unlock()

	err := w.Connection.Write(ctx, message)
	if done != nil {
		done(err == nil)
	}
	return err
}
