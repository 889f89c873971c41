package e2e_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/model"
)

// guardScript starts a shell script as a stream session under guard.
func guardScript(s *scene.Scene, script string) *scene.Host {
	argv := slices.Concat([]string{"agenttui", "guard", "--", s.Script("cli", script)}, scene.StreamArgs)
	return s.Host("billing", scene.Hosting{Argv: argv}).Listen()
}

func TestGuardPassesEveryOtherByte(t *testing.T) {
	t.Parallel()
	s, _ := bridged(t)
	sent := strings.Join([]string{
		"", "not JSON \xff\x00\x1b[2J", `{ "type" : "assistant", "text": "<&> \u00e9" }` + "\r",
		`{"type":"control_response","response":{"subtype":"success","request_id":"unknown"}}`,
		`{"type":"control_request","request_id":`,
		`{"text":"` + strings.Repeat("long ", 4<<20) + `","type":"assistant"}`,
		strings.Repeat(`{"type":"stream_event"}`+"\n", 50_000), "no line break at the end",
	}, "\n")
	host := guardScript(s, "echo warning >&2; cat; exit 3")
	host.Send(sent)
	host.CloseInput()
	host.WantEnd("exit status 3")
	if received := host.Received(); received != sent {
		t.Errorf("sent %d bytes through cat, and %d others came back", len(sent), len(received))
	}
	if stderr := host.Output().Stderr; stderr != "warning\n" {
		t.Errorf("standard error has %q", stderr)
	}
}

func TestGuardPassesRecordedSessions(t *testing.T) {
	t.Parallel()
	for file, request := range map[string]string{"can-use-tool-deny.jsonl": "touch ~/bb-recording-outside.txt", "initialize-two-turns.jsonl": ""} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			path := scene.Shared(t, "captures/claude-code/stream/"+file)
			s, _ := bridged(t)
			type step struct {
				From    string
				Message json.RawMessage
			}
			// The CLI is a script that says its lines, and notes what it hears between them.
			var steps []step
			var script strings.Builder
			heard := filepath.Join(s.Dir, "heard")
			for line := range strings.Lines(s.ReadFile(path)) {
				var next step
				if err := json.Unmarshal([]byte(line), &next); err != nil {
					t.Fatal(err)
				}
				if steps = append(steps, next); next.From == "cli" {
					fmt.Fprintf(&script, "printf '%%s\\n' %s\n", shellquote.Line(string(next.Message)))
				} else {
					fmt.Fprintf(&script, "IFS= read -r line; printf '%%s\\n' \"$line\" >>%s\n", heard)
				}
			}
			host := guardScript(s, script.String()+"cat >>"+heard)

			said := map[string]string{}
			for _, step := range steps {
				line := string(step.Message) + "\n"
				if said[step.From] += line; step.From == "host" {
					host.Send(line)
				} else if host.WantReceived(line); strings.Contains(line, `"can_use_tool"`) {
					s.WantAsked(request)
				}
			}
			wantRowState(s, model.StateDone)
			host.CloseInput()
			host.WantEnd("exit status 0")
			if host.Received() != said["cli"] || s.ReadFile(heard) != said["host"] {
				t.Errorf("the host received:\n%s\nthe CLI heard:\n%s", host.Received(), s.ReadFile(heard))
			}
			if request != "" {
				wantGuardRecord(t, s, request, model.AnsweredElsewhere, model.HostDenied)
			}
		})
	}
}

func TestGuardPassesSignalsAndDiesOfThem(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGUSR1} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			s, _ := bridged(t)
			trapping := guardScript(s, fmt.Sprintf("trap 'echo caught; exit 7' %d; echo ready; while :; do sleep 0.05; done", signal))
			trapping.WantReceived("ready")
			trapping.Child.Signal(signal)
			trapping.WantEnd("exit status 7")
			trapping.WantReceived("caught")

			dying := guardScript(s, "ulimit -c 0; echo ready; exec sleep 600")
			dying.WantReceived("ready")
			dying.Child.Signal(signal)
			dying.WantEnd("signal: " + signal.String())
		})
	}
}

func TestGuardExitsThoughTheCLILeftItsOutputOpen(t *testing.T) {
	t.Parallel()
	s, _ := bridged(t)
	host := guardScript(s, "sleep 600 & echo last words")
	host.WantEnd("exit status 0")
	host.WantReceived("last words\n")
}

func TestGuardIsReplacedByOtherCalls(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Script("cli", `echo $$ "$@"; cat; exit 5`)
	guard := s.Launch(scene.Spec{Argv: []string{"agenttui", "guard", "cli", "plugin", "list", "--json", "--help"}, Stdin: "input"})
	if output, want := guard.Wait(), fmt.Sprintf("%d plugin list --json --help\ninput", guard.PID); output.Stdout != want || output.Code != 5 {
		t.Errorf("have %+v, want %q and status 5", output, want)
	}
	s.MustFail("no-such-cli", "agenttui", "guard", "--", "no-such-cli")
	if output := s.Run("agenttui", "guard"); output.Code != 64 {
		t.Errorf("with no command: %+v", output)
	}
}

func TestGuardWrapperServesHostsThatTakeOnlyAPath(t *testing.T) {
	t.Parallel()
	s, _ := bridged(t)
	cli, wrapper := s.StreamCLI(), filepath.Join(s.Home, "it's here", "claude-guard")
	s.Must("agenttui", "guard", "--write-wrapper", wrapper)
	if version := s.Must(wrapper, "-v"); !strings.Contains(version, "Claude Code") {
		t.Errorf("-v gave %q", version)
	}
	s.MustFail("would run itself", "agenttui", "guard", "--write-wrapper", filepath.Join(s.Bin, "claude"))
	s.MustFail("is not a wrapper", "agenttui", "guard", "--write-wrapper", s.Script("mine", "true"))
	pipe := filepath.Join(s.Home, "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	s.MustFail("is not a wrapper", "agenttui", "guard", "--write-wrapper", pipe)

	s.Must("agenttui", "guard", "--keep-open", "--write-wrapper", wrapper, "--", cli[0])
	s.Setenv("AGENTTUI_HOME", "") // as in an editor that no shell started
	for command, args := range map[string][]string{"echo vscode": cli, "echo sdk": cli[1:]} {
		editor := s.Editor("billing", scene.Hosting{Argv: append([]string{wrapper}, args...)}).Prompt(command)
		editor.CloseInput()
		s.WantAsked(command).Approve("--home", s.State)
		editor.WantResults(toolResults{command: "ran"})
	}
}
