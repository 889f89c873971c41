package ui

import (
	"bytes"
	"context"
	"flag"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"
	"github.com/muesli/termenv"
	"go.uber.org/goleak"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/store"
	"github.com/agenttui/agenttui/ui/internal/tty"
)

func TestMain(m *testing.M) {
	time.Local = time.UTC //nolint:reassign // the golden screens show times
	_ = flag.Set("rapid.seed", "1")
	goleak.VerifyTestMain(m)
}

var epoch = time.Date(2026, 1, 2, 15, 4, 5, 0, time.UTC)

// harness drives a dashboard by a fake clock, and runs its commands in line.
type harness struct {
	*dashboard
	tb      testing.TB
	time    time.Time
	timers  []time.Time
	bridges map[string]*screentest.Bridge
	written bytes.Buffer
	wakes   int
	quit    bool
}

// newHarness returns a connected dashboard, with a fake bridge for each of
// options.Hosts or else for this machine alone.
func newHarness(tb testing.TB, width, height int, options Options) *harness {
	tb.Helper()
	h := &harness{tb: tb, time: epoch, bridges: map[string]*screentest.Bridge{}}
	if options.Hosts == nil {
		options.Hosts = []Host{{Jump: func(context.Context, model.Session) error { return nil }}}
	}
	for i, machine := range options.Hosts {
		h.bridges[machine.Name] = screentest.NewBridge(tb)
		options.Hosts[i].Client = h.bridges[machine.Name].Client
	}
	h.dashboard = newDashboard(tb.Context(), terminal{
		out: &h.written, profile: termenv.ANSI256, clock: func() time.Time { return h.time },
		sleep: func(d time.Duration) tea.Cmd {
			h.timers = append(h.timers, h.time.Add(d))
			return nil
		},
	}, screentest.NoWatch)
	if err := h.configure(options); err != nil {
		tb.Fatal(err)
	}
	h.resize(width, height)
	for _, machine := range options.Hosts {
		h.update(machine.Name, model.Update{Reset: true})
	}
	return h
}

func (h *harness) send(msg tea.Msg) *harness {
	switch msg := msg.(type) {
	case nil:
	case tea.QuitMsg:
		h.quit = true
	case tea.BatchMsg:
		for _, cmd := range msg {
			h.send(cmd())
		}
	default:
		if _, cmd := h.Update(msg); cmd != nil {
			h.send(cmd())
		}
	}
	return h
}

func (h *harness) resize(width, height int) *harness {
	return h.send(tea.WindowSizeMsg{Width: width, Height: height})
}

func (h *harness) arrival(machine string, update model.Update, err error) store.Arrivals {
	return store.Arrivals{{Client: h.bridges[machine].Client, Machine: machine, Update: update, Err: err}}
}

func (h *harness) update(machine string, update model.Update) *harness {
	return h.send(h.arrival(machine, update, nil))
}

func (h *harness) put(sessions ...model.Session) *harness {
	return h.update("", model.Update{Sessions: sessions})
}

func (h *harness) lose(machine string) *harness {
	return h.send(h.arrival(machine, model.Update{}, bridgeclient.ErrUnreachable))
}

// wait lets time pass, and wakes the dashboard only when it has asked to be woken.
func (h *harness) wait(d time.Duration) *harness {
	end := h.time.Add(d)
	for {
		slices.SortFunc(h.timers, time.Time.Compare)
		if len(h.timers) == 0 || h.timers[0].After(end) {
			h.time = end
			return h
		}
		h.time, h.timers = h.timers[0], h.timers[1:]
		h.wakes++
		h.send(wakeMsg{})
	}
}

// hit presses a key at once. Several characters come as one run, as from a paste.
func (h *harness) hit(key string) *harness { return h.send(tty.KeyOf(screentest.Key(key))) }

// tap presses each key after time to read the screen, and lets it count if it has to wait.
func (h *harness) tap(keys ...string) *harness {
	for _, key := range keys {
		if h.wait(1100 * time.Millisecond).hit(key); h.keyboard.guard.Waiting() {
			h.wait(h.keyboard.guard.DueAt().Sub(h.time))
		}
	}
	return h
}

