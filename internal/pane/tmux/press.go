package tmux

import (
	"context"
	"fmt"

	"github.com/agenttui/agenttui/model"
)

// Press writes one key's byte to a pane. Like [Server.Enter], it reaches no other pane.
func (s Server) Press(ctx context.Context, id model.PaneID, key byte) error {
	// tmux may spell out a control character in a buffer, but writes what stands for a line feed as it is.
	return s.write(ctx, id, "\n", fmt.Sprintf(`-s "\%03o"`, key))
}
