package compat

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func TestNoEditIsApprovedWhereAReleaseWouldRunTheOriginal(t *testing.T) {
	eachRelease(t, func(t *testing.T, release, today string) {
		for name, versions := range map[string][2]string{"its bridge": {release, today}, "its senders": {today, release}} {
			t.Run(name, func(t *testing.T) {
				s := crossed(t, versions[0], versions[1])
				build := asks(s, working(s, s.Claude("billing")), "make build")
				s.Guarded("docs").Prompt("make docs")
				s.Headless("site").Ask(t.Context(), "make site")
				for _, command := range []string{"make build", "make docs", "make site"} {
					id := string(s.WantAsked(command).Request.ID)
					s.MustFail("agenttui deny "+id+" --reason 'run this instead: make test'", today, "approve", id, "--command", "make test")
				}
				if log := s.Log(); len(log) > 0 {
					t.Fatalf("something was decided: %+v", log)
				}

				s.UseBinary(today)
				dashboard := s.Dashboard(120, 30).WantText("Needs attention (3)", "$ make build").Decide("e")
				dashboard.WantText("Say what to run instead", "older").Paste(" test").WantText("make build test").Decide("Enter")
				if message := build.WantPhase(steer.Denied).WantDecision().Message; !strings.HasSuffix(message, "run this instead: make build test") {
					t.Errorf("the agent was told %q", message)
				}
			})
		}
	})
}

func TestASenderThatMissedAnEditIsNotToldOfAPlainApproval(t *testing.T) {
	eachRelease(t, func(t *testing.T, release, today string) {
		s := ready(t, today)
		must := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		// This process stands for guard, and never reads the ending from the bridge that took the edit.
		agent := exec.CommandContext(t.Context(), "/bin/sh", "-c", "read line")
		agent.Env = []string{}
		_, err := agent.StdinPipe()
		must(err)
		must(agent.Start())
		t.Cleanup(func() { _ = agent.Wait() })
		client := s.Client()
		report := bridgeclient.Report{Route: model.RouteGuard, Child: agent.Process.Pid, Nonce: "n1", TakesEdit: true, Event: model.Event{
			Kind: model.EventAsk, Session: model.SessionKey{Agent: "claude", ID: "billing"},
			Ask: &model.Ask{Content: model.Content{Tool: "Bash", Command: "make deploy"}, Prompt: model.PromptShown},
		}}
		held, err := client.Ask(t.Context(), report)
		must(err)
		report.Resumes = held.ID()
		s.Must(today, "approve", string(held.ID()), "--command", "make test")

		changeBridge(t, s, release)
		if _, err := client.Ask(t.Context(), report); err == nil || !strings.Contains(err.Error(), "not made by this process") {
			t.Errorf("coming back to the release gave %v", err)
		}
		if record, err := held.Conclude(t.Context(), model.Receipt{Outcome: model.Withdrawn}); err == nil {
			t.Errorf("a receipt got %+v from the release", record.Ending)
		}

		changeBridge(t, s, today)
		held, err = client.Ask(t.Context(), report)
		must(err)
		if ending, err := held.Wait(t.Context()); err != nil || ending.EditedCommand != "make test" {
			t.Errorf("coming back to today's bridge gave %+v, %v", ending, err)
		}
	})
}

func changeBridge(t *testing.T, s *scene.Scene, binary string) {
	t.Helper()
	stopBridge(s)
	s.UseBinary(binary)
	s.StartBridge()
	wantBridgeOf(t, s, binary)
}
