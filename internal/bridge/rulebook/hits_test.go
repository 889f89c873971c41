package rulebook

import (
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/agenttui/agenttui/model"
)

func TestTodayIsTheBridgesOwnDay(t *testing.T) {
	t.Parallel()
	now := time.Date(2026, 3, 4, 1, 0, 0, 0, time.FixedZone("east", 5*60*60))
	var h hits
	for _, ago := range []time.Duration{time.Minute, 2 * time.Hour, time.Hour} {
		h.add([]model.RuleID{"a", "b", "a"}, model.Approved, now.Add(-ago).UTC(), now)
	}
	h.add([]model.RuleID{"c"}, model.Denied, now, now)
	if a := h.byRule["a"]; a.count != 3 || !a.last.Equal(now.Add(-time.Minute)) {
		t.Errorf("the rule's use is %+v", a)
	}
	tomorrow := NextMidnight(now)
	if before, after := h.allowedOn(tomorrow.Add(-time.Second)), h.allowedOn(tomorrow); before != 2 || after != 0 {
		t.Errorf("%d were allowed before midnight, and %d after", before, after)
	}
	if h.add([]model.RuleID{"a"}, model.Approved, tomorrow, tomorrow); h.allowedOn(tomorrow) != 1 {
		t.Errorf("the next day counts %d", h.allowedOn(tomorrow))
	}
}

func TestTheNextMidnightLiesAheadWhereClocksSkipIt(t *testing.T) {
	t.Parallel()
	zone, err := time.LoadLocation("America/Sao_Paulo")
	if err != nil {
		t.Fatal(err)
	}
	now := time.Date(2018, 11, 3, 23, 30, 0, 0, zone)
	if next := NextMidnight(now); next.Sub(now) != 30*time.Minute {
		t.Errorf("it is at %v", next)
	}
}
