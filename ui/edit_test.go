package ui

import (
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
)

func TestAnEditedApprovalSaysSo(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{}).asks("billing", bash("make"))
	h.tap("e", "s", "enter").wantAnswers(answers{"billing": approved}).wantText("billing: approved as edited by you")
	h.bridges[""].Edit(func() {
		ending := model.Ending{Outcome: model.Approved, Actor: model.ActorUser, EditedCommand: "makes"}
		h.bridges[""].History = []model.Record{{Time: h.time, Request: "r1", Title: "billing", Tool: "Bash", Summary: "Bash: make", Ending: ending}}
	})
	h.wait(time.Minute).tap("3").wantText("approved as edited by you")
}

func TestAQuickDoubleEnterApprovesNoEditWithAWarning(t *testing.T) {
	t.Parallel()
	for gap := 10 * time.Millisecond; gap < time.Second; gap += 70 * time.Millisecond {
		h := newHarness(t, 80, 24, Options{}).asks("infra", destroy).tap("e", "s", "enter").wantText("Approve this command?")
		h.wait(gap).hit("enter").wait(3 * time.Second).wantAnswers(answers{})
		h.tap("enter").wantAnswers(answers{"infra": approved})
	}
}

func TestAWordThatBeginsWithTheEditKeyApprovesNothing(t *testing.T) {
	t.Parallel()
	for gap := 20 * time.Millisecond; gap < time.Second; gap += 70 * time.Millisecond {
		for _, typed := range []string{"exit\n", "echo hi\n\n", "exit\nexit\n"} {
			h := newHarness(t, 80, 24, Options{}).asks("billing", bash("make")).wait(time.Second)
			h.typeEvery(gap, typed).wait(3 * time.Second).wantAnswers(answers{})
		}
	}
}

func TestThePaletteKeepsTheSecondPress(t *testing.T) {
	t.Parallel()
	for name, confirm := range map[string]func(*harness){
		"approve": func(h *harness) { h.tap(":").typeOut("approve").tap("enter") },
		"always":  func(h *harness) { h.tap("enter") },
		"edit":    func(h *harness) { h.tap("enter").wantAnswers(answers{}).wait(2 * time.Second).tap("enter") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, 100, 30, Options{}).asks("infra", destroy)
			h.tap(":").typeOut(name).tap("enter").wait(3 * time.Second).wantAnswers(answers{}).wantText("destroys infrastructure")
			confirm(h)
			h.bridges[""].Edit(func() {
				if h.bridges[""].Answers["infra"].Outcome != model.Approved {
					t.Errorf("the second press approved nothing:\n%s", h.screen())
				}
			})
		})
	}
}
