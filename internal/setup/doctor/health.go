package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// problemOf returns the running bridge's problem of one kind.
func problemOf(health *model.Health, kind model.ProblemKind) (text string, found bool) {
	if health == nil {
		return "", false
	}
	for _, problem := range health.Problems {
		if problem.Kind == kind {
			return problem.Text, true
		}
	}
	return "", false
}

// checkJournal reads the file itself, so it needs no bridge. health is nil without one.
func checkJournal(ctx context.Context, folder home.Home, health *model.Health) Check {
	about := subject{name: "journal"}
	const deleteOld = "Nothing needs mending. Delete the old file once you do not want it, and run `agenttui bridge stop` to clear the notice."
	if text, found := problemOf(health, model.ProblemJournalFailing); found {
		return about.fail(text, "Free some space, or raise the limit on file size. Until then, answer in the agents' panes.")
	}
	switch err := journal.Check(ctx, folder.Journal()); {
	case errors.Is(err, journal.ErrDamaged):
		return about.fail(err.Error(), "Run `agenttui bridge stop` and open the dashboard. The bridge keeps what can be read, and sets the old file aside.")
	case err != nil:
		return about.fail(err.Error(), "Make "+folder.Journal()+" readable, or choose another folder with --home.")
	}
	if text, found := problemOf(health, model.ProblemJournalReplaced); found {
		return about.warn(text, deleteOld)
	}
	if aside, _ := journal.KeptAside(folder.Journal()); len(aside) > 0 { // a folder that cannot be listed has its own check
		return about.warn("an earlier journal was damaged or replaced, and is kept as "+strings.Join(aside, ", "), "Delete it once you do not want it.")
	}
	return about.ok(folder.Journal())
}

func checkDropped(b *bridge) Check {
	about := subject{name: "dropped"}
	switch {
	case b.stopped:
		return about.ok("nothing is counted while no bridge runs")
	case b.health == nil:
		return about.warn("the running bridge gives no counts", "Run `agenttui bridge stop`. The dashboard starts one that does.")
	case len(b.health.Dropped) == 0:
		return about.ok("nothing since the bridge started")
	}
	var counts []string
	for _, drop := range b.health.Dropped {
		counts = append(counts, fmt.Sprintf("%d %s", drop.Count, drop.Cause))
	}
	check := about.warn("since the bridge started: "+strings.Join(counts, ", "), "The table of causes in docs/outcomes.md says what each means.")
	check.Dropped = b.health.Dropped
	return check
}

func checkDrift(b *bridge) Check {
	about := subject{name: "drift"}
	switch {
	case b.stopped:
		return about.ok("nothing is counted while no bridge runs")
	case b.health == nil || b.health.Drift == nil:
		return about.warn("the running bridge gives no counts", "Run `agenttui bridge stop`. The dashboard starts one that does.")
	case len(b.health.Drift) == 0:
		return about.ok("the agents have said nothing unknown since the bridge started")
	}
	var versions []string
	for _, drift := range b.health.Drift {
		versions = append(versions, agentVersion(drift))
	}
	check := about.warn("unknown to this agenttui, from "+strings.Join(slices.Compact(versions), ", "),
		"Upgrade agenttui. If a row is wrong, report these lines as docs/recording.md says.")
	check.Drift = b.health.Drift
	return check
}

func agentVersion(drift model.Drift) string {
	return string(drift.Agent) + " " + cmp.Or(drift.Version, "(version not given)")
}
