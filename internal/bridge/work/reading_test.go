package work_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/conversation"
	"github.com/agenttui/agenttui/model"
)

func tokens(output int) conversation.Summary {
	return conversation.Summary{Reply: fmt.Sprint("reply ", output), Usage: &model.Usage{Model: "m", OutputTokens: output}}
}

func TestABurstOfLinesIsReadOnceAndFillsTheRow(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		file := r.write("billing", 0, conversation.Summary{})
		r.observe("billing", model.StateWorking)
		settle()
		before := r.row("billing")

		summary := tokens(7)
		summary.Repeats, summary.Tasks = 14, []model.Task{{Status: model.TaskCompleted}, {Status: model.TaskInProgress}, {Status: model.TaskPending}}
		r.write("billing", 1, summary)
		for range 100 {
			r.Grew(keyOf("billing"), false)
		}
		settle()
		row := r.row("billing")
		if row.Usage.OutputTokens != 7 || row.Repeats != 14 || *row.Tasks != (model.Progress{Done: 1, Total: 3}) || row.Revision == before.Revision || file.reads != 2 {
			t.Errorf("after %d reads the row is %+v", file.reads, row)
		}

		r.Grew(keyOf("billing"), false)
		if settle(); r.row("billing").Revision != row.Revision || r.told[keyOf("billing")] != 2 {
			t.Errorf("a read that found nothing was news: %v", r.told)
		}
	})
}

func TestAHundredHugeTranscriptsDelayNoOtherAndGiveNoPartialFigures(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		for i := range 100 {
			r.write(fmt.Sprint(i), 50, tokens(i))
			r.observe(fmt.Sprint(i), model.StateIdle)
			r.Grew(keyOf(fmt.Sprint(i)), true)
		}
		time.Sleep(time.Second)
		r.write("live", 1, tokens(1))
		r.observe("live", model.StateWorking)
		r.Grew(keyOf("live"), false)
		time.Sleep(10 * pieceTime)
		if r.row("live").Usage == nil || r.row("0").Usage != nil {
			t.Errorf("the live row is %+v, and a huge one's %+v", r.row("live"), r.row("0"))
		}

		if notes := r.Work(t.Context(), subjectOf("99")).Notes; !slices.Contains(notes, "the transcript is still being read") {
			t.Errorf("the notes are %q", notes)
		}
		if time.Sleep(150 * pieceTime); r.row("99").Usage == nil || r.row("0").Usage != nil {
			t.Error("the one that was asked for did not go first")
		}

		settle()
		for i := range 99 {
			if id := fmt.Sprint(i); r.row(id).Usage.OutputTokens != i || r.told[keyOf(id)] != 1 {
				t.Errorf("after %d updates, row %s is %+v", r.told[keyOf(id)], id, r.row(id))
			}
		}
	})
}

func TestWithNoTranscriptTheEventsTellAndANoteSaysWhy(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		file := r.write("missing", 0, tokens(1))
		file.err = errors.New("the transcript is missing")
		for id, why := range map[string]string{"missing": "The transcript is missing. ", "foreign": "cannot read this transcript"} {
			r.observe(id, model.StateWorking)
			if notes := r.Work(t.Context(), subjectOf(id)).Notes; len(notes) > 0 {
				t.Errorf("before its first prompt, %s has the notes %q", id, notes)
			}
			r.hear(id, model.Event{Kind: model.EventPrompt, Text: "round once"})
			page, err := r.Conversation(subjectOf(id), model.ConversationQuery{})
			if err != nil || len(page.Items) != 1 || page.Items[0].Text != "round once" || !strings.Contains(page.Note, why) {
				t.Errorf("%s gives %+v, %v", id, page, err)
			}
			if _, err := r.Conversation(subjectOf(id), model.ConversationQuery{Subagent: "unknown"}); err == nil {
				t.Errorf("%s has a subagent that never spoke", id)
			}
		}
		if got := r.Work(t.Context(), subjectOf("missing")); got.Prompt != "round once" || !slices.Equal(got.Notes, []string{"the transcript is missing"}) {
			t.Errorf("the work is %+v", got)
		}

		r.locked(func() { file.err = nil })
		r.Grew(keyOf("missing"), false)
		if got := r.Work(t.Context(), subjectOf("missing")); got.Reply != "reply 1" || len(got.Notes) > 0 {
			t.Errorf("once the file is there, the work is %+v", got)
		}
	})
}

func TestOnlyTheNewestOfTheSessionsThatHaveGoneAreKept(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		for i := range 300 {
			id := fmt.Sprint(i)
			r.hear(id, model.Event{Kind: model.EventPrompt, Text: "task " + id})
			if r.observe(id, model.StateIdle); i > 0 {
				r.Remove(keyOf(id))
			}
		}
		for id, want := range map[string]string{"0": "task 0", "50": "", "150": "task 150", "299": "task 299"} {
			if got := r.Work(t.Context(), subjectOf(id)).Prompt; got != want {
				t.Errorf("session %s has the prompt %q, want %q", id, got, want)
			}
		}
	})
}

func TestTheWorkOfASessionFromBeforeThisBridgeIsWaitedFor(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.write("past", 50, tokens(9))
		r.setLines(4)
		if got := r.Work(t.Context(), subjectOf("past")); got.Reply != "reply 9" || len(got.Files) != 1 || len(got.Notes) > 0 {
			t.Errorf("the work is %+v", got)
		}
	})
}

func TestWhatHooksSaidIsNotKeptBesideATranscript(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.write("billing", 0, conversation.Summary{})
		r.observe("billing", model.StateWorking)
		for i := range 100 {
			r.hear("billing", model.Event{Kind: model.EventPrompt, Text: fmt.Sprint("prompt ", i)})
		}
		file := r.write("billing", 1, tokens(1))
		r.Grew(keyOf("billing"), false)
		settle()
		r.locked(func() { file.err = errors.New("it has been deleted") })
		page, err := r.Conversation(subjectOf("billing"), model.ConversationQuery{})
		if err != nil || len(page.Items) != 16 || !strings.Contains(page.Note, "no longer kept") {
			t.Errorf("got %d items, the note %q and the error %v", len(page.Items), page.Note, err)
		}
	})
}
