package conversation

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
)

// asks gives the session a request to run a command, and selects it.
func (r *rig) asks(command string) *rig {
	asking := r.Bridge.Asking("billing", screentest.Bash(command), r.Now)
	asking.Title = r.session.Title
	r.put(asking).view.request = &asking.Requests[0]
	return r
}

func unfinished(command string) model.Item {
	return called(model.ToolCall{Name: "Bash", Subject: command})
}

func TestARequestEndsTheConversationOnceWhetherOrNotTheTranscriptHasIt(t *testing.T) {
	t.Parallel()
	r := newRig(t, prompt("ship it"), ran("make deploy", "no such target"), reply("Trying again")).asks("make deploy").open()
	r.WantText("✓ Bash  make deploy", "Trying again", "! Waiting for you: Bash: make deploy", "$ make deploy")
	r.says(unfinished("make deploy"), unfinished("make docs")).WantText("● Bash  make docs", "Waiting for you").WantNoText("● Bash  make deploy")
	if r.wantCursor("Waiting for you").Press("y"); r.Copied != "make deploy" {
		t.Errorf("it copied %q", r.Copied)
	}
	r.put(screentest.Session("billing", model.StateWorking, "", r.Now)).WantText("● Bash  make deploy").WantNoText("Waiting")
}

func TestAPlanThatWaitsIsShownOnce(t *testing.T) {
	t.Parallel()
	const plan = "Round late\n\nand test it"
	r := newRig(t, prompt("plan it"), model.Item{Kind: model.ItemPlan, Text: plan}, called(model.ToolCall{Name: "ExitPlanMode"}))
	r.put(r.Bridge.Asking("billing", model.Detail{Content: model.Content{Kind: model.KindPlan, Tool: "ExitPlanMode", Text: plan}}, r.Now))
	r.open().WantText("plan it", "Waiting for you", "and test it").WantNoText("≡ Plan").WantNoText("ExitPlanMode")
}

func TestTheSelectedRequestIsShownAndALongOneUnfolds(t *testing.T) {
	t.Parallel()
	r := newRig(t, prompt("ship it")).asks("make first")
	second := r.Bridge.Asking("second", screentest.Bash("true"+strings.Repeat("\ntrue", 12)+"\nmake last"), r.Now).Requests[0]
	second.Summary = "Bash: true"
	r.session.Requests = append(r.session.Requests, second)
	r.put(r.session).view.request = &second
	r.open().WantText("ship it", "Waiting for you: Bash: true", "… and more").WantNoText("make").Press("enter").WantText("make last")
}

func TestASubagentsRequestShowsInItsOwnConversationToo(t *testing.T) {
	t.Parallel()
	starts := func(id string) model.Item { return called(model.ToolCall{Name: "Agent", Subject: id, Subagent: id}) }
	r := newRig(t, starts("other"), starts("asker")).asks("make docs")
	r.transcript.subagents = map[string][]model.Item{"asker": {unfinished("make docs")}, "other": {unfinished("ls")}}
	r.session.Requests[0].Subagent = "Explore"
	r.put(r.session).open().WantText("Waiting for you, in subagent Explore")
	r.Press("k", "o").WantText("Waiting for you").WantNoText("● Bash").Press("esc", "k", "o").WantText("● Bash  ls").WantNoText("Waiting")
}

func TestFromHistoryItGoesToTheRecordsCall(t *testing.T) {
	t.Parallel()
	start := time.Date(2026, 1, 1, 9, 0, 0, 0, time.UTC)
	attempt := func(id model.ToolUseID, after time.Duration) model.Item {
		item := ran("make test", "attempt "+string(id))
		item.Tool.ID, item.At = id, start.Add(after)
		return item
	}
	all := slices.Concat(turns(30), []model.Item{attempt("one", time.Minute), attempt("two", 2*time.Minute), attempt("three", 3*time.Minute)}, commands(1, 9), turns(60))
	for name, c := range map[string]struct {
		record       model.Record
		want, notice string
	}{
		"by its id":             {record: model.Record{ToolUseID: "one", Time: start.Add(time.Hour)}, want: "attempt one"},
		"by its words and time": {record: model.Record{Summary: "Bash: make test", Time: start.Add(150 * time.Second)}, want: "attempt two"},
		"missing":               {record: model.Record{ToolUseID: "four", Summary: "Bash: make test", Time: start}, want: "answer 60.", notice: "not in the conversation"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, all...)
			c.record.Agent, c.record.Session, c.record.Request = "claude", "billing", "r1"
			r.view.row = rowset.FromRecord("", c.record)
			r.open().wantCursor(c.want).wantNotice(c.notice)
		})
	}
}