// typeOut types text at an ordinary speed.
func (h *harness) typeOut(text string) *harness { return h.typeEvery(120*time.Millisecond, text) }

func (h *harness) typeEvery(gap time.Duration, text string) *harness {
	for _, r := range text {
		h.wait(gap).hit(strings.NewReplacer(" ", "space", "\n", "enter").Replace(string(r)))
	}
	return h
}

func (h *harness) screen() string { return ansi.Strip(h.View()) }

func (h *harness) wantText(texts ...string) *harness {
	h.tb.Helper()
	for _, text := range texts {
		if !strings.Contains(h.screen(), text) {
			h.tb.Fatalf("want %q on the screen:\n%s", text, h.screen())
		}
	}
	return h
}

func (h *harness) wantNoText(text string) *harness {
	h.tb.Helper()
	if strings.Contains(h.screen(), text) {
		h.tb.Fatalf("want no %q on the screen:\n%s", text, h.screen())
	}
	return h
}

type answers map[model.RequestID]model.Answer

var approved, denied = model.Answer{Outcome: model.Approved}, model.Answer{Outcome: model.Denied}

func (h *harness) wantAnswersOn(machine string, want answers) *harness {
	h.tb.Helper()
	var diff string
	bridge := h.bridges[machine]
	bridge.Edit(func() { diff = cmp.Diff(want, answers(bridge.Answers)) })
	if diff != "" {
		h.tb.Fatalf("answers (-want +got):\n%s\n%s", diff, h.screen())
	}
	return h
}

func (h *harness) wantAnswers(want answers) *harness {
	h.tb.Helper()
	return h.wantAnswersOn("", want)
}

func (h *harness) session(title string, state model.State, summary string) model.Session {
	return screentest.Session(title, state, summary, h.time)
}

func (h *harness) asking(machine, title string, detail model.Detail) model.Session {
	return h.bridges[machine].Asking(title, detail, h.time)
}

func (h *harness) asks(title string, detail model.Detail) *harness {
	return h.put(h.asking("", title, detail))
}

// works ends a session's request, as the bridge would after an answer.
func (h *harness) works(title string) *harness {
	return h.put(h.session(title, model.StateWorking, "Working"))
}

var (
	bash = screentest.Bash

	grantable = model.Detail{Warnings: []string{"rewrites remote history"}, Content: model.Content{
		Tool: "Bash", Command: "git push --force origin fix/rounding", Description: "Push the rebased branch",
		Grants: []model.Grant{{Allows: "Bash(git push:*)", Stored: ".claude/settings.local.json"}, {Allows: "accept edits", Stored: "this session", ChangesMode: true}},
	}}
	edit = model.Detail{
		Content: model.Content{Tool: "Edit", Subject: "token.go", File: &model.FileChange{Path: "/src/auth/token.go", Edits: []model.Edit{{Old: "<", New: "<="}}}},
		Diff:    "--- a\n+++ b\n@@ -9,3 +9,3 @@\n \t}\n-\treturn now < expiry\n+\treturn now <= expiry\n }\n",
	}
	questions = model.Detail{Content: model.Content{Kind: model.KindQuestion, Tool: "AskUserQuestion", Questions: []model.Question{
		{Text: "Which database?", Header: "Storage", Options: []model.Option{{Label: "SQLite", Description: "Nothing to install"}, {Label: "Postgres"}}},
		{Text: "Which extras?", Multiple: true, Options: []model.Option{{Label: "Tests"}, {Label: "Docs"}, {Label: "CI"}}},
	}}}
	plan    = model.Detail{Content: model.Content{Kind: model.KindPlan, Tool: "ExitPlanMode", Text: "# Move the queue\n\n1. Add `queue_v2`.\n2. Drain the old one."}}
	unknown = model.Detail{Content: model.Content{Kind: model.KindUnknown}, Payload: []byte(`{"session_id":"qa3"}`)}
)
