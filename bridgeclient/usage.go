package bridgeclient

import (
	"context"

	"github.com/agenttui/agenttui/model"
)

// UsageReport is what an agent says of a session's cost and of its plan, outside any transcript.
type UsageReport struct {
	Session model.SessionKey `json:"session"`
	// CostUSD is the session's total so far. Zero says nothing.
	CostUSD float64 `json:"cost_usd,omitempty"`
	// Limits need no Agent or Reported, which the bridge fills in.
	Limits []model.PlanLimit `json:"limits,omitempty"`
}

// ReportUsage needs [FeatureWork]. The caller must run under the session's agent. It does not count as activity.
func (c *Client) ReportUsage(ctx context.Context, report UsageReport) error {
	return send(ctx, c, "/v1/usage", report)
}
