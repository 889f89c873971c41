package bridgeclient

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/agenttui/agenttui/model"
)

// Continuation goes with the report of a turn's end. It promises that the sender
// gives the agent the text of a [Handover], if there is one, so that the turn goes on.
type Continuation struct {
	// Again says that the turn has been made to go on before.
	Again bool `json:"again,omitempty"`
	// Limit is how often in a row the agent allows that. Zero is no limit.
	Limit int `json:"limit,omitempty"`
}

// Handover is the text of queued messages, with the words that say who sent them.
// It is empty if they were withdrawn at the last moment.
type Handover struct {
	Text string `json:"text"`
}

// MessageReceipt says that the handover for the report with this nonce was written out to the agent.
type MessageReceipt struct {
	Session model.SessionKey `json:"session"`
	Nonce   string           `json:"nonce"`
}

// ReportTurnEnd is [Client.Report] for a report with a [Continuation]. If messages are queued, it returns
// a function that must be called, and that waits while the bridge notes on disk that they are handed over.
func (c *Client) ReportTurnEnd(ctx context.Context, report Report) (await func() (Handover, error), err error) {
	body, err := encode(plainReport{report, plainEvent{Event: report.Event.WithinLimits()}})
	if err != nil {
		return nil, err
	}
	reply, err := c.do(ctx, http.MethodPost, "/v1/reports", body) //nolint:bodyclose // await closes it
	if err != nil {
		return nil, err
	}
	if reply.StatusCode == http.StatusNoContent {
		reply.Body.Close()
		return nil, nil
	}
	return func() (handover Handover, _ error) {
		defer reply.Body.Close()
		if err := json.NewDecoder(reply.Body).Decode(&handover); err != nil {
			return Handover{}, unreachable(err)
		}
		return handover, nil
	}, nil
}

// ConfirmMessages sends the receipt for a handover. Without one, its messages stay on the row as unconfirmed.
func (c *Client) ConfirmMessages(ctx context.Context, receipt MessageReceipt) error {
	return send(ctx, c, "/v1/messages/receipt", receipt)
}
