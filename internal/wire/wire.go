// Package wire is a sender's side of the bridge's protocol. Package bridgeclient
// offers it to every program; this one exists so that a hook can speak it without
// importing net/http, which would keep the hook from starting early.
package wire

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"
)

// Sender makes a sender's calls.
type Sender struct{ Transport Transport }

// A Transport carries calls to the bridge.
type Transport interface {
	// Post sends JSON to a route. It returns a successful reply, which the caller must close, and which ends when ctx does.
	Post(ctx context.Context, path string, body *bytes.Buffer) (Reply, error)
	// IsTransient reports whether the next bridge might take a call for which Post returned this error.
	IsTransient(err error) bool
}

// Reply is the body of a successful reply.
type Reply struct {
	io.ReadCloser
	// Empty says that the bridge has nothing to say, now or later.
	Empty bool
}

// Encode returns the body of a call.
func Encode[In any](in In) (*bytes.Buffer, error) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false) // escaping could make a large request six times larger
	if err := encoder.Encode(in); err != nil {
		return nil, fmt.Errorf("encode request: %w", err)
	}
	return &body, nil
}

func post[In any](ctx context.Context, s Sender, path string, in In) (Reply, error) {
	body, err := Encode(in)
	if err != nil {
		return Reply{}, err
	}
	return s.Transport.Post(ctx, path, body)
}

func send[In any](ctx context.Context, s Sender, path string, in In) error {
	reply, err := post(ctx, s, path, in)
	if err == nil {
		reply.Close()
	}
	return err
}

// decode reads a reply's one value, and closes it.
func decode[Out any](reply Reply) (Out, error) {
	defer reply.Close()
	var out, none Out
	if err := json.NewDecoder(reply).Decode(&out); err != nil {
		return none, Unreachable(err)
	}
	return out, nil
}

// Pause waits for d, and reports whether ctx is still live.
func Pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
