package bridgeclient

import (
	"context"

	"github.com/agenttui/agenttui/model"
)

// Launch makes a process a known agent.
type Launch struct {
	// Session is the agent's name and a freshly minted id.
	Session model.SessionKey `json:"session"`
	// Pinned says that the agent was told to use that id. Otherwise the first
	// id that its hooks report replaces it.
	Pinned bool `json:"pinned,omitempty"`
	// Child is the agent's pid when the caller is its parent. When zero, the
	// agent is the caller, which is about to replace itself.
	Child int `json:"child,omitempty"`
	// Program is the name of what is launched.
	Program string          `json:"program"`
	Cwd     string          `json:"cwd"`
	Pane    model.PaneClaim `json:"pane,omitzero"`
}

// Pin binds a session that has yet to start to the caller's pane.
type Pin struct {
	Session model.SessionKey `json:"session"`
	Pane    model.PaneClaim  `json:"pane"`
}

// Launch registers the caller, or a child of it, as an agent.
func (c *Client) Launch(ctx context.Context, launch Launch) error {
	return send(ctx, c, "/v1/launches", launch)
}

// Pin records a binding. No row shows until the session reports.
func (c *Client) Pin(ctx context.Context, pin Pin) error {
	return send(ctx, c, "/v1/pins", pin)
}
