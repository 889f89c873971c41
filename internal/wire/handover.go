package wire

import (
	"context"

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

// ReportTurnEnd is [Sender.Report] for a report with a [Continuation]. If messages are queued, it returns
// a function that must be called, and that waits while the bridge notes on disk that they are handed over.
func (s Sender) ReportTurnEnd(ctx context.Context, report Report) (await func() (Handover, error), err error) {
	reply, err := post(ctx, s, "/v1/reports", plainReport{report, plainEvent{Event: report.Event.WithinLimits()}})
	if err != nil {
		return nil, err
	}
	if reply.Empty {
		reply.Close()
		return nil, nil
	}
	return func() (Handover, error) { return decode[Handover](reply) }, nil
}

// ConfirmMessages sends the receipt for a handover. Without one, its messages stay on the row as unconfirmed.
func (s Sender) ConfirmMessages(ctx context.Context, receipt MessageReceipt) error {
	return send(ctx, s, "/v1/messages/receipt", receipt)
}
