package ui

import (
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/store"
)

func twoMachines(t *testing.T) *harness {
	t.Helper()
	return newHarness(t, 120, 30, Options{Hosts: []Host{{}, {Name: "lab"}}})
}

func TestHostsWithTheSameIDsAndOtherClocks(t *testing.T) {
	t.Parallel()
	h := twoMachines(t).asks("billing", bash("make here")).wait(5 * time.Second)
	remote, itsNow := h.asking("lab", "billing", bash("make there")), h.time.Add(8*time.Hour)
	remote.Since = itsNow.Add(-3 * time.Minute)
	h.update("lab", model.Update{Reset: true, Now: itsNow, Sessions: []model.Session{remote}})

	if first := strings.Split(h.screen(), "\n")[2]; !strings.Contains(first, "lab:billing") || !strings.Contains(first, "3m") {
		t.Errorf("the longer wait is not first:\n%s", h.screen())
	}
	h.wantText("Needs attention (2)").tap("k", "a").wantAnswersOn("lab", answers{"billing": approved}).wantAnswers(answers{})
}

func TestALostHostDecidesNothingAndDelaysNobody(t *testing.T) {
	t.Parallel()
	h := twoMachines(t)
	h.update("lab", model.Update{Sessions: []model.Session{h.asking("lab", "far", bash("make there"))}})
	h.lose("lab").wantText("lab lost", "stale 0s", "1 of 2 machines")
	h.tap("d").wantText("cannot be decided").wantAnswersOn("lab", answers{})
	h.asks("near", bash("make here")).tap("a").wantAnswers(answers{"near": approved})
}

func TestAnAnswerInFlightIsUnconfirmedUntilReadBack(t *testing.T) {
	t.Parallel()
	for want, history := range map[string][]model.Record{
		"far: approved by you": {{Request: "far", Ending: model.Ending{Outcome: model.Approved, Actor: model.ActorUser}}},
		"far: expired":         {{Request: "far", Ending: model.Ending{Outcome: model.Expired}}},
		"nothing was decided":  nil,
	} {
		h := twoMachines(t)
		lab := h.bridges["lab"]
		lab.Edit(func() { lab.Broken, lab.History = "answer", history })
		snapshot := model.Update{Reset: true, Sessions: []model.Session{h.asking("lab", "far", bash("make"))}}
		h.update("lab", snapshot).tap("a").lose("lab").wait(time.Minute).wantText("unconfirmed").wantNoText("approved")
		h.update("lab", snapshot).wait(store.ReadBackInterval).wantText(want).wantNoText("unconfirmed")
	}
}

func TestAnAnswerThatAStalledBridgeTakesLateIsNotCalledLost(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{})
	bridge := h.bridges[""]
	bridge.Edit(func() { bridge.Broken = "answer" })
	h.asks("billing", bash("make")).tap("a").wait(store.ReadBackInterval).wantCalls("billing/record", 1).wantText("unconfirmed")
	bridge.Edit(func() {
		bridge.History = []model.Record{{Request: "billing", Ending: model.Ending{Outcome: model.Approved, Actor: model.ActorUser}}}
	})
	h.wait(store.ReadBackInterval).wantText("billing: approved")
}

func TestHistoryThatCouldNotBeReadIsTriedAtTheNextLook(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{})
	bridge := h.bridges[""]
	bridge.Edit(func() { bridge.Broken = "history" })
	h.tap("3").wantText("Cannot read the history")
	bridge.Edit(func() { bridge.Broken, bridge.History = "", []model.Record{{Request: "r1", Summary: "Bash: make"}} })
	h.tap("1", "3").wantText("Bash: make")
}

func TestAlertsFollowTheOptions(t *testing.T) {
	t.Parallel()
	alert := model.Update{Alert: &model.Alert{Title: "billing needs you", Body: "Bash: make"}}
	for _, options := range []Options{{}, {Bell: true}, {Notify: true}} {
		written := newHarness(t, 80, 24, options).update("", alert).written.String()
		if strings.Contains(written, "\a") != options.Bell || strings.Contains(written, "billing needs you") != options.Notify {
			t.Errorf("with %+v it wrote %q", options, written)
		}
	}
}

func TestAnAnswerThatASlowDiskIsTakingIsNotCalledLost(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{})
	bridge := h.bridges[""]
	bridge.Edit(func() { bridge.Broken = "answer" })
	recording := h.asking("", "billing", bash("make"))
	recording.Requests[0].Answerable, recording.Requests[0].Blocked = false, "its answer is being recorded"
	h.asks("billing", bash("make")).tap("a").put(recording).wait(time.Minute).wantText("is unconfirmed").wantNoText("never arrived")
	h.update("", model.Update{Records: []model.Record{{Request: "billing", Ending: model.Ending{Outcome: model.Approved, Actor: model.ActorUser}}}})
	h.wantText("billing: approved by you").wantNoText("unconfirmed")
}

func TestARequestWhoseRecordCameFirstTakesNoAnswer(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{}).asks("billing", bash("make"))
	h.update("", model.Update{Records: []model.Record{{Agent: "claude", Session: "billing", Request: "billing", Ending: model.Ending{Outcome: model.Expired}}}})
	h.tap("a").wantText("This request has ended").wantAnswers(answers{})
}
