package model

import "time"

// Usage is what an agent reports of a session's tokens, its subagents' included.
type Usage struct {
	// Model is the one that replied last.
	Model string `json:"model"`
	// InputTokens includes CachedTokens, which were read from a cache.
	InputTokens  int `json:"input_tokens"`
	CachedTokens int `json:"cached_tokens,omitempty"`
	OutputTokens int `json:"output_tokens"`
	// CostUSD is the agent's own estimate, where it gives one.
	CostUSD float64 `json:"cost_usd,omitempty"`
}

// PlanLimit is how much of one window of a subscription is used, as an agent last reported it.
type PlanLimit struct {
	Agent         Agent     `json:"agent"`
	WindowMinutes int       `json:"window_minutes"`
	UsedPercent   float64   `json:"used_percent"`
	Resets        time.Time `json:"resets,omitzero"`
	Reported      time.Time `json:"reported"`
}
