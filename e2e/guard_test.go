package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

const (
	cliFailure     = "Tool permission request failed: Error: "
	transportShut  = cliFailure + "permission request failed: transport closed"
	falseRefusal   = "The user doesn't want to take this action right now. STOP what you are doing and wait for the user to tell you how to proceed."
	refusalInTheUI = "The user doesn't want to proceed with this tool use."
)

type toolResults = map[string]string

// bridged returns a scene with a bridge and no hooks.
func bridged(t *testing.T, config ...string) (*scene.Scene, *scene.Process) {
	t.Helper()
	s := scene.New(t)
	s.Configure(config...)
	return s, s.StartBridge()
}

// wantGuardRecord waits for the one record of a command, as guard saw it end.
func wantGuardRecord(t *testing.T, s *scene.Scene, command string, outcome model.Outcome, host model.HostAct) model.Record {
	t.Helper()
	isAbout := func(r model.Record) bool { return r.Summary == "Bash: "+command }
	record := s.WantRecord(fmt.Sprintf("%q with host %q", command, host), func(r model.Record) bool { return isAbout(r) && r.Host == host })
	if record.Outcome != outcome || record.Route != model.RouteGuard || record.ToolUseID == "" || record.Actor == model.ActorUser || record.Delivered {
		t.Fatalf("want %s on the guard route, have %+v", outcome, record)
	}
	if records := slices.DeleteFunc(s.Log(), func(r model.Record) bool { return !isAbout(r) }); len(records) != 1 {
		t.Fatalf("want one record of %q, have %+v", command, records)
	}
	return record
}

func wantRowState(s *scene.Scene, state model.State) model.Session {
	return s.WantRows("one row, "+string(state), func(rows []model.Session) bool { return len(rows) == 1 && rows[0].State == state })[0]
}

func TestWithoutGuardALostHostIsBlamedOnTheUser(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	editor := s.Editor("billing", scene.Hosting{Argv: s.StreamCLI()}).Prompt("git rm notes.txt")
	editor.Dialog("git rm notes.txt")
	editor.Kill()
	editor.WantResults(toolResults{"git rm notes.txt": falseRefusal})
}

func TestGuardReportsALostHost(t *testing.T) {
	t.Parallel()
	const remove, commit = "git rm notes.txt", "git commit -m tidy"
	losses := map[string]struct {
		leak, wrapped bool
		lose          func(*scene.Editor)
	}{
		"killed":                       {lose: func(e *scene.Editor) { e.Kill() }},
		"killed with its pipes held":   {leak: true, lose: func(e *scene.Editor) { e.Kill() }},
		"killed above a shell wrapper": {leak: runtime.GOOS == "linux", wrapped: true, lose: func(e *scene.Editor) { e.Kill() }},
		"end of input":                 {lose: func(e *scene.Editor) { e.CloseInput() }},
		"end of input in mid-line":     {lose: func(e *scene.Editor) { e.Send(`{"type":"control_resp`); e.CloseInput() }},
	}
	for name, loss := range losses {
		for _, during := range []string{remove, commit} {
			t.Run(name+" during "+during, func(t *testing.T) {
				t.Parallel()
				s, _ := bridged(t)
				argv := s.Guard()
				if loss.wrapped {
					argv = append([]string{"sh", "-c", `"$@"; exit`, "sh"}, argv...)
				}
				editor := s.Editor("billing", scene.Hosting{Argv: argv, Leak: loss.leak}).Prompt(remove, "!callback", "!flood", commit)
				want := toolResults{remove: transportShut, commit: transportShut}
				if during == commit {
					editor.Dialog(remove).Answer(scene.EditorAllows)
					editor.Dialog("").Answer(`"subtype":"success"`)
					want[remove] = "ran"
				}
				s.WantAsked(during)
				loss.lose(editor)

				editor.WantResults(want)
				editor.Child.WantGone()
				editor.CLI.WantGone()
				wantGuardRecord(t, s, during, model.TransportLost, model.HostLost)
				wantGuardRecord(t, s, commit, model.TransportLost, model.HostLost)
				s.WantOnly()
			})
		}
	}
}

func TestGuardSurvivesAHostThatStopsReading(t *testing.T) {
	t.Parallel()
	s, _ := bridged(t)
	guard := s.Command(s.Guard()...)
	input, _ := guard.StdinPipe()
	output, _ := guard.StdoutPipe()
	if err := guard.Start(); err != nil {
		t.Fatal(err)
	}
	fmt.Fprintln(input, `{"type":"user","message":{"content":"make\n!flood\nmake test"}}`)
	s.WantAsked("make")
	output.Close()
	if runtime.GOOS != "linux" { // only a write can tell there
		fmt.Fprintln(input, `{"type":"control_request","request_id":"r","request":{"subtype":"initialize"}}`)
	}
	wantGuardRecord(t, s, "make", model.TransportLost, model.HostLost)
	wantGuardRecord(t, s, "make test", model.TransportLost, model.HostLost)
	if err := guard.Wait(); err != nil {
		t.Fatalf("guard ended with %v", err)
	}
}

