package bridgeclient

import (
	"context"

	"github.com/agenttui/agenttui/model"
)

// Mute mutes a class of sessions, later ones included, until [Client.Unmute].
// Snapshots and updates list the mutes. It needs [FeatureMute].
func (c *Client) Mute(ctx context.Context, class model.Mute) error {
	return send(ctx, c, "/v1/mutes", class)
}

// Unmute undoes [Client.Mute]. It fails with [CodeConflict] for a mute from the config.
func (c *Client) Unmute(ctx context.Context, class model.Mute) error {
	return send(ctx, c, "/v1/mutes/remove", class)
}
