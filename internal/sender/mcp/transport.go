package mcp

import (
	"context"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// transport serves one connection, and tells a tool when its result has
// been written. The SDK has no such hook, and hides a call's id from its
// handler, so each call is tagged with an Extra of its own.
type transport struct {
	mcp.Connection
	inner mcp.Transport

	mu    sync.Mutex
	tags  map[jsonrpc.ID]*mcp.RequestExtra
	after map[*mcp.RequestExtra]func(written bool)
}

func newTransport(inner mcp.Transport) *transport {
	return &transport{
		inner: inner,
		tags:  map[jsonrpc.ID]*mcp.RequestExtra{},
		after: map[*mcp.RequestExtra]func(bool){},
	}
}

// afterReply calls done after the attempt to write the reply to call.
func (t *transport) afterReply(call *mcp.CallToolRequest, done func(written bool)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.after[call.Extra] = done
}

func (t *transport) Connect(ctx context.Context) (mcp.Connection, error) {
	var err error
	t.Connection, err = t.inner.Connect(ctx)
	return t, err
}

func (t *transport) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := t.Connection.Read(ctx)
	if call, ok := message.(*jsonrpc.Request); ok && call.IsCall() {
		tag := &mcp.RequestExtra{}
		call.Extra = tag
		t.mu.Lock()
		defer t.mu.Unlock()
		t.tags[call.ID] = tag
	}
	return message, err
}

func (t *transport) Write(ctx context.Context, message jsonrpc.Message) error {
	reply, ok := message.(*jsonrpc.Response)
	if !ok {
		return t.Connection.Write(ctx, message)
	}
	t.mu.Lock()
	tag := t.tags[reply.ID]
	done := t.after[tag]
	delete(t.tags, reply.ID)
	delete(t.after, tag)
	t.mu.Unlock()

	err := t.Connection.Write(ctx, message)
	if done != nil {
		done(err == nil)
	}
	return err
}
