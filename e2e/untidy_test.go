package e2e_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/model"
)

// scriptedAgent runs each line that is left in the file $1. It does only as it is told, so it can leave out what the stand-in never would.
const scriptedAgent = `
payload() { printf '{"session_id":"%s","hook_event_name":"%s","tool_name":"Bash","tool_input":{"command":"make"}}' "$1" "$2"; }
hook() { payload "$@" | agenttui hook claude; }
list() {
	mkdir -p "$HOME/.claude/sessions"
	printf '{"pid":%d,"sessionId":"%s","status":"%s"}' "${3:-$$}" "$1" "$2" >"$HOME/.claude/sessions/${3:-$$}.json"
}
while :; do
	if [ -f "$1" ]; then . "$1"; rm "$1"; fi
	sleep 0.02
done`

// scripted starts scriptedAgent under this name, and returns the way to have it run a line.
func scripted(s *scene.Scene, name string, launcher ...string) (do func(line string)) {
	return scriptedBy(s, name, func(argv ...string) { s.Start(append(launcher, argv...)...) })
}

func scriptedBy(s *scene.Scene, name string, start func(argv ...string)) (do func(line string)) {
	s.Need("mkdir", "mv", "rm")
	folder := s.Project("orders-" + strings.ReplaceAll(name, "/", "-"))
	program, orders := filepath.Join(folder, filepath.Base(name)), filepath.Join(folder, "orders")
	s.WriteFile(program, scriptedAgent)
	start("sh", program, orders)
	return func(line string) {
		s.WriteFile(orders+".new", line+"\n")
		s.Must("mv", orders+".new", orders)
		s.Eventually(func() error { return scene.Unless(s.ReadFile(orders) == "", "it has yet to run %q", line) })
	}
}

func wantState(s *scene.Scene, state model.State) model.Session {
	return s.WantRow("s1 as "+string(state), func(row model.Session) bool { return row.ID == "s1" && row.State == state })
}

func TestAProcessThatASessionHasLeftDoesNotEndIt(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	before, after := scripted(s, "before/claude"), scripted(s, "after/claude")
	before("list s1 idle; hook s1 SessionStart")
	after("hook s1 SessionStart; hook s1 PermissionRequest &")
	asking := wantState(s, model.StateApproval)

	before("hook s1 Stop; hook s1 SessionEnd")
	s.Must("agenttui", "approve", string(asking.Requests[0].ID))
	s.WantOnly("s1")
}

func TestASessionThatBeganWhileTheBridgeWasDownIsAdmitted(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	do := scripted(s, "claude")
	do("hook s1 SessionStart")
	s.WantOnly("s1")
	s.Must("agenttui", "bridge", "stop")
	do("hook s2 SessionStart")

	s.StartBridge()
	do("hook s2 UserPromptSubmit")
	s.WantOnly("s2")
	do("hook s3 UserPromptSubmit")
	s.WantRow("a refusal", func(row model.Session) bool { return row.Refused })
}

func TestANestedAgentGetsNoPaneFromARestart(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	outer := scriptedBy(s, "outer/claude", func(argv ...string) { s.Tmux().Window("billing", argv...) })
	outer("hook cleared UserPromptSubmit")
	inner := scriptedBy(s, "inner/claude", func(argv ...string) { outer(shellquote.Line(argv...) + " &") })
	inner("hook inner UserPromptSubmit")
	outer("hook outer SessionStart") // so that the journal has it last
	for range 2 {
		s.WantRows("the outer agent alone on the terminal", func(rows []model.Session) bool {
			return len(rows) == 2 && !slices.ContainsFunc(rows, func(row model.Session) bool {
				return (row.Pane != nil && row.Pane.Source == model.SourceTerminal) != (row.ID == "outer")
			})
		})
		s.Must("agenttui", "bridge", "stop")
		s.StartBridge()
	}
}

func TestAListingWithNoStartCountsOnlyForAnAgent(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	bystander := s.Start("sleep", "600")
	do := scripted(s, "wrapper", "agenttui", "run", "--agent", "claude", "--")

	do(fmt.Sprintf("list stale busy %d; hook s1 UserPromptSubmit", bystander.PID))
	wantState(s, model.StateWorking)
	do("list s1 idle")
	wantState(s, model.StateIdle)
	s.WantOnly("s1")
}

func TestASignalledHookExitsQuietly(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM} {
		t.Run(strconv.Itoa(int(signal)), func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t)
			do, result := scripted(s, "claude"), filepath.Join(s.Dir, "result")
			do(fmt.Sprintf(`payload s1 PermissionRequest | agenttui hook claude >%s 2>&1 &`, result))
			wantState(s, model.StateApproval)

			do(fmt.Sprintf(`kill -%d $!; wait $!; echo $? >>%s`, signal, result))
			if got := s.ReadFile(result); got != "0\n" {
				t.Errorf("its output and status are %.80q", got)
			}
		})
	}
}

func TestAnEnvelopeForAnIDIsNotShown(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Curl(scene.Request{Path: "/agent-state", Body: new(`{"event":"working","agent_id":"{\"session_id\":\"qa3\"}"}`)}).WantStatus(http.StatusForbidden)
	if shown := s.Must("agenttui", "ls"); !strings.Contains(shown, "agent_id") || strings.Contains(shown, "qa3") {
		t.Errorf("ls shows %s", shown)
	}
}

func TestEndingTwiceLeavesNoRow(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Need("curl")
	do, endpoint := scripted(s, "shim", "agenttui", "run", "--"), s.Endpoint()
	for range 2 {
		do(fmt.Sprintf(`curl -s --unix-socket %s -H 'Authorization: Bearer %s' -d '{"event":"ended","agent_id":"'$AGENTTUI_SESSION'"}' http://bridge/agent-state`,
			endpoint.Socket, endpoint.Secret))
	}
	s.WantOnly()
}
