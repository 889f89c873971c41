package rulebook

import (
	"slices"
	"time"

	"github.com/agenttui/agenttui/model"
)

// hits counts what rules have decided. The zero value is ready.
type hits struct {
	// byRule keeps removed rules too, so that one that is put back has its hits.
	byRule map[model.RuleID]use
	// allowed counts the approvals on the day that begins at day.
	allowed int
	day     time.Time
}

type use struct {
	count int
	last  time.Time
}

func (h *hits) add(ids []model.RuleID, outcome model.Outcome, at, now time.Time) {
	if h.byRule == nil {
		h.byRule = map[model.RuleID]use{}
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		used := h.byRule[id]
		if used.count++; at.After(used.last) {
			used.last = at
		}
		h.byRule[id] = used
	}
	if today := startOfDay(now); outcome == model.Approved && startOfDay(at.In(now.Location())).Equal(today) {
		h.allowed, h.day = h.allowedOn(now)+1, today
	}
}

func (h *hits) allowedOn(now time.Time) int {
	if h.allowed == 0 || !h.day.Equal(startOfDay(now)) {
		return 0
	}
	return h.allowed
}

func startOfDay(t time.Time) time.Time {
	year, month, day := t.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, t.Location())
}

// NextMidnight returns when [model.RuleSummary.AllowedToday] next starts from zero.
func NextMidnight(now time.Time) time.Time {
	year, month, day := now.Date()
	midnight := time.Date(year, month, day+1, 0, 0, 0, 0, now.Location())
	if !midnight.After(now) { // summer time skips that midnight, and Date has gone back an hour
		return midnight.Add(time.Hour)
	}
	return midnight
}
