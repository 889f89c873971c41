package ui

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
)

func twoHosts(t *testing.T) *harness {
	t.Helper()
	return newHarness(t, 120, 30, Options{Hosts: []Host{{}, {Name: "lab"}}})
}

func TestHostsWithTheSameIDsAndOtherClocks(t *testing.T) {
	t.Parallel()
	h := twoHosts(t).asks("billing", bash("make here")).wait(5 * time.Second)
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
	h := twoHosts(t)
	h.update("lab", model.Update{Sessions: []model.Session{h.asking("lab", "far", bash("make there"))}})
	h.lose("lab").wantText("lab lost", "stale 0s", "1 of 2 hosts")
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
		h := twoHosts(t)
		lab := h.bridges["lab"]
		lab.edit(func() { lab.broken, lab.history = "answer", history })
		snapshot := model.Update{Reset: true, Sessions: []model.Session{h.asking("lab", "far", bash("make"))}}
		h.update("lab", snapshot).tap("a").lose("lab").wait(time.Minute).wantText("unconfirmed").wantNoText("approved")
		h.update("lab", snapshot).wait(readBackInterval).wantText(want).wantNoText("unconfirmed")
	}
}

func TestAnAnswerThatAStalledBridgeTakesLateIsNotCalledLost(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{})
	bridge := h.bridges[""]
	bridge.edit(func() { bridge.broken = "answer" })
	h.asks("billing", bash("make")).tap("a").wait(readBackInterval).wantCalls("billing/record", 1).wantText("unconfirmed")
	bridge.edit(func() {
		bridge.history = []model.Record{{Request: "billing", Ending: model.Ending{Outcome: model.Approved, Actor: model.ActorUser}}}
	})
	h.wait(readBackInterval).wantText("billing: approved")
}

func TestHistoryThatCouldNotBeReadIsTriedAtTheNextLook(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{})
	bridge := h.bridges[""]
	bridge.edit(func() { bridge.broken = "history" })
	h.tap("3").wantText("Cannot read the history")
	bridge.edit(func() { bridge.broken, bridge.history = "", []model.Record{{Request: "r1", Summary: "Bash: make"}} })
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

func TestAFloodIsBatchedButARequestNeverWaits(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		arrivals, batches := make(chan arrival, maxBatch), make(chan int, 2000)
		go forward(ctx, arrivals, func(msg tea.Msg) {
			batch, _ := msg.(arrivalsMsg)
			batches <- len(batch)
		})
		for range 2000 {
			time.Sleep(time.Second / 2000)
			arrivals <- arrival{}
		}
		arrivals <- arrival{update: model.Update{Sessions: []model.Session{{Requests: []model.Request{{}}}}}}
		synctest.Wait()

		count, total := len(batches), 0
		for range count {
			total += <-batches
		}
		if count > 62 || total != 2001 {
			t.Errorf("%d arrivals in %d batches, want all 2001 in about 60", total, count)
		}
	})
}
