package ui

import (
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
)

// checked returns a session whose request the bridge has checked, so that its row has a digest and any warnings.
func (h *harness) checked(title string, detail model.Detail) model.Session {
	session := h.asking("", title, detail)
	session.Requests[0].Digest, session.Requests[0].Warnings = session.Summary, model.NewWarnings(detail.Warnings...)
	return session
}

var destroy = model.Detail{Warnings: []string{"destroys infrastructure"}, Content: model.Content{
	Tool: "Bash", Command: "terraform destroy", Grants: []model.Grant{{Allows: "Bash(terraform:*)", Stored: "this session"}},
}}

func TestAWarningTakesASecondPress(t *testing.T) {
	t.Parallel()
	for name, arrive := range map[string]func(*harness){
		"on the row and in the detail": func(h *harness) { h.put(h.checked("infra", destroy)).wantText("⚠ Bash: terraform destroy") },
		"in the detail alone":          func(h *harness) { h.asks("infra", destroy) },
		"on the row alone": func(h *harness) {
			session := h.checked("infra", bash("terraform destroy"))
			session.Requests[0].Warnings = model.NewWarnings(destroy.Warnings...)
			h.put(session)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, 80, 24, Options{})
			arrive(h)
			h.tap("a").wantText("⚠ destroys infrastructure. Press a again to approve").wantAnswers(answers{})
			h.wait(10*time.Second).wantText("a approve anyway", "⚠ a again to approve").tap("a").wantAnswers(answers{"infra": approved})
		})
	}
}

func TestAWarnedRequestIsDeniedWithOnePress(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 80, 24, Options{})
	h.put(h.checked("infra", destroy)).tap("d").wantAnswers(answers{"infra": denied})
}

func TestARunOfKeysStopsAtAWarning(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"a", "A"} {
		for gap := 30 * time.Millisecond; gap < 2*time.Second; gap += 130 * time.Millisecond {
			h := newHarness(t, 80, 24, Options{}).asks("billing", bash("make")).wait(time.Second)
			h.put(h.checked("infra", destroy)).hit("a").wait(min(gap, 400*time.Millisecond)).works("billing").wait(gap - min(gap, 400*time.Millisecond))
			for range 12 {
				h.hit(key).wait(gap)
			}
			h.wait(3 * time.Second)
			h.bridges[""].Edit(func() {
				if _, answered := h.bridges[""].Answers["infra"]; answered {
					t.Fatalf("%s every %s approved it", key, gap)
				}
			})
		}
	}
}

func TestAPauseEndsARunOfKeys(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{}).asks("billing", bash("make")).wait(time.Second)
	h.put(h.checked("infra", destroy)).tap("a").works("billing").tap("a", "a").wantText("wait two seconds").wantAnswers(answers{"billing": approved})
	h.wait(time.Second).tap("a").wantAnswers(answers{"billing": approved, "infra": approved})
}

func TestAQuickDoublePressIsNoSecondPress(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"a", "A"} {
		for gap := 10 * time.Millisecond; gap < time.Second; gap += 70 * time.Millisecond {
			h := newHarness(t, 80, 24, Options{}).asks("infra", destroy).wait(time.Second)
			h.hit(key).wait(gap).hit(key).wait(3 * time.Second).wantAnswers(answers{})
		}
	}
}

func TestTheFirstPressIsForgotten(t *testing.T) {
	t.Parallel()
	graver := destroy
	graver.Warnings = []string{"destroys production"}
	for name, event := range map[string]func(*harness){
		"moving away":   func(h *harness) { h.tap("j", "k") },
		"another view":  func(h *harness) { h.tap("2", "1") },
		"esc":           func(h *harness) { h.tap("esc") },
		"a new warning": func(h *harness) { h.put(h.checked("infra", graver)) },
		"a minute":      func(h *harness) { h.wait(time.Minute) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, 120, 30, Options{}).works("api")
			event(h.put(h.checked("infra", destroy)).tap("a"))
			h.wait(3 * time.Second).wantNoText("approve anyway").tap("a").wantAnswers(answers{})
			h.tap("a").wantAnswers(answers{"infra": approved})
		})
	}
}

func TestAWarningOnALaterRequestShowsOnTheRow(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 80, 24, Options{})
	session := h.checked("shop", bash("make"))
	session.Requests = append(session.Requests, h.checked("second", destroy).Requests...)
	h.put(session).wantText("⚠ +1 0s", "main  ⚠ Bash: terraform destroy").wantNoText("⚠ Bash: make")
	h.tap("a").wantAnswers(answers{"shop": approved})
}
