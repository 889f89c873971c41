package timeline_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/model"
)

func TestEachTurnIsOneEntry(t *testing.T) {
	t.Parallel()
	question := model.Event{Kind: model.EventAsk, Ask: &model.Ask{Content: model.Content{Tool: "Ask", Subject: "which?"}, Prompt: model.PromptOnly, Async: true}}
	quarantine := func(r *rig) *rig {
		return r.step(func(now time.Time) { must(r.t, r.board.Quarantine(billing, user, now)) })
	}
	restore := func(r *rig) *rig { return r.step(func(now time.Time) { must(r.t, r.board.Restore(billing, now)) }) }
	for name, c := range map[string]struct {
		steps func(*rig) *rig
		want  []string
	}{
		"it finishes and exits":  {func(r *rig) *rig { return r.prompt().done("A").end() }, []string{"finished: A"}},
		"two turns end alike":    {func(r *rig) *rig { return r.prompt().done("A").prompt().done("A") }, []string{"finished: A", "finished: A"}},
		"it reports only ends":   {func(r *rig) *rig { return r.done("A").done("B") }, []string{"finished: B", "finished: A"}},
		"it only starts":         {func(r *rig) *rig { return r.says(model.EventStart, "").end() }, nil},
		"it is interrupted":      {func(r *rig) *rig { return r.prompt().says(model.EventInterrupted, "").end() }, nil},
		"it ends in mid-turn":    {func(r *rig) *rig { return r.prompt().end() }, []string{"exited: round once"}},
		"its registry is ahead":  {func(r *rig) *rig { return r.prompt().status(model.StatusIdle).done("A") }, []string{"finished: A"}},
		"the end is told twice":  {func(r *rig) *rig { return r.prompt().done("A").seen().done("A") }, []string{"finished: A"}},
		"the text comes later":   {func(r *rig) *rig { return r.prompt().done("").done("A") }, []string{"finished: A"}},
		"it is set aside":        {func(r *rig) *rig { return restore(quarantine(r.prompt().done("A"))) }, []string{"finished: A"}},
		"a question outlives it": {func(r *rig) *rig { return r.prompt().report(billing, question).done("A").end() }, []string{"finished: A"}},
		"a whole turn comes at once": {func(r *rig) *rig {
			return r.prompt().done("A").report(billing, model.Event{Kind: model.EventPrompt}, model.Event{Kind: model.EventDone, Text: "A"})
		}, []string{"finished: A", "finished: A"}},
		"it compacts at rest": {func(r *rig) *rig {
			return r.prompt().done("A").status(model.StatusBusy).says(model.EventCompacting, "").status(model.StatusIdle)
		}, []string{"finished: A"}},
		"it is busy as it quits": {func(r *rig) *rig {
			return r.prompt().done("A").status(model.StatusBusy).wait(-2500 * time.Millisecond).end()
		}, []string{"finished: A"}},
		"it is interrupted, and busy as it quits": {func(r *rig) *rig {
			r.prompt().done("A").prompt().says(model.EventInterrupted, "")
			return r.status(model.StatusBusy).wait(-2500 * time.Millisecond).end()
		}, []string{"finished: A"}},
		"the last turn's end is late": {func(r *rig) *rig {
			late := model.Event{Kind: model.EventDone, Text: "A", At: r.prompt().done("A").now()}
			return r.prompt().report(billing, late)
		}, []string{"finished: A"}},
		"a failure is told twice": {func(r *rig) *rig {
			return r.prompt().says(model.EventFailed, "limit").says(model.EventFailed, "rate limit reached")
		}, []string{"failed: rate limit reached"}},
		"it dies, is reaped and is restored": {func(r *rig) *rig {
			return restore(r.prompt().done("A").prompt().die().wait(time.Hour).step(func(now time.Time) { r.board.Advance(now) }))
		}, []string{"died: round once", "finished: A"}},
		"it dies and is resumed": {func(r *rig) *rig {
			r.prompt().die().process.PID++
			return r.done("A")
		}, []string{"finished: A", "died: round once"}},
		"it is purged in mid-turn": {func(r *rig) *rig {
			return quarantine(r.prompt().done("A").prompt()).step(func(time.Time) { must(r.t, r.board.Purge(billing)) })
		}, []string{"finished: A"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.steps(newRig(t)).want(c.want...).restart().want(c.want...).restart().want(c.want...).wantUnseen(len(c.want))
		})
	}
}

