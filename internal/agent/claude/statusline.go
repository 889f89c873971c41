package claude

import (
	"encoding/json"
	"strconv"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// StatusLine is what Claude Code tells a status-line command, and nobody else.
type StatusLine struct {
	Session model.SessionKey
	CostUSD float64
	// Limits are given only to subscribers, from the first reply on.
	Limits []model.PlanLimit
}

type statusLineInput struct {
	Session string `json:"session_id"`
	Cost    struct {
		Total float64 `json:"total_cost_usd"`
	} `json:"cost"`
	Limits struct {
		FiveHours planWindow `json:"five_hour"`
		SevenDays planWindow `json:"seven_day"`
	} `json:"rate_limits"`
}

type planWindow struct {
	// Used is kept as written, so that one that is missing or of another type is not taken for 0%.
	Used   json.RawMessage `json:"used_percentage"`
	Resets float64         `json:"resets_at"`
}

// DecodeStatusLine reads a status-line command's input. A figure that is missing or impossible is left out.
func DecodeStatusLine(data []byte) (StatusLine, error) {
	var input statusLineInput
	if err := agent.DecodeObject(data, &input); err != nil {
		return StatusLine{}, err
	}
	if input.Session == "" {
		return StatusLine{}, agent.ErrNoSession
	}
	return StatusLine{
		Session: Adapter{}.key(input.Session), CostUSD: max(input.Cost.Total, 0),
		Limits: append(input.Limits.FiveHours.limits(5*time.Hour), input.Limits.SevenDays.limits(7*24*time.Hour)...),
	}, nil
}

// limits returns the window as a list of one, or of none.
func (w planWindow) limits(length time.Duration) []model.PlanLimit {
	const latestReset = 1e10 // in seconds, which is centuries away; a later one is in another unit
	used, err := strconv.ParseFloat(string(w.Used), 64)
	if err != nil || used < 0 {
		return nil
	}
	limit := model.PlanLimit{Agent: program, WindowMinutes: int(length.Minutes()), UsedPercent: used}
	if w.Resets > 0 && w.Resets < latestReset {
		limit.Resets = time.Unix(int64(w.Resets), 0).UTC()
	}
	return []model.PlanLimit{limit}
}
