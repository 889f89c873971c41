package bridgeclient

import (
	"context"
	"fmt"

	"github.com/agenttui/agenttui/model"
)

// Look is the body of a look at the timeline.
type Look struct {
	// Through is the [model.Timeline.Latest] of the listing that was shown.
	Through model.TimelineCursor `json:"through"`
}

// Timeline returns what has happened lately, and marks nothing as seen. The entries after since
// are new, or with zero those after the last look. It needs [FeatureTimeline], and is for operators only.
func (c *Client) Timeline(ctx context.Context, since model.TimelineCursor) (model.Timeline, error) {
	return get[model.Timeline](ctx, c, fmt.Sprintf("/v1/timeline?since=%d", since))
}

// LookAtTimeline marks what a listing had as seen. Whatever has happened since stays new.
func (c *Client) LookAtTimeline(ctx context.Context, through model.TimelineCursor) error {
	return send(ctx, c, "/v1/timeline/look", Look{Through: through})
}