func TestGuardFailsRequestsThatComeAfterTheInputClosed(t *testing.T) {
	t.Parallel()
	for name, steps := range map[string][]string{
		"later in the turn":          {"!await go", "make"},
		"from a background subagent": {"!background go make"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, _ := bridged(t)
			editor := s.Guarded("billing").Prompt(steps...)
			editor.CloseInput()
			wantRowState(s, model.StateWorking)
			s.WriteFile(filepath.Join(s.Project("billing"), "go"), "")

			editor.WantEnd("exit status 0")
			editor.WantReceived("All done.")
			editor.WantResults(toolResults{"make": transportShut})
			wantGuardRecord(t, s, "make", model.TransportLost, model.HostLost)
		})
	}
}

func TestGuardNeedsNoBridge(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*scene.Scene) *scene.Editor{
		"a config that no bridge starts with": func(s *scene.Scene) *scene.Editor {
			s.Configure("orphan_after = = 3")
			return s.Guarded("billing").Prompt("make", "make test")
		},
		"frozen from the start": func(s *scene.Scene) *scene.Editor {
			s.StartBridge().Signal(syscall.SIGSTOP)
			return s.Guarded("billing").Prompt("make", "make test")
		},
		"frozen under a request": func(s *scene.Scene) *scene.Editor {
			editor := s.Guarded("billing").Prompt("make", "make test")
			s.WantAsked("make")
			s.Bridge().Signal(syscall.SIGSTOP)
			return editor
		},
		"killed under a request": func(s *scene.Scene) *scene.Editor {
			editor := s.Guarded("billing").Prompt("make", "make test")
			s.WantAsked("make")
			s.Bridge().Kill()
			return editor
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.New(t)
			editor := start(s)
			editor.Dialog("make").Answer(scene.EditorAllows)
			lost := editor.Dialog("make test")
			editor.Kill()

			editor.WantResults(toolResults{"make": "ran", "make test": transportShut})
			editor.Child.WantGone()
			wantGuardRecord(t, s, "make", model.AnsweredElsewhere, model.HostAllowed)
			record := wantGuardRecord(t, s, "make test", model.TransportLost, model.HostLost)
			if full := s.Log("--full"); full[0].Input == nil || !strings.HasPrefix(full[0].Input.Command, "make") {
				t.Errorf("the record lacks what was asked: %+v", full[0])
			}
			if record.ToolUseID != lost.ToolUseID || !strings.Contains(editor.Transcript, string(record.Session)+".jsonl") || record.Actor != model.ActorBridge {
				t.Errorf("the record is not of %s in %s: %+v", lost.ToolUseID, editor.Transcript, record)
			}
		})
	}
}

func TestGuardRecordsTheHostsAnswerThoughTheBridgeStalls(t *testing.T) {
	t.Parallel()
	s, bridge := bridged(t)
	editor := s.Guarded("billing").Prompt("make")
	s.WantAsked("make")
	bridge.Signal(syscall.SIGSTOP)
	editor.Dialog("make").Answer(scene.EditorAllows)
	editor.WantReceived(`"type":"result"`)
	bridge.Signal(syscall.SIGCONT)

	wantGuardRecord(t, s, "make", model.AnsweredElsewhere, model.HostAllowed)
	wantRowState(s, model.StateDone)
}

func TestGuardNeedsNoFolder(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	editor := s.Guarded("billing", "--home", filepath.Join(os.DevNull, "state")).Prompt("make")
	editor.CloseInput()
	editor.WantEnd("exit status 0")
	editor.WantResults(toolResults{"make": transportShut})
	if stderr := editor.Output().Stderr; !strings.Contains(stderr, "missing from the history") {
		t.Errorf("want a warning, have %q", stderr)
	}
}

