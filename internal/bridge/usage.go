package bridge

import (
	"cmp"
	"slices"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/model"
)

// maxReportedLimits is more windows than any plan has.
const maxReportedLimits = 8

// ReportUsage takes a session's cost and its plan's limits. The session must be the sender's own
// already: this is no sign of life, and neither makes a session known nor changes its state.
func (w *Work) ReportUsage(caller identity.Caller, report bridgeclient.UsageReport) error {
	s := w.service
	if err := cmp.Or(caller.Err, checkNamedKey(report.Session), checkUsage(report)); err != nil {
		return err
	}
	found, isAgent := s.recognizer.Nearest(caller.Chain)
	if !isAgent {
		return identity.NotOwn("the sender does not run under a known agent")
	}
	s.spool.Drain()
	err := s.try(func(now time.Time) error {
		for i := range report.Limits {
			report.Limits[i].Agent, report.Limits[i].Reported = report.Session.Agent, now
		}
		p := s.owners.Lookup(found.Process)
		if owner, _ := s.board.Owner(report.Session); owner.Process == found.Process || p != nil && s.owners.IsBeside(p, report.Session) {
			return nil
		}
		return identity.NotOwn("the sender's agent (pid %d) is not known to run session %s", found.Process.PID, report.Session.ID)
	})
	if err == nil {
		w.tracker.NoteUsage(report.Session, report.CostUSD, report.Limits)
	}
	return err
}

func checkUsage(report bridgeclient.UsageReport) error {
	isImpossible := func(limit model.PlanLimit) bool {
		_, unwritable := limit.Resets.MarshalJSON() // JSON reads some times that it cannot write, and every update has the limits
		return limit.WindowMinutes <= 0 || limit.UsedPercent < 0 || unwritable != nil
	}
	if report.CostUSD < 0 || len(report.Limits) > maxReportedLimits || slices.ContainsFunc(report.Limits, isImpossible) {
		return Refuse(bridgeclient.CodeBadRequest, "usage takes no negative figure or impossible time, and at most %d limits, each with its window_minutes", maxReportedLimits)
	}
	return nil
}
