package codex

import (
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// tokenCount is the event that reports usage. Either half can be null.
type tokenCount struct {
	Info struct {
		Total *struct {
			Input  int `json:"input_tokens"`
			Cached int `json:"cached_input_tokens"`
			Output int `json:"output_tokens"`
		} `json:"total_token_usage"`
	} `json:"info"`
	Limits struct {
		// ID tells the plan's own limits from those of a single model.
		ID        string `json:"limit_id"`
		Primary   window `json:"primary"`
		Secondary window `json:"secondary"`
	} `json:"rate_limits"`
}

type window struct {
	Minutes int     `json:"window_minutes"`
	Used    float64 `json:"used_percent"`
	Resets  int64   `json:"resets_at"`
}

// tokens returns the session's total, which takes the place of the one before.
func (c tokenCount) tokens() *agent.Tokens {
	total := c.Info.Total
	if total == nil {
		return nil
	}
	return &agent.Tokens{Key: "total", Input: max(0, total.Input), Cached: max(0, total.Cached), Output: max(0, total.Output)}
}

func (c tokenCount) limits() (limits []model.PlanLimit) {
	name := Adapter{}.Name()
	if c.Limits.ID != "" && c.Limits.ID != string(name) {
		return nil
	}
	for _, w := range []window{c.Limits.Primary, c.Limits.Secondary} {
		limit := model.PlanLimit{Agent: name, WindowMinutes: w.Minutes, UsedPercent: w.Used}
		// JSON cannot write a year of five digits, as a time in milliseconds would have.
		if resets := time.Unix(w.Resets, 0).UTC(); w.Resets > 0 && resets.Year() > 0 && resets.Year() < 9999 {
			limit.Resets = resets
		}
		if w.Minutes > 0 {
			limits = append(limits, limit)
		}
	}
	return limits
}