func TestGuardRecordsWhatTheHostDid(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		answer, result string
		host           model.HostAct
	}{
		"allow":          {scene.EditorAllows, "ran", model.HostAllowed},
		"deny":           {scene.EditorDenies, "Denied in the editor", model.HostDenied},
		"deny and stop":  {`"subtype":"success","response":{"behavior":"deny","message":"no","interrupt":true}`, refusalInTheUI, model.HostDenied},
		"error":          {`"subtype":"error","error":"no window"`, cliFailure + "no window", model.HostFailed},
		"malformed":      {`"subtype":"success","response":{"behavior":"maybe"}`, "The canUseTool callback returned an invalid", model.HostFailed},
		"just interrupt": {"", refusalInTheUI, model.HostInterrupted},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, _ := bridged(t)
			editor := s.Guarded("billing").Prompt("make")
			call := s.WantAsked("make")
			outcome := model.AnsweredElsewhere
			if test.answer == "" {
				outcome = model.Withdrawn
				editor.Interrupt()
			} else {
				editor.Dialog("make").Answer(test.answer)
			}
			editor.WantReceived(`"type":"result"`)
			if result := editor.Results()["make"]; !strings.HasPrefix(result, test.result) {
				t.Errorf("the model was told %q, want %q", result, test.result)
			}
			wantGuardRecord(t, s, "make", outcome, test.host)
			call.WantOutcome(outcome, model.ActorAgent)
			s.MustFail(string(outcome), "agenttui", "approve", string(call.Request.ID))
		})
	}
}

func TestGuardDeliversDecisionsAndTellsTheHost(t *testing.T) {
	t.Parallel()
	s := scene.New(t) // guard starts the bridge
	editor := s.Guarded("billing").Prompt("make & make clean")
	build, clean := s.WantAsked("make"), s.WantAsked("make clean")
	clean.Deny("--reason", "keep the cache").WantDelivered().WantOutcome(model.Denied, model.ActorScript)
	editor.Dialog("make clean").WantClosed()
	editor.Dialog("make clean").Answer(scene.EditorAllows)
	if record := build.Approve().WantDelivered().WantOutcome(model.Approved, model.ActorScript); record.Route != model.RouteGuard {
		t.Errorf("want the guard route, have %+v", record)
	}
	editor.Dialog("make").WantClosed()

	editor.CloseInput()
	editor.WantEnd("exit status 0")
	editor.WantResults(toolResults{"make": "ran", "make clean": "Denied by a script through agenttui: keep the cache"})
	if stderr := editor.Output().Stderr; stderr != "" {
		t.Errorf("the host's late answer got through: %s", stderr)
	}
}

// undecidedEndings end the one request of a scene whose request_timeout they name.
var undecidedEndings = map[model.Outcome]struct {
	timeout, failure string
	end              func(*scene.Scene, model.Session)
}{
	model.Expired: {"1s", "timed out", func(*scene.Scene, model.Session) {}},
	model.Quarantined: {"1h", "session quarantined", func(s *scene.Scene, row model.Session) {
		s.WantAsked("make")
		s.Must("agenttui", "quarantine", string(row.ID))
	}},
}

func anyRow(s *scene.Scene) model.Session {
	return s.WantRow("a row", func(row model.Session) bool { return row.State != model.StateIdle })
}

func TestGuardLeavesUndecidedEndingsToTheHost(t *testing.T) {
	t.Parallel()
	for outcome, ending := range undecidedEndings {
		t.Run(string(outcome), func(t *testing.T) {
			t.Parallel()
			s, _ := bridged(t, fmt.Sprintf("request_timeout = %q", ending.timeout))
			editor := s.Guarded("billing").Prompt("make")
			ending.end(s, anyRow(s))
			wantGuardRecord(t, s, "make", outcome, "")

			editor.Dialog("make").Answer(scene.EditorAllows)
			editor.WantResults(toolResults{"make": "ran"})
			wantGuardRecord(t, s, "make", outcome, model.HostAllowed)
		})
	}
}

func TestGuardLeavesAnOversizeRequestToTheHost(t *testing.T) {
	t.Parallel()
	s, _ := bridged(t)
	editor := s.Guarded("billing").Prompt("!huge")
	s.WantRecord("a request handed back", func(r model.Record) bool { return r.Outcome == model.HandedBack && r.Actor == model.ActorBridge })
	editor.WantReceived(`"subtype":"can_use_tool"`)
	editor.Interrupt()
	editor.WantReceived(refusalInTheUI) // so it was still open
}

func TestGuardKeepsRequestsOpenForTheDashboard(t *testing.T) {
	t.Parallel()
	s, _ := bridged(t)
	editor := s.Guarded("billing", "--keep-open").Prompt("git rm notes.txt", "git commit")
	remove := s.WantAsked("git rm notes.txt")
	editor.Kill()
	remove.Approve().WantDelivered()
	s.WantAsked("git commit").Deny().WantDelivered()
	editor.WantResults(toolResults{"git rm notes.txt": "ran", "git commit": "Denied by a script through agenttui."})
	editor.Child.WantGone()
}

