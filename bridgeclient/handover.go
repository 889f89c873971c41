package bridgeclient

import (
	"context"

	"github.com/agenttui/agenttui/internal/wire"
)

// How a sender takes queued messages as a turn ends.
type (
	// Continuation goes with the report of a turn's end. It promises that the sender
	// gives the agent the text of a [Handover], if there is one, so that the turn goes on.
	Continuation = wire.Continuation
	// Handover is the text of queued messages, with the words that say who sent them.
	Handover = wire.Handover
	// MessageReceipt says that a handover was written out to the agent.
	MessageReceipt = wire.MessageReceipt
)

// ReportTurnEnd is [Client.Report] for a report with a [Continuation]. If messages are queued, it returns
// a function that must be called, and that waits while the bridge notes on disk that they are handed over.
func (c *Client) ReportTurnEnd(ctx context.Context, report Report) (await func() (Handover, error), err error) {
	return c.sender().ReportTurnEnd(ctx, wire.Report(report))
}

// ConfirmMessages sends the receipt for a handover. Without one, its messages stay on the row as unconfirmed.
func (c *Client) ConfirmMessages(ctx context.Context, receipt MessageReceipt) error {
	return c.sender().ConfirmMessages(ctx, receipt)
}
