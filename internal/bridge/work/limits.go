package work

import (
	"cmp"
	"slices"
	"time"

	"github.com/agenttui/agenttui/model"
)

// maxLimits is far more windows than agents have. Past it, the oldest report gives way.
const maxLimits = 16

// limits are the newest report for each agent and window, in that order. A list
// is never changed, so it can be handed out as it is.
type limits []model.PlanLimit

func compareWindows(a, b model.PlanLimit) int {
	return cmp.Or(cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.WindowMinutes, b.WindowMinutes))
}

// with returns the list with a report, unless it has a newer one.
func (l limits) with(report model.PlanLimit) limits {
	at, found := slices.BinarySearchFunc(l, report, compareWindows)
	switch {
	case found && !report.Reported.After(l[at].Reported) && !l[at].Reported.After(time.Now()): // a clock can be set back
		return l
	case found:
		return slices.Concat(l[:at], limits{report}, l[at+1:])
	}
	if l = slices.Concat(l[:at], limits{report}, l[at:]); len(l) > maxLimits {
		at = slices.Index(l, slices.MinFunc(l, func(a, b model.PlanLimit) int { return a.Reported.Compare(b.Reported) }))
		return slices.Delete(l, at, at+1)
	}
	return l
}

// has reports whether the list says the same as a report, whenever that was made.
func (l limits) has(report model.PlanLimit) bool {
	at, found := slices.BinarySearchFunc(l, report, compareWindows)
	return found && l[at].UsedPercent == report.UsedPercent && l[at].Resets.Equal(report.Resets)
}