func TestGuardNamesTheFailureOfAKeptRequest(t *testing.T) {
	t.Parallel()
	for outcome, ending := range undecidedEndings {
		t.Run(string(outcome), func(t *testing.T) {
			t.Parallel()
			s, _ := bridged(t, fmt.Sprintf("request_timeout = %q", ending.timeout))
			editor := s.Guarded("billing", "--keep-open").Prompt("make")
			editor.Dialog("make")
			row := anyRow(s)
			editor.Kill()
			ending.end(s, row)
			editor.WantResults(toolResults{"make": cliFailure + "permission request failed: " + ending.failure})
			wantGuardRecord(t, s, "make", outcome, model.HostLost)
		})
	}
	t.Run("no bridge", func(t *testing.T) {
		t.Parallel()
		s := scene.New(t)
		s.Configure("orphan_after = = 3")
		editor := s.Guarded("billing", "--keep-open").Prompt("make")
		editor.CloseInput()
		editor.WantResults(toolResults{"make": transportShut})
		wantGuardRecord(t, s, "make", model.TransportLost, model.HostLost)
	})
}

func TestGuardShowsOpenRequestsToTheNextBridge(t *testing.T) {
	t.Parallel()
	s, bridge := bridged(t)
	editor := s.Guarded("billing").Prompt("make", "make test")
	before := s.WantAsked("make")
	bridge.Kill()
	bridge = s.StartBridge()
	before.Approve().WantDelivered()

	// This one is asked again of a bridge that has no memory of the session.
	s.WantAsked("make test")
	bridge.Kill()
	if err := os.RemoveAll(s.State); err != nil {
		t.Fatal(err)
	}
	s.StartBridge()
	s.WantAsked("make test").Approve().WantDelivered()
	editor.WantResults(toolResults{"make": "ran", "make test": "ran"})
}

func TestGuardAndHookShareOneRequest(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	editor := s.Guarded("billing").Prompt("make", "make test", "make clean")
	s.WantAsked("make").Approve().WantDelivered()
	s.WantAsked("make test")
	editor.Dialog("make test").Answer(scene.EditorAllows)
	s.WantAsked("make clean")
	editor.Kill()

	editor.WantResults(toolResults{"make": "ran", "make test": "ran", "make clean": transportShut})
	editor.Child.WantGone()
	wantGuardRecord(t, s, "make test", model.AnsweredElsewhere, model.HostAllowed)
	wantGuardRecord(t, s, "make clean", model.TransportLost, model.HostLost)
	if records := s.Log(); len(records) != 3 {
		t.Errorf("want three records, have %+v", records)
	}
	s.WantOnly()
}

func TestGuardKeepsATrueRowWithoutHooks(t *testing.T) {
	t.Parallel()
	s, _ := bridged(t)
	editor := s.Guarded("billing").Prompt("!await go")
	row := wantRowState(s, model.StateWorking)
	if row.Title != "billing" || row.PID != editor.CLI.PID || row.Topic != "!await go" || !strings.Contains(editor.Transcript, string(row.ID)) {
		t.Errorf("the row is not that of process %d and %s: %+v", editor.CLI.PID, editor.Transcript, row)
	}
	s.WriteFile(filepath.Join(s.Project("billing"), "go"), "")
	if row := wantRowState(s, model.StateDone); row.Message != "All done." {
		t.Errorf("want the last message, have %+v", row)
	}
	editor.Prompt("!fail")
	if row := wantRowState(s, model.StateFailed); row.Message != "API Error: overloaded" {
		t.Errorf("want the error, have %+v", row)
	}
	editor.Prompt("make")
	wantRowState(s, model.StateApproval)
	editor.Interrupt()
	wantRowState(s, model.StateIdle)
	editor.CloseInput()
	editor.WantEnd("exit status 0")
	s.WantOnly()
}

func TestGuardedAgentThatDiesIsAnOrphan(t *testing.T) {
	t.Parallel()
	victims := map[string]func(*scene.Editor) *scene.Process{
		"the agent":                            func(e *scene.Editor) *scene.Process { return e.CLI },
		"guard, which takes the agent with it": func(e *scene.Editor) *scene.Process { return e.Child },
	}
	for name, victim := range victims {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, _ := bridged(t, `orphan_after = "1s"`)
			editor := s.Guarded("billing").Prompt("make")
			call := s.WantAsked("make")
			victim(editor).Kill()
			editor.WantEnd("signal: killed")
			call.WantOutcome(model.Orphaned, model.ActorReaper)
			editor.WantResults(toolResults{})
		})
	}
}

func TestGuardAsksAgainWhenABridgeHasGivenUpOnIt(t *testing.T) {
	t.Parallel()
	s, bridge := bridged(t)
	editor := s.Guarded("billing").Prompt("make")
	first := s.WantAsked("make")
	editor.Child.Signal(syscall.SIGSTOP)
	bridge.Kill()
	s.StartBridge()
	first.WantOutcome(model.TransportLost, model.ActorBridge)

	editor.Child.Signal(syscall.SIGCONT)
	s.WantAsked("make").Approve().WantDelivered()
	editor.WantResults(toolResults{"make": "ran"})
}
