package e2e_test

import (
	"testing"

	"golang.org/x/sys/unix"

	"github.com/agenttui/agenttui/e2e/steer"
)

func TestARuleDecidesNothingThatCannotBeWritten(t *testing.T) {
	t.Parallel()
	s := readyWithRules(t, buildAndInstallRules)
	claude, codex := s.Claude("docs").Prompt("ship it"), startCodex(t, s)
	codex.prompt("ship it")
	limitFiles := func(size uint64) {
		if err := unix.Prlimit(s.Endpoint().PID, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil); err != nil {
			t.Fatal(err)
		}
	}

	limitFiles(0)
	build := claude.Asks("make build").WantHeld()
	if !build.Request.Answerable || build.Request.Digest == "" {
		t.Errorf("the request is %+v", build.Request)
	}
	codex.hook("PermissionRequest", shellCall("npm install"))

	limitFiles(unix.RLIM_INFINITY)
	build.Approve().WantPhase(steer.Ran)
	wantLog(t, s, "Bash: npm install handed_back bridge", "Bash: make build approved script")
}
