package bridge_test

import (
	"errors"
	"os/exec"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/model"
)

func TestTheTimelineFollowsRulesMutesLooksAndRetention(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	wantUnseen := func(count int) {
		t.Helper()
		r.watch()(func(update model.Update) bool { return update.Timeline.Unseen == count })
	}
	r.add(allowTests, denyNPM)
	r.wantEnding(r.put(asking("n1", bash("go test"))), model.Approved, model.ActorRule)
	r.wantEnding(r.put(asking("n2", bash("npm install"))), model.Denied, model.ActorRule)
	must(t, r.Reports.Report(r.self, report("n3", model.Event{Kind: model.EventDone, Text: "Rounded"})))
	r.Close()
	r.start()
	wantUnseen(2)
	listing, err := r.Timeline.List(r.patience(), 0)
	must(t, err)
	if got := listing.Entries; len(got) != 3 || got[0].Message != "Rounded" || got[1].Kind != model.TimelineDenied || got[2].Summary() != "Bash: go test" {
		t.Fatalf("the entries are %+v", got)
	}

	must(t, r.Rows.Mute(model.Mute{Agent: billing.Agent}))
	wantUnseen(0)
	must(t, r.Rows.Unmute(model.Mute{Agent: billing.Agent}))
	wantUnseen(2)
	must(t, r.Timeline.Look(listing.Latest))
	wantUnseen(0)

	must(t, r.Reports.Report(r.self, report("n4", model.Event{Kind: model.EventEnd})))
	_, err = r.Work.Conversation(r.patience(), model.SessionKey{ID: "bill"}, model.ConversationQuery{})
	must(t, err)

	settings := config.Default()
	settings.NotifyDesktop, settings.Retention = false, time.Hour
	r.skipped.Store(int64(2 * time.Hour))
	r.Configure(settings, nil)
	if listing, err = r.Timeline.List(r.patience(), 0); err != nil || len(listing.Entries) > 0 {
		t.Errorf("past retention there is %+v, %v", listing.Entries, err)
	}
	if _, err = r.Work.Conversation(r.patience(), billing, model.ConversationQuery{}); !errors.Is(err, model.ErrNotFound) {
		t.Errorf("its conversation gave %v", err)
	}
}

func TestASessionThatEndsInMidTurnWhileNoBridgeRunsIsOnTheTimeline(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	child := exec.CommandContext(t.Context(), "cat")
	input, err := child.StdinPipe()
	must(t, errors.Join(err, child.Start()))
	prompt := report("n1", model.Event{Kind: model.EventPrompt, Text: "round once"})
	prompt.Event.Session.ID, prompt.Route, prompt.Child = "archive", model.RouteGuard, child.Process.Pid
	must(t, r.Reports.Launch(t.Context(), r.self, bridgeclient.Launch{Session: prompt.Event.Session, Child: prompt.Child, Program: "cat"}))
	must(t, r.Reports.Report(r.self, prompt))
	r.Close()
	must(t, errors.Join(input.Close(), child.Wait()))
	for range 2 {
		r.start()
		listing, err := r.Timeline.List(r.patience(), 0)
		if got := listing.Entries; err != nil || len(got) != 1 || got[0].Kind != model.TimelineExited || got[0].Task != "round once" || !got[0].New {
			t.Fatalf("the entries are %+v, %v", got, err)
		}
		r.Close()
	}
}
