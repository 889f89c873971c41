package work_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
)

func toolEnd(summary string) model.Event {
	return model.Event{Kind: model.EventToolEnd, Call: model.Call{Summary: summary}, Result: model.ResultRan}
}

func TestGitRunsOnlyWhenATurnEndsOrCountsAreAskedFor(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.setLines(3)
		r.observe("billing", model.StateIdle, model.StateWorking, model.StateApproval, model.StateWorking)
		r.hear("billing", toolEnd("Edit: total.go"))
		r.wantCounts(t, "in a turn that nobody looks at", 0)

		if files := r.Work(t.Context(), subjectOf("billing")).Files; len(files) != 1 || files[0].Added != 3 {
			t.Errorf("the first look gives %+v", files)
		}
		r.hear("billing", toolEnd("Bash: go test"))
		r.Work(t.Context(), subjectOf("billing"))
		r.wantCounts(t, "after two looks with no edit between them", 1)

		r.hear("billing", model.Event{Kind: model.EventToolStart, Call: model.Call{Summary: "Write: new.go"}})
		r.hear("billing", toolEnd(""))
		r.Work(t.Context(), subjectOf("billing"))
		r.wantCounts(t, "after an edit and a look", 2)

		r.setLines(5)
		r.observe("billing", model.StateDone, model.StateDone, model.StateIdle)
		r.Work(t.Context(), subjectOf("billing"))
		r.Remove(keyOf("billing"))
		r.wantCounts(t, "after the turn", 3)
		if changes := r.row("billing").Changes; *changes != (model.DiffStat{Files: 1, Added: 5}) {
			t.Errorf("the row has %+v", changes)
		}
	})
}

func TestEveryEndOfATurnIsCounted(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		for _, state := range []model.State{model.StateDone, model.StateFailed, model.StateOrphan, model.StateIdle} {
			r.observe(string(state), model.StateWorking, state)
		}
		r.observe("exits", model.StateWorking)
		r.Remove(keyOf("exits"))
		r.hear("tells only of the end", model.Event{Kind: model.EventDone})
		r.observe("tells only of the end", model.StateDone)
		r.observe("leaves a question", model.StateWorking)
		r.Observe(model.Session{Agent: "claude", ID: "leaves a question", State: model.StateQuestion, Message: "Which?", Requests: []model.Request{{}}}, "")
		r.wantCounts(t, "after seven turns", 7)
		if r.mostAtOnce != 2 {
			t.Errorf("git ran in %d trees at once", r.mostAtOnce)
		}
	})
}

func TestARowThatFinishedUnderAnEarlierBridgeIsCountedOnce(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.setLines(3)
		for _, state := range []model.State{model.StateDone, model.StateFailed, model.StateOrphan, model.StateIdle} {
			r.observe(string(state), state, state)
		}
		r.wantCounts(t, "after a restart", 3)
		if changes := r.row("done").Changes; changes == nil || changes.Added != 3 || r.told[keyOf("done")] != 1 {
			t.Errorf("the row has %+v, after these updates: %v", changes, r.told)
		}
	})
}

func TestSessionsInOneTreeShareACountThatBeganAfterTheirTurns(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		finish := func(id string) {
			for _, state := range []model.State{model.StateWorking, model.StateDone} {
				r.Observe(model.Session{Agent: "claude", ID: model.SessionID(id), State: state, Cwd: "/nonexistent/shared"}, "")
			}
		}
		r.setLines(1)
		finish("first")
		time.Sleep(gitTime / 2)
		r.setLines(2)
		for i := range 20 {
			finish(fmt.Sprint(i))
		}
		finish("first")
		r.wantCounts(t, "after 22 turns", 2)
		for _, id := range []string{"first", "0", "19"} {
			if changes := r.row(id).Changes; changes.Added != 2 {
				t.Errorf("%s has the older counts %+v", id, changes)
			}
		}
	})
}

func TestWhyGitTellsNothingIsANoteUntilADiffIsMade(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.gitError = errors.New("git is not installed")
		r.observe("billing", model.StateIdle)
		for range 2 {
			if notes := r.Work(t.Context(), subjectOf("billing")).Notes; !slices.Equal(notes, []string{"git is not installed"}) || r.row("billing").Changes != nil {
				t.Errorf("the notes are %q, and the row is %+v", notes, r.row("billing"))
			}
		}
		r.wantCounts(t, "after two looks", 1)

		diff := model.Diff{Files: slices.Repeat([]model.FileDiff{{Path: "a", Removed: 1, Patch: []byte("-a\n")}}, 70)}
		r.BeginDiff(keyOf("billing"))(diff)
		before := r.row("billing")
		r.BeginDiff(keyOf("billing"))(diff)
		got := r.Work(t.Context(), subjectOf("billing"))
		if *before.Changes != (model.DiffStat{Files: 70, Removed: 70}) || len(got.Files) != 50 || got.Files[0].Patch != nil || len(got.Notes) > 0 {
			t.Errorf("the row has %+v, and the work %+v", before.Changes, got)
		}
		// A view that asks for the diff at each revision would otherwise never rest.
		if r.row("billing").Revision != before.Revision || r.told[keyOf("billing")] != 2 {
			t.Errorf("the same diff was news again: %v", r.told)
		}
	})
}

func TestOfADiffAndACountTheOneThatBeganLaterStands(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		diff := model.Diff{Files: []model.FileDiff{{Path: "a", Removed: 70}}}
		isOfDiff := func() bool { return r.row("billing").Changes.Removed == 70 }

		note := r.BeginDiff(keyOf("billing"))
		r.observe("billing", model.StateWorking, model.StateDone)
		time.Sleep(2 * gitTime)
		if note(diff); isOfDiff() {
			t.Error("a slow diff replaced a newer count")
		}

		r.observe("billing", model.StateWorking, model.StateDone)
		time.Sleep(gitTime / 2)
		r.BeginDiff(keyOf("billing"))(diff)
		if time.Sleep(2 * gitTime); !isOfDiff() {
			t.Error("a slow count replaced a newer diff")
		}
	})
}

func TestASlowCountDoesNotKeepTheRestOfTheWorkWaiting(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		for i := range 20 {
			r.observe(fmt.Sprint(i), model.StateWorking, model.StateDone)
		}
		time.Sleep(gitTime / 2)
		r.observe("billing", model.StateIdle)
		if notes := r.Work(t.Context(), subjectOf("billing")).Notes; !slices.Equal(notes, []string{"the changes are still being counted"}) {
			t.Errorf("the notes are %q", notes)
		}
		if settle(); r.row("billing").Revision == 0 {
			t.Error("the row does not tell of the counts that came later")
		}
	})
}

func TestAClosedTrackerRunsNoGit(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.Close()
		r.observe("billing", model.StateWorking, model.StateDone)
		r.wantCounts(t, "after a turn", 0)
	})
}