func TestARowSavedBeforeItsTurnEndedDoesNotEndItAgain(t *testing.T) {
	t.Parallel()
	r := newRig(t).prompt()
	saved, err := r.board.Save(billing)
	must(t, err)
	r.done("A")
	_, err = r.board.Load(saved, nil, r.now())
	must(t, err)
	r.restart().done("A").want("finished: A").prompt().done("A").want("finished: A", "finished: A")
}

func TestARowSavedAfterAnEarlierTurnDoesNotEndThatAgain(t *testing.T) {
	t.Parallel()
	r := newRig(t).prompt().done("A")
	saved, err := r.board.Save(billing)
	must(t, err)
	r.prompt().done("B")
	_, err = r.board.Load(saved, nil, r.now())
	must(t, err)
	r.restart().want("finished: B", "finished: A").says(model.EventInfo, "").seen().want("finished: B", "finished: A")
	r.prompt().done("A").restart().want("finished: A", "finished: B", "finished: A")
}

func TestAnEntryTakesUpItsFigures(t *testing.T) {
	t.Parallel()
	first := model.Session{Changes: &model.DiffStat{Files: 1, Added: 42}, Usage: &model.Usage{Model: "opus", OutputTokens: 9}}
	later := model.Session{Changes: &model.DiffStat{}, Usage: &model.Usage{OutputTokens: 99}}
	for name, then := range map[string]func(*rig) *rig{
		"on its row":       func(r *rig) *rig { return r.says(model.EventInfo, "") },
		"once it has gone": func(r *rig) *rig { return r.counted(billing) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t).prompt().done("A")
			if name == "once it has gone" {
				r.end()
			}
			before := r.Summary().Revision
			r.figures = first
			then(r).figures = later
			if r.Summary().Revision == before {
				t.Error("the revision is as before")
			}
			got := then(r.wait(time.Hour)).restart().want("finished: A").list().Entries[0]
			want := model.TimelineEntry{
				ID: got.ID, Kind: model.TimelineFinished, Time: time.Date(2026, 1, 2, 14, 0, 6, 0, time.UTC), New: true,
				Agent: "claude", Session: "billing", Title: "billing", Cwd: "/src/billing",
				Task: "round once", Message: "A", Changes: first.Changes, Usage: first.Usage,
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestAnEntryDoesNotTakeUpTheNextTurnsChanges(t *testing.T) {
	t.Parallel()
	r := newRig(t).prompt().done("A").prompt().wait(-2500 * time.Millisecond)
	r.figures.Changes = &model.DiffStat{Added: 42} // the next prompt was queued, and came before the count
	r.says(model.EventInfo, "").wait(20 * time.Second).figures.Changes = &model.DiffStat{Added: 99}
	if got := r.says(model.EventInfo, "").list().Entries[0].Changes; got == nil || got.Added != 42 {
		t.Errorf("the entry has %+v", got)
	}
}

func TestEveryOneOfManyThatExitTogetherGetsItsFigures(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for i := range 50 {
		r.finishes(model.SessionID(fmt.Sprint(i)), "A").wait(-5900 * time.Millisecond)
	}
	r.figures.Changes = &model.DiffStat{Added: 42}
	for _, entry := range r.list().Entries {
		r.counted(entry.Key())
	}
	for _, entry := range r.list().Entries {
		if entry.Changes == nil {
			t.Fatalf("session %s has no changes", entry.Session)
		}
	}
}
