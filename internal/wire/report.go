package wire

import (
	"context"

	"github.com/agenttui/agenttui/model"
)

// Report is an event as a hook, a proxy or the MCP tool sends it. The bridge
// takes the sender from the socket, and admits only events of its own session.
type Report struct {
	// Event may leave Session.ID empty on the guard and mcp routes, to mean the
	// session that the agent process is running now.
	Event model.Event `json:"event"`
	Route model.Route `json:"route"`
	// Child is the agent's pid when the sender is its parent, as guard is.
	Child int             `json:"child,omitempty"`
	Pane  model.PaneClaim `json:"pane,omitzero"`
	// Worker says that a daemon hosts the session, so Pane is someone else's.
	Worker bool `json:"worker,omitempty"`
	// Nonce is unique to this report, and lets a sender resume its request after a
	// restart. [Sender.Ask] fills it in.
	Nonce string `json:"nonce,omitempty"`
	// Resumes is the request that the sender comes back for. A bridge that has
	// no such request opens one under this id.
	Resumes model.RequestID `json:"resumes,omitempty"`
	// TakesEdit, with an ask, promises that an approval with [model.Ending.EditedCommand] runs that
	// command and never the original. A sender that does not say so is never given such an approval.
	TakesEdit bool `json:"takes_edit,omitempty"`
	// Continuation is for [Sender.ReportTurnEnd]. A sender that gives none is never handed a message.
	Continuation *Continuation `json:"continuation,omitempty"`
	// Work is for a sender whose agent has no transcript to tell of these. It needs the feature "acp".
	Work *WorkReport `json:"work,omitempty"`
}

// WorkReport is what an agent says of its task list and its cost.
type WorkReport struct {
	// Tasks is the whole list. Nil says nothing, while an empty one clears it.
	Tasks []model.Task `json:"tasks,omitzero"`
	// CostUSD is the session's total so far. Zero says nothing.
	CostUSD float64 `json:"cost_usd,omitempty"`
}

// Report sends an event that waits for no answer.
func (s Sender) Report(ctx context.Context, report Report) error {
	report.Event = report.Event.WithinLimits()
	if report.Event.Ask == nil && report.Event.Input == nil {
		return send(ctx, s, "/v1/reports", plainReport{report, plainEvent{Event: report.Event}})
	}
	return send(ctx, s, "/v1/reports", report)
}

// plainReport encodes as a [Report] with no content does. It hides the content's types,
// which a hook's new process would otherwise take time to build encoders for.
type plainReport struct {
	Report
	Event plainEvent `json:"event"`
}

type plainEvent struct {
	model.Event
	Ask   *struct{} `json:"ask,omitempty"`
	Input *struct{} `json:"input,omitempty"`
}
