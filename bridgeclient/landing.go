package bridgeclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/agenttui/agenttui/internal/wire"
	"github.com/agenttui/agenttui/model"
)

// LandingUpdate is one line of the reply to an order. Steps come first, and then one result or one failure.
type LandingUpdate struct {
	Step    string               `json:"step,omitempty"`
	Result  *model.LandingResult `json:"result,omitempty"`
	Failure *LandingError        `json:"failure,omitempty"`
}

// LandingError is an order that was begun and not finished. Unlike an [Error] it may have
// changed something, such as by committing loose files. Its message says where the work is.
type LandingError struct {
	Message string `json:"message"`
	// Conflicts are the files that would not merge, if that is the cause.
	Conflicts []string `json:"conflicts,omitempty"`
}

func (e *LandingError) Error() string { return e.Message }

// Landing returns how a session's worktree stands. Like [Client.Land], it needs [FeatureLanding],
// is for operators only, and also takes a session that has exited and is on the timeline.
func (c *Client) Landing(ctx context.Context, key model.SessionKey) (model.Landing, error) {
	return get[model.Landing](ctx, c, sessionPath(key, "landing"))
}

// Land carries out an order, and tells progress, which may be nil, of each step. It takes as long as
// git and its hooks do. Ending ctx cancels the order, and returns an error that matches ctx's. After
// that, or after [ErrUnreachable], any part of the order may have been done: [Client.Landing] tells.
func (c *Client) Land(ctx context.Context, key model.SessionKey, order model.LandingOrder, progress func(step string)) (model.LandingResult, error) {
	result, err := c.land(ctx, key, order, progress)
	switch {
	case !errors.Is(err, ErrUnreachable):
		return result, err
	case ctx.Err() != nil:
		return result, fmt.Errorf("the %s was cancelled: %w", order.Action, ctx.Err())
	default:
		return result, fmt.Errorf("the result of the %s is unknown: %w", order.Action, err)
	}
}

func (c *Client) land(ctx context.Context, key model.SessionKey, order model.LandingOrder, progress func(string)) (none model.LandingResult, err error) {
	body, err := wire.Encode(order)
	if err != nil {
		return none, err
	}
	reply, err := c.do(ctx, http.MethodPost, sessionPath(key, "landing"), body)
	if err != nil {
		return none, err
	}
	defer reply.Body.Close()
	for updates := json.NewDecoder(reply.Body); ; {
		var update LandingUpdate
		switch err := updates.Decode(&update); {
		case err != nil:
			return none, wire.Unreachable(err)
		case update.Failure != nil:
			return none, update.Failure
		case update.Result != nil:
			return *update.Result, nil
		case update.Step != "" && progress != nil:
			progress(update.Step)
		}
	}
}
