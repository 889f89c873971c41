package scene_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
)

// These tests hold the stand-in to Claude Code's behaviour with hooks of their
// own, so that a scenario cannot pass because the stand-in is too kind.

func withHook(t *testing.T, event, command string) *scene.Scene {
	t.Helper()
	t.Parallel()
	s := scene.New(t)
	s.WriteFile(filepath.Join(s.Home, ".claude", "settings.json"),
		fmt.Sprintf(`{"hooks":{%q:[{"hooks":[{"type":"command","command":%q}]}]}}`, event, command))
	return s
}

func replying(decision string) string {
	return `echo '{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":` + decision + `}}'`
}

func TestStandInObeysAHook(t *testing.T) {
	t.Parallel()
	question := steer.Use{Tool: "AskUserQuestion", Input: json.RawMessage(`{"questions":[]}`), Ask: true}
	for name, test := range map[string]struct {
		use      steer.Use
		decision string
		want     steer.Phase
	}{
		"allow":                    {scene.Bash("make"), `{"behavior":"allow"}`, steer.Ran},
		"deny":                     {scene.Bash("make"), `{"behavior":"deny","message":"no"}`, steer.Denied},
		"bare allow of a question": {question, `{"behavior":"allow"}`, steer.Prompting},
		"answer to a question":     {question, `{"behavior":"allow","updatedInput":{}}`, steer.Ran},
	} {
		t.Run(name, func(t *testing.T) {
			call := withHook(t, "PermissionRequest", replying(test.decision)).Claude("billing").Use(test.use)
			call.WantDecision()
			call.WantPhase(test.want)
		})
	}
}

func TestStandInLeavesAHookAliveOnYesAndKillsItOnEsc(t *testing.T) {
	s := withHook(t, "PermissionRequest", "sleep 600")
	claude := s.Claude("billing").Prompt("go")

	if state := claude.Use(scene.Bash("one")).AllowInPane().WantPhase(steer.Ran).State(); state.Hooks[0].Exited {
		t.Errorf("Yes ended the hook: %+v", state)
	}
	hidden := claude.BackgroundSubagent("Explore").Use(scene.Bash("two"))
	second := claude.Use(scene.Bash("three"))
	hook := s.Process(second.State().Hooks[0].PID)
	claude.Esc()
	hook.WantGone()
	hidden.WantPhase(steer.Hidden)
	if transcript := s.ReadFile(claude.Status().Transcript); !strings.Contains(transcript, "[Request interrupted by user for tool use]") {
		t.Errorf("no marker in the transcript:\n%s", transcript)
	}
}

func TestStandInReadsItsTerminal(t *testing.T) {
	t.Parallel()
	pane := scene.New(t).Tmux().Window("billing")
	claude := pane.Claude("claude")

	pane.Attach().WantPane(pane).Type("typed\r")
	claude.WantPrompts("typed").Stop("ok")
	pane.Paste("two\nlines").Press("Enter")
	claude.WantPrompts("typed", "two\nlines")
	call := claude.Use(scene.Bash("make"))
	pane.WantText("Do you want to proceed?").Press("2")
	call.WantPhase(steer.Refused)
}

func TestStandInWorkerHasThePaneThatStartedTheDaemon(t *testing.T) {
	s := withHook(t, "UserPromptSubmit", `echo "$TMUX_PANE $CLAUDE_JOB_DIR"`)
	first, second := s.Tmux().Window("first"), s.Tmux().Window("second")
	parent := first.Claude("claude --bg")
	fork := second.Claude("claude --bg --fork-session --resume " + string(parent.ID()))

	second.Enter("claude attach " + fork.Short()).WantText("session " + string(fork.ID())).Enter("hello")
	want := fmt.Sprintf("%s %s/.claude/jobs/%s\n", first.ID, s.Home, fork.Short())
	if have := fork.WantPrompts("hello").Status().Hooks[0].Stdout; have != want {
		t.Errorf("the hook saw %q, want %q", have, want)
	}
	if roster := s.ReadFile(filepath.Join(s.Home, ".claude", "daemon", "roster.json")); !strings.Contains(roster, `"mode":"resume","sessionId":"`+string(parent.ID())) {
		t.Errorf("the roster names no parent: %s", roster)
	}
}

func TestSceneLeavesNoProcessBehind(t *testing.T) {
	t.Parallel()
	var processes []*scene.Process
	t.Cleanup(func() {
		for _, process := range processes {
			if process.Alive() {
				t.Errorf("process %d outlived its scene", process.PID)
			}
		}
	})
	s := scene.New(t)
	processes = append(processes, s.Claude("billing").Process, s.Start("sleep", "600"))
}
