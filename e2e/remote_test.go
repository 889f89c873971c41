package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/model"
)

func TestCommandsReachAnotherMachine(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	lab := s.Remote("lab")
	lab.WriteFile(lab.Profile, `echo Welcome; echo 'stty: not a tty' >&2; printf '\033]0;no line end'`)

	s.Must("agenttui", "ls", "--remote", "lab") // the relay starts the bridge, which outlives it
	billing := lab.Claude("billing").Prompt("ship it")
	build := billing.Asks("make build")
	if rows := s.Must("agenttui", "ls", "--remote", "lab"); !strings.Contains(rows, "lab") || !strings.Contains(rows, "make build") {
		t.Fatalf("ls shows:\n%s", rows)
	}

	s.Must("agenttui", "approve", "--remote", "lab", string(build.Request.ID))
	build.WantPhase(steer.Ran).WantOutcome(model.Approved, model.ActorScript)
	if records := s.Log("--remote", "lab"); len(records) != 1 || records[0].Request != build.Request.ID {
		t.Errorf("the log has %+v", records)
	}

	purge := billing.Asks("make purge")
	s.Tmux().Window("home").Enter("agenttui deny --remote lab " + string(purge.Request.ID))
	purge.WantPhase(steer.Denied).WantOutcome(model.Denied, model.ActorUser)

	s.Must("agenttui", "quarantine", "--remote", "lab", string(billing.ID()))
	billing.WantState(model.StateQuarantined)
}

func TestTheRelayLeavesWithItsCaller(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	lab := s.Remote("lab")
	lab.WriteFile(lab.Profile, `echo $$ >"$HOME/login"`)
	dashboard := s.Dashboard(120, 30, "--remote", "lab")
	login, bridge := lab.ProcessFromFile(filepath.Join(lab.Home, "login")), lab.Bridge()
	if !login.Alive() {
		t.Fatal("no login is open")
	}

	dashboard.Process().Kill()
	login.WantGone()
	if !bridge.Alive() {
		t.Error("the bridge left with the relay that started it")
	}
}

func TestNoAgentDecidesAcrossALink(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	lab := s.Remote("lab")
	lab.StartBridge()
	build := lab.Claude("billing").Prompt("ship it").Asks("make build")
	approve := []string{"agenttui", "approve", "--remote", "lab", string(build.Request.ID)}

	local := s.Claude("docs").Prompt("help it along")
	if output := local.Shell("agenttui ls --remote lab"); !strings.Contains(output.Stdout, "make build") {
		t.Errorf("an agent may read, but got %+v", output)
	}
	if output := local.Shell(shellquote.Line(approve...)); output.Code != 1 || !strings.Contains(output.Stderr, "agent") {
		t.Errorf("below a local agent: %+v", output)
	}

	// Here the relay itself runs below an agent of the far machine.
	far := filepath.Join(lab.Home, "claude")
	if err := os.Rename(lab.Script("wrapper", `agenttui "$@"; exit`), far); err != nil {
		t.Fatal(err)
	}
	approve[3] = "lab=agenttui run -- " + far
	s.MustFail("agent", approve...)
	build.WantHeld()
}

func TestEachFailedLoginHasItsOwnMessage(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	lab := s.Remote("lab")
	fails := func(why, remote string) {
		t.Helper()
		s.MustFail(why, "agenttui", "ls", "--remote", remote)
	}

	fails("agenttui is not installed there", "lab=/nowhere/agenttui")
	fails("agenttui v9.0.0 there speaks relay protocol 9", "lab="+lab.Script("newer", "echo agenttui-relay 9 v9.0.0; cat"))
	fails("(exit status 3): out of quota", "lab="+lab.Script("broken", "echo out of quota >&2; exit 3"))

	lab.Configure("orphan_afer = '1s'")
	fails("config.toml:1: orphan_afer", "lab")

	userKey := lab.ReadFile(lab.AuthorizedKeys)
	lab.WriteFile(lab.AuthorizedKeys, "")
	fails("the login was refused", "lab")

	lab.WriteFile(lab.KnownHosts, "lab "+userKey)
	fails("its host key has changed", "lab")

	lab.WriteFile(lab.KnownHosts, "")
	fails("its host key is unknown", "lab")

	lab.Cut()
	fails("ssh failed: ", "lab")

	if output := s.Run("agenttui", "ls", "--remote=-V"); output.Code != 64 || !strings.Contains(output.Stderr, "not a host name") {
		t.Errorf("an option as a host: %+v", output)
	}
}

func TestTheConfigSaysHowToStartTheRelay(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	lab := s.Remote("lab")
	lab.StartBridge()
	lab.Claude("billing").Prompt("ship it").Asks("make build")
	lab.WriteFile(lab.Profile, "unset AGENTTUI_HOME")

	s.Configure(`remotes = ["lab=agenttui --home ` + lab.State + `"]`)
	if rows := s.Must("agenttui", "ls", "--remote", "lab"); !strings.Contains(rows, "make build") {
		t.Errorf("ls shows:\n%s", rows)
	}
	s.Dashboard(120, 30).WantText("make build")
}

func TestNoSSHPromptReachesTheDashboard(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	lab := s.Remote("lab")
	lab.WriteFile(lab.KnownHosts, "")
	s.Claude("docs").Prompt("write").Asks("make docs")

	s.Tmux().Session("desk", 160, 30, "home", "agenttui", "--remote", "lab").
		WantText("host key is unknown", "make docs").WantNoText("fingerprint", "yes/no")
}
