package bridgeclient

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/agenttui/agenttui/internal/wire"
	"github.com/agenttui/agenttui/model"
)

// InterruptTaker is a proxy that can end the turns of its child, the agent.
type InterruptTaker struct {
	Child int `json:"child"`
}

// InterruptOrder tells such a proxy to end a session's turn, and says who wants that.
type InterruptOrder struct {
	Session model.SessionID `json:"session"`
	Actor   model.Actor     `json:"actor"`
}

// TakeInterrupts passes on each interrupt of a session of the caller's child. It
// returns only when ctx ends or the bridge is lost, and needs [FeatureACP].
func (c *Client) TakeInterrupts(ctx context.Context, child int, take func(InterruptOrder)) error {
	request, err := wire.Encode(InterruptTaker{Child: child})
	if err != nil {
		return err
	}
	response, err := c.do(ctx, http.MethodPost, "/v1/interrupts", request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	for lines := json.NewDecoder(response.Body); ; {
		var order InterruptOrder
		if err := lines.Decode(&order); err != nil {
			return wire.Unreachable(err)
		}
		take(order)
	}
}
