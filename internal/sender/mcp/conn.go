package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
)

// errCancelled is the cause that ends the context of a call that the client cancels.
var errCancelled = errors.New("the call was cancelled")

// A handler is given each call in the order of arrival, and must not wait.
// The task that it returns runs beside those of other calls.
type handler func(call message) task

// A task works out a call's reply. Its context ends if the call is cancelled or the client is lost.
type task func(ctx context.Context) reply

// conn is a JSON-RPC connection to one client.
type conn struct {
	tasks sync.WaitGroup
	// end stops serve, and with it every call.
	end context.CancelCauseFunc

	writing sync.Mutex
	out     *json.Encoder

	mu   sync.Mutex
	open map[callID]context.CancelCauseFunc
}

type openCall struct {
	id   callID
	ctx  context.Context //nolint:containedctx // it is the call's lifetime
	task task
}

func newConn(out io.Writer) *conn {
	c := &conn{out: json.NewEncoder(out), open: map[callID]context.CancelCauseFunc{}}
	c.out.SetEscapeHTML(false)
	return c
}

// serve answers calls until the input ends or is not JSON-RPC, or a write fails.
// It returns that cause once every task is done.
func (c *conn) serve(ctx context.Context, in io.Reader, handle handler) error {
	ctx, c.end = context.WithCancelCause(ctx)
	defer c.tasks.Wait()
	inputs := make(chan input)
	go read(ctx, in, inputs)
	for {
		select {
		case next := <-inputs:
			if next.err != nil {
				c.end(next.err)
			} else {
				c.receive(ctx, next.raw, handle)
			}
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// input is a message or the end of them. Both take one path, so that the end never overtakes a cancellation.
type input struct {
	raw json.RawMessage
	err error
}

// read has no limit on a message's size. With one, a huge call would fail all later ones.
func read(ctx context.Context, in io.Reader, inputs chan<- input) {
	for decoder := json.NewDecoder(in); ; {
		var next input
		next.err = decoder.Decode(&next.raw)
		select {
		case inputs <- next:
		case <-ctx.Done():
			return
		}
		if next.err != nil {
			return
		}
	}
}

func (c *conn) receive(ctx context.Context, raw json.RawMessage, handle handler) {
	messages, isBatch, err := decodeMessages(raw)
	if err != nil {
		c.end(err)
		return
	}
	var calls []openCall
	for _, m := range messages {
		switch {
		case m.Method == nil: // a reply, though we never call
		case m.ID != "":
			if callCtx, ok := c.register(ctx, m.ID); ok {
				calls = append(calls, openCall{m.ID, callCtx, handle(m)})
			}
		case *m.Method == "notifications/cancelled":
			c.cancel(m.Params)
		}
	}
	switch {
	case len(calls) == 0:
	case !isBatch && *messages[0].Method == methodInitialize:
		c.answer(ctx, calls, isBatch) // a client that does not wait still gets this reply first
	default:
		c.tasks.Go(func() { c.answer(ctx, calls, isBatch) })
	}
}

// register refuses an id that is in use, since a reply would be taken for the earlier call's.
func (c *conn) register(ctx context.Context, id callID) (context.Context, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.open[id] != nil {
		return nil, false
	}
	ctx, c.open[id] = context.WithCancelCause(ctx)
	return ctx, true
}

// release frees a call's id, and reports whether the client still wants its reply.
func (c *conn) release(call openCall) (wanted bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	wanted = call.ctx.Err() == nil
	c.open[call.id](nil)
	delete(c.open, call.id)
	return wanted
}

func (c *conn) cancel(params json.RawMessage) {
	var named struct {
		ID callID `json:"requestId"`
	}
	_ = json.Unmarshal(params, &named) // what names no call cancels none
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel := c.open[named.ID]; cancel != nil {
		cancel(errCancelled)
	}
}

// answer runs the calls that came together, and writes their replies together.
func (c *conn) answer(ctx context.Context, calls []openCall, isBatch bool) {
	replies := make([]reply, len(calls))
	var running sync.WaitGroup
	for i, call := range calls {
		running.Go(func() { replies[i] = call.task(call.ctx) })
	}
	running.Wait()

	// A client that has read its reply may at once reuse the id or leave, so this comes before the write.
	wanted := make([]bool, len(calls))
	for i, call := range calls {
		replies[i].Version, replies[i].ID, wanted[i] = rpcVersion, call.id, c.release(call)
	}
	var line any = replies
	if !isBatch {
		line = replies[0]
	}
	written := c.write(ctx, line)
	for i, r := range replies {
		if r.confirm != nil {
			r.confirm(written && wanted[i])
		}
	}
}

func (c *conn) notify(ctx context.Context, method string, params any) {
	c.write(ctx, notification{rpcVersion, method, params})
}

// write writes a line unless ctx has ended, and reports whether it did.
func (c *conn) write(ctx context.Context, line any) bool {
	c.writing.Lock()
	defer c.writing.Unlock()
	if ctx.Err() != nil {
		return false
	}
	err := c.out.Encode(line)
	if err != nil {
		c.end(err)
	}
	return err == nil
}
