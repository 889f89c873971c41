package e2e_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// fileCalls returns each system call on a path or a socket that a command and its children make.
func fileCalls(t *testing.T, s *scene.Scene, stdin string, argv ...string) string {
	t.Helper()
	calls := filepath.Join(s.Dir, "calls")
	traced := append([]string{scene.Tool(t, "strace"), "-f", "-s", "4096", "-o", calls, "-e", "trace=%file,connect"}, argv...)
	if output := s.Launch(scene.Spec{Argv: traced, Stdin: stdin}).Wait(); output.Code != 0 {
		t.Fatalf("%q gives %+v", argv, output)
	}
	return s.ReadFile(calls)
}

func TestAReplayTouchesNothingOfThePersons(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	project := s.Project("billing")
	r := startRecorder(t, s, "bug.jsonl", "--full")
	billing := s.Claude("billing").Prompt("ship it")
	billing.AsksFor("Write", fmt.Sprintf(`{"file_path":%q,"content":"a"}`, filepath.Join(project, "notes"))).Approve().WantDelivered()
	billing.Asks("rm -rf " + project + "/cache ~/notes").Deny().WantDelivered()
	billing.Kill()
	billing.WantState(model.StateOrphan)
	r.stop()

	calls := fileCalls(t, s, "", "agenttui", "replay", r.file)
	if !strings.Contains(calls, "agenttui-replay-") {
		t.Fatalf("the trace is not that of a replay:\n%s", calls)
	}
	for call := range strings.Lines(calls) {
		for _, forbidden := range []string{project, s.Home + "/", s.State, "connect(", "tmux"} {
			if strings.Contains(call, forbidden) {
				t.Errorf("the replay calls %s", call)
			}
		}
	}
}

func TestWithNoRecorderAHookMakesOneCallForIt(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	check := func(when string) {
		calls := fileCalls(t, s, `{"session_id":"s1","hook_event_name":"Stop"}`, "agenttui", "hook", "claude")
		if strings.Count(calls, filepath.Join(s.State, "recording")) != 1 {
			t.Errorf("%s, a hook calls:\n%s", when, calls)
		}
	}
	check("with no recorder")
	startRecorder(t, s, "bug.jsonl").Kill()
	check("with a dead recorder")
}

func TestASandboxedAgentsRegistryEntryIsRecorded(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Need("cut", "sleep")
	r := startRecorder(t, s, "bug.jsonl")
	script := filepath.Join(s.Project("boxed"), "claude")
	s.WriteFile(filepath.Join(s.Home, ".claude", "sessions", "2.key"), "")
	s.WriteFile(script, `echo '{"session_id":"boxed","hook_event_name":"UserPromptSubmit","prompt":"go"}' | agenttui hook claude
echo '{"pid":2,"sessionId":"boxed","status":"idle","procStart":"'$(cut -d' ' -f22 /proc/$$/stat)'"}' >~/.claude/sessions/2.json
sleep 60; exit`)
	s.Launch(scene.Spec{Argv: []string{"/bin/sh", script}})
	r.wantSaved(`"status":"idle"`)
	r.stop()

	rows, _ := replayed(t, s.Must("agenttui", "replay", "--json", r.file))
	if len(rows) < 2 || rows[0].State != model.StateWorking || rows[len(rows)-1].State == model.StateWorking {
		t.Errorf("the row does not work and then stop: %+v", rows)
	}
}
