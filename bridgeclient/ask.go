package bridgeclient

import (
	"context"

	"github.com/agenttui/agenttui/internal/wire"
	"github.com/agenttui/agenttui/model"
)

// ResumeWindow is how long a held request looks for a new bridge after losing its own.
const ResumeWindow = wire.ResumeWindow

// ErrOverdue is returned by [Held.Wait] when the bridge is silent past the time limit.
var ErrOverdue = wire.ErrOverdue

// Bulletin is one line of the reply to an ask. The last line has the Ending.
type Bulletin wire.Bulletin

// Conclusion is a receipt, with the nonce that shows whose it is.
type Conclusion wire.Conclusion

// Held is a request that the bridge holds for this process.
type Held struct{ held *wire.Held }

// Ask opens a request. ctx bounds only the opening; call [Held.Wait] next. A
// request that is over the limits is handed back at once.
func (c *Client) Ask(ctx context.Context, report Report) (*Held, error) {
	held, err := c.sender().Ask(ctx, wire.Report(report))
	if err != nil {
		return nil, err
	}
	return &Held{held}, nil
}

// ID returns the id that the bridge gave the request.
func (h *Held) ID() model.RequestID { return h.held.ID() }

// Wait blocks until the request ends, and must be called exactly once. If the
// bridge dies, it resumes the same request with the next one for [ResumeWindow].
// An error means that there is no decision.
func (h *Held) Wait(ctx context.Context) (model.Ending, error) { return h.held.Wait(ctx) }

// Conclude gives the sender's last word on the request, and returns its record.
// It is safe to call during [Held.Wait]. To end the request itself, a sender
// concludes first and cancels the wait after, or it would seem to have vanished.
func (h *Held) Conclude(ctx context.Context, receipt model.Receipt) (model.Record, error) {
	return h.held.Conclude(ctx, receipt)
}
