package bridgeclient

import (
	"context"

	"github.com/agenttui/agenttui/model"
)

// Name is what an operator calls a session. An empty one gives the row its project's name again.
type Name struct {
	Name string `json:"name"`
}

// Interrupt ends a session's turn, and keeps the session. Like every call in this file, it needs [FeatureSteering].
func (c *Client) Interrupt(ctx context.Context, key model.SessionKey) error {
	return send(ctx, c, sessionPath(key, "interrupt"), nothing{})
}

// End closes a session's process, and returns once it has exited.
func (c *Client) End(ctx context.Context, key model.SessionKey) error {
	return send(ctx, c, sessionPath(key, "end"), nothing{})
}

// Rename gives a session's row a title, which lasts through restarts.
func (c *Client) Rename(ctx context.Context, key model.SessionKey, name string) error {
	return send(ctx, c, sessionPath(key, "name"), Name{Name: name})
}
