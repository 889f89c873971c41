package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/model"
)

// laterRows are what a later release's bridge might send, in no useful order.
func laterRows() []model.Session {
	return []model.Session{
		{ID: "parked", State: model.StateApproval, Section: "parked", Summary: "Bash: make"},
		{ID: "compacting", State: "compacting", Section: model.SectionWorking, Summary: "Compacting"},
		{ID: "paused", State: "paused", Section: model.SectionAttention, Summary: "Paused"},
		{ID: "working", State: model.StateWorking, Section: model.SectionWorking, Summary: "Working"},
		{ID: "done", State: model.StateDone, Section: model.SectionAttention, Summary: "Done"},
	}
}

// printed returns what ls prints for some sessions, with the columns closed up.
func printed(t *testing.T, sessions ...model.Session) []string {
	t.Helper()
	var rows []machineRow
	for _, session := range slices.SortedFunc(slices.Values(sessions), compareRows) {
		rows = append(rows, machineRow{Session: session})
	}
	var out strings.Builder
	if err := printRows(&out, rows); err != nil {
		t.Fatal(err)
	}
	var lines []string
	for line := range strings.Lines(out.String()) {
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return lines
}

func TestRowsOfALaterReleaseAreNeitherHiddenNorFirst(t *testing.T) {
	t.Parallel()
	want := []string{
		"Needs attention (2)", "done done - Done", "paused paused - Paused",
		"parked (1)", "parked approval - Bash: make",
		"Working (2)", "working working - Working", "compacting compacting - Compacting",
	}
	if diff := cmp.Diff(want, printed(t, laterRows()...)); diff != "" {
		t.Errorf("ls (-want +got):\n%s", diff)
	}
	if got, want := statusLine(laterRows()), "2 need attention, 2 working, 1 other"; got != want {
		t.Errorf("status is %q, want %q", got, want)
	}
	var visits []model.SessionID
	for _, session := range worthAVisit(laterRows()) {
		visits = append(visits, session.ID)
	}
	if want := []model.SessionID{"done", "paused", "parked"}; !slices.Equal(visits, want) {
		t.Errorf("next tries %q, want %q", visits, want)
	}
}

func TestLsSaysWhereARequestWouldRun(t *testing.T) {
	t.Parallel()
	got := printed(t, model.Session{ID: "s", State: model.StateApproval, Section: model.SectionAttention, Cwd: "/src/shop", Requests: []model.Request{
		{ID: "r1", Summary: "Bash: make clean", Cwd: "/src/ledger"},
		{ID: "r2", Summary: "Bash: make", Cwd: "/src/shop/"},
		{ID: "r3", Summary: "Bash: ls"},
	}})
	want := []string{"Needs attention (1)", "s approval - r1 in /src/ledger Bash: make clean", "r2 Bash: make", "r3 Bash: ls"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("ls (-want +got):\n%s", diff)
	}
}

func TestLsAndWatchShowWarnings(t *testing.T) {
	t.Parallel()
	session := model.Session{ID: "s", State: model.StateApproval, Section: model.SectionAttention, Requests: []model.Request{
		{ID: "r1", Summary: "Bash: make"},
		{ID: "r2", Summary: "Bash: sudo make", Warnings: model.NewWarnings("runs as root", "leaves the project")},
	}}
	want := []string{"Needs attention (1)", "s approval - r1 Bash: make", "r2 ⚠ Bash: sudo make", "⚠ runs as root", "⚠ leaves the project"}
	if diff := cmp.Diff(want, printed(t, session)); diff != "" {
		t.Errorf("ls (-want +got):\n%s", diff)
	}
	var out strings.Builder
	err := printUpdate(&out, model.Update{Sessions: []model.Session{session}})
	if err != nil || strings.Count(out.String(), "⚠") != 1 || !strings.Contains(out.String(), "⚠ Bash: sudo make: runs as root; leaves the project") {
		t.Errorf("watch: %v:\n%s", err, &out)
	}
}
