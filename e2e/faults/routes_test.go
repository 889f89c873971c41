package faults

import (
	"io"
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// told is what an agent heard of a request.
type told string

const (
	toldNothing told = "" // as yet
	toldAllow   told = "allow"
	toldDeny    told = "deny"
	toldFailure told = "no decision"
)

// asker is an agent that has put its requests by one route.
type asker struct {
	agent *scene.Process
	kill  map[party]func()
	told  func(command string) told
	// editor is set on the guard route.
	editor *scene.Editor
}

func ask(t *testing.T, s *scene.Scene, p plan) asker {
	switch p.route {
	case model.RouteHook:
		return askByHook(s, p)
	case model.RouteGuard:
		return askByGuard(t, s, p)
	case model.RouteMCP:
		return askByMCP(t, s, p)
	default:
		return askByAgentState(t, s, p)
	}
}

func killer(process *scene.Process) func() { return signaller(process, syscall.SIGKILL) }

// signaller does not wait, and does not mind a process that has already gone.
func signaller(process *scene.Process, signal syscall.Signal) func() {
	return func() {
		if process.Alive() {
			_ = syscall.Kill(process.PID, signal)
		}
	}
}

func askByHook(s *scene.Scene, p plan) asker {
	s.Install()
	claude := s.Claude("billing").Prompt("build it")
	calls := map[string]*scene.Call{}
	for _, command := range p.commands {
		calls[command] = claude.Use(scene.Bash(command))
	}
	killHooks := func() {
		for _, call := range calls {
			if hook := call.State().Hooks[0]; !hook.Exited {
				_ = syscall.Kill(-hook.PID, syscall.SIGKILL)
			}
		}
	}
	return asker{
		agent: claude.Process,
		kill:  map[party]func(){agent: claude.Kill, sender: killHooks},
		told: func(command string) told {
			if !claude.Alive() {
				return toldNothing
			}
			switch hook := calls[command].State().Hooks[0]; {
			case !hook.Exited:
				return toldNothing
			case hook.Code == 2:
				return toldDeny
			default:
				return toldBy(hook.Stdout)
			}
		},
	}
}

func toldBy(reply string) told {
	switch {
	case strings.Contains(reply, `"behavior":"allow"`):
		return toldAllow
	case strings.Contains(reply, `"behavior":"deny"`):
		return toldDeny
	default:
		return toldFailure
	}
}

func askByGuard(t *testing.T, s *scene.Scene, p plan) asker {
	var flags []string
	if p.keepOpen {
		flags = []string{"--keep-open"}
	}
	editor := s.Guarded("billing", flags...).Prompt(strings.Join(p.commands, " & "))
	return asker{
		agent:  editor.CLI,
		editor: editor,
		kill:   map[party]func(){agent: killer(editor.CLI), sender: killer(editor.Child), host: killer(editor.Process)},
		told: func(command string) told {
			switch result := editor.Results()[command]; {
			case result == "":
				return toldNothing
			case result == "ran":
				return toldAllow
			case strings.HasPrefix(result, "Denied "):
				return toldDeny
			case strings.Contains(result, "Error: permission request failed: "):
				return toldFailure
			default:
				t.Fatalf("%s: the transcript says %q", command, result)
				return toldNothing
			}
		},
	}
}

// answerInEditor reports whether the answer may have reached guard.
func (a asker) answerInEditor(command, answer string) bool {
	if !strings.Contains(a.editor.Received(), `"command":"`+command+`"},"subtype":"can_use_tool"`) {
		return false
	}
	_, err := io.WriteString(a.editor.Conn, a.editor.Dialog(command).Line(answer))
	return err == nil
}

func askByMCP(t *testing.T, s *scene.Scene, p plan) asker {
	headless := s.Headless("billing")
	replies, heard := map[string]<-chan scene.Reply{}, map[string]told{}
	for _, command := range p.commands {
		replies[command] = headless.Ask(t.Context(), command)
	}
	return asker{
		agent: headless.Process,
		kill:  map[party]func(){agent: killer(headless.Process), sender: killer(headless.Child)},
		told: func(command string) told {
			select {
			case reply := <-replies[command]:
				// Claude Code takes any text but an allow for a denial, unless it is an error.
				if heard[command] = toldBy(reply.Text); heard[command] == toldFailure && reply.Err == nil && !reply.Failed {
					heard[command] = toldDeny
				}
			default:
			}
			return heard[command]
		},
	}
}

func askByAgentState(t *testing.T, s *scene.Scene, p plan) asker {
	argv := append([]string{"agenttui", "run", "--", scene.Build(t, "./e2e/stateagent")}, p.commands...)
	program := s.Launch(scene.Spec{Argv: argv, Dir: s.Project("billing")})
	return asker{
		agent: program,
		kill:  map[party]func(){agent: killer(program)},
		told: func(command string) told {
			_, rest, found := strings.Cut(program.Output().Stdout, command+": ")
			switch verdict, _, _ := strings.Cut(rest, "\n"); {
			case !found:
				return toldNothing
			case verdict == string(model.Approved):
				return toldAllow
			case verdict == string(model.Denied):
				return toldDeny
			default:
				return toldFailure
			}
		},
	}
}
