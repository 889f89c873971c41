package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/internal/sys/stress"
	"github.com/agenttui/agenttui/model"
)

// ownBinary gives the scene a copy of agenttui that it may delete or replace.
func ownBinary(t *testing.T, s *scene.Scene) {
	t.Helper()
	s.Program("agenttui", s.ReadFile(scene.Binary(t)))
}

func TestAnAgentAsksInItsPaneWhenAgenttuiIsBroken(t *testing.T) {
	t.Parallel()
	for name, breakIt := range map[string]func(s *scene.Scene) error{
		"first use":       func(s *scene.Scene) error { return os.RemoveAll(s.State) },
		"broken config":   func(s *scene.Scene) error { s.Configure("orphan_after = = ["); return nil },
		"broken endpoint": func(s *scene.Scene) error { s.WriteFile(filepath.Join(s.State, "endpoint.json"), "{"); return nil },
		"killed bridge":   func(s *scene.Scene) error { s.StartBridge().Kill(); return nil },
		"frozen bridge":   func(s *scene.Scene) error { s.StartBridge().Signal(syscall.SIGSTOP); return nil },
		"deleted binary":  func(s *scene.Scene) error { return os.Remove(filepath.Join(s.Bin, "agenttui")) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.New(t)
			ownBinary(t, s)
			s.Install()
			if err := breakIt(s); err != nil {
				t.Fatal(err)
			}
			endpoint := s.ReadFile(filepath.Join(s.State, "endpoint.json"))

			claude := s.Claude("billing").Prompt("ship it")
			claude.Use(scene.Bash("make build")).WantSilentHook().AllowInPane().WantPhase(steer.Ran)
			runs := claude.Stop("Shipped.").Status().Hooks
			for _, run := range runs {
				if run.Code != 0 || run.Stdout != "" {
					t.Errorf("a hook disturbed the agent: %+v", run)
				}
			}
			if len(runs) < 6 {
				t.Errorf("only %d hooks ran", len(runs))
			}
			if s.ReadFile(filepath.Join(s.State, "endpoint.json")) != endpoint {
				t.Error("a hook started a bridge")
			}
		})
	}
}

func TestAHookIsSilentWhateverItIsGiven(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	const start = `{"session_id":"s1","hook_event_name":"SessionStart"}`
	for _, test := range []struct{ args, input string }{
		{"hook claude", ""},
		{"hook claude", "not JSON \xff\x00"},
		{"hook claude", "null"},
		{"hook claude", `{"session_id":7,"hook_event_name":["Stop"]}`},
		{"hook claude", strings.Repeat("[", 100_000)},
		{"hook claude --no-such-flag", start},
		{"hook claude --home", start},
		{"hook --no-such-flag claude", start},
		{"hook claude --home /dev/null/nowhere", start},
		{"hook no-such-agent", start},
		{"hook", start},
	} {
		output := s.Launch(scene.Spec{Argv: strings.Fields("agenttui " + test.args), Stdin: test.input}).Wait()
		if output.Code != 0 || output.Stdout != "" {
			t.Errorf("%s with %.40q gave %+v", test.args, test.input, output)
		}
	}
}

func TestAHookFindsItsFolderWithoutTheUsersEnvironment(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Launch(scene.Spec{Argv: []string{"claude"}, Dir: s.Project("billing"), Env: []string{"AGENTTUI_HOME=", "PATH=/nowhere"}})

	s.AwaitClaude("billing").Prompt("ship it").Asks("make build").Approve().WantPhase(steer.Ran)
}

func TestAnOldClaudeStillRunsTheHooks(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Setenv(steer.EnvVersion, "2.0.50") // one unknown event would void its settings
	s.Install()
	s.StartBridge()

	s.Claude("billing").Prompt("ship it").Asks("make build").Approve().WantPhase(steer.Ran)
}

// readyForHugePayloads installs a hook without the race detector, under which
// reading megabytes of JSON can outlast the agent's time limit.
func readyForHugePayloads(t *testing.T) *scene.Scene {
	t.Helper()
	s := scene.New(t)
	s.StartBridge()
	s.Link("agenttui", scene.PlainBinary(t))
	s.Install()
	return s
}

func TestAHugeResultDoesNotLoseItsEvent(t *testing.T) {
	t.Parallel()
	s := readyForHugePayloads(t)
	claude := s.Claude("billing").Prompt("read it all")
	claude.Runs("cat big.log")
	claude.WantRow("the command", func(row model.Session) bool { return row.Summary == "Bash: cat big.log" })

	// Sent as a bare payload, so that the transcript cannot tell of the result instead.
	claude.Send("PostToolUse", fmt.Appendf(nil,
		`{"session_id":%q,"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"cat big.log"},"tool_response":{"stdout":"%s"}}`,
		claude.ID(), strings.Repeat("x", model.MaxReportBytes)))
	claude.WantRow("no command", func(row model.Session) bool { return !strings.Contains(row.Summary, "cat big.log") })
}

func TestARequestTooLargeToShowIsHandedBack(t *testing.T) {
	stress.Test(t)
	t.Parallel()
	s := readyForHugePayloads(t)
	claude := s.Claude("billing").Prompt("write it all")

	claude.Use(scene.Bash("echo " + strings.Repeat("x", model.MaxReportBytes))).WantSilentHook().WantPhase(steer.Prompting)
	s.WantRecord("a request handed back", func(record model.Record) bool { return record.Outcome == model.HandedBack })
	claude.WantState(model.StateWaiting)
}
