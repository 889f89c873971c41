package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// heldElsewhere leaves the folder as a bridge on another machine would: locked,
// with a socket that nothing here listens on. machine is the name that it left, if any.
func heldElsewhere(t *testing.T, s *scene.Scene, machine string) (release func()) {
	t.Helper()
	s.Bridge().Kill()
	path := filepath.Join(s.State, "machine.json")
	here, _ := os.Hostname()
	s.WriteFile(path, strings.Replace(s.ReadFile(path), fmt.Sprintf("%q", here), fmt.Sprintf("%q", machine), 1))
	lock, err := os.Open(filepath.Join(s.State, "bridge.lock"))
	if err == nil {
		err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { lock.Close() })
	return func() { _ = syscall.Flock(int(lock.Fd()), syscall.LOCK_UN) }
}

func TestAFolderThatAnotherMachineHoldsIsNamed(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	release := heldElsewhere(t, s, "far-away")
	endpoint := s.Endpoint()

	s.Tmux().Window("desk").Enter("agenttui").WantText("another machine, far-away", "AGENTTUI_HOME")
	for _, command := range []string{"ls", "status", "next", "watch", "approve 1", "bridge", "bridge stop"} {
		output := s.Run(append([]string{"agenttui"}, strings.Fields(command)...)...)
		if said := output.Stderr; output.Code != 1 || !strings.Contains(said, "far-away") || !strings.Contains(said, "AGENTTUI_HOME") || strings.Contains(said, "dashboard") {
			t.Errorf("%s gave %+v", command, output)
		}
	}
	if output := s.Run("agenttui", "run", "--", "true"); output.Code != 0 || !strings.Contains(output.Stderr, "far-away") {
		t.Errorf("run gave %+v", output)
	}
	wantDiagnosis(t, s, "bridge", "fail", "far-away")
	hook := s.Launch(scene.Spec{
		Argv:  []string{"agenttui", "hook", "claude"},
		Stdin: `{"hook_event_name":"PermissionRequest","session_id":"s-1","tool_name":"Bash","tool_input":{"command":"make"}}`,
	}).Wait()
	if hook.Code != 0 || hook.Stdout+hook.Stderr != "" {
		t.Errorf("the hook gave %+v", hook)
	}
	if s.Endpoint() != endpoint {
		t.Error("the other machine's endpoint file was changed")
	}

	release()
	s.Dashboard(80, 24)
}

func TestAMachineThatLeftNoNameOrThisOneIsStillReported(t *testing.T) {
	t.Parallel()
	here, _ := os.Hostname()
	for machine, want := range map[string]string{"": "another machine, too old", here: "was " + here} {
		s := scene.Ready(t)
		heldElsewhere(t, s, machine)
		s.MustFail(want, "agenttui", "ls")
	}
}

func TestTheAdviceForASharedFolderWorks(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	heldElsewhere(t, s, "far-away")
	s.State = filepath.Join(s.Dir, "local")
	s.Setenv("AGENTTUI_HOME", s.State)
	s.Install()
	s.Dashboard(80, 24)
	s.Claude("billing").Prompt("ship it")
	s.WantSection(model.SectionWorking, "billing")
}
