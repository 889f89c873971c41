package faults

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

var (
	allRoutes = []model.Route{model.RouteHook, model.RouteGuard, model.RouteMCP, model.RouteAgentState, model.RouteACP}
	// editRoutes has those that take an edit twice. The others must never run the original for it.
	editRoutes = append([]model.Route{model.RouteHook, model.RouteGuard, model.RouteMCP}, allRoutes...)
)

func hasHost(route model.Route) bool { return route == model.RouteGuard || route == model.RouteACP }

// told is what an agent heard of a request.
type told string

const (
	toldNothing told = "" // as yet
	toldAllow   told = "allow"
	toldDeny    told = "deny"
	toldFailure told = "no decision"
)

// toldToRun is an approval of one command that names another to run, if it names any.
func toldToRun(asked, given string) told {
	if given == "" || given == asked {
		return toldAllow
	}
	return told("run " + given)
}

// asker is an agent that has put its requests by one route.
type asker struct {
	agent *scene.Process
	told  func(command string) told
	// answerInEditor is set on a route that has a host. It reports whether the answer may have reached the proxy.
	answerInEditor func(command string, answer told) bool
}

// ask also makes the route's processes parties to the round.
func ask(r *round, route model.Route, commands []string) asker {
	a := map[model.Route]func(*round, []string) asker{
		model.RouteHook: askByHook, model.RouteGuard: askByGuard, model.RouteMCP: askByMCP, model.RouteAgentState: askByAgentState, model.RouteACP: askByACP,
	}[route](r, commands)
	r.kills[agent] = func() { killer(a.agent)(); a.agent.WantGone() }
	return a
}

// permission is Claude Code's form of an answer.
type permission struct {
	Behavior     string
	UpdatedInput struct{ Command string }
}

func (p permission) told(command string) told {
	switch p.Behavior {
	case "allow":
		return toldToRun(command, p.UpdatedInput.Command)
	case "deny":
		return toldDeny
	default:
		return toldFailure
	}
}

func askByHook(r *round, commands []string) asker {
	r.scene.Install()
	claude := r.scene.Claude("billing").Prompt("build it")
	calls := map[string]*scene.Call{}
	for _, command := range commands {
		calls[command] = claude.Use(scene.Bash(command))
	}
	r.kills[sender] = func() { killHooks(claude) }
	return asker{agent: claude.Process, told: func(command string) told {
		if !claude.Alive() {
			return toldNothing
		}
		switch hook := calls[command].State().Hooks[0]; {
		case !hook.Exited:
			return toldNothing
		case hook.Code == 2:
			return toldDeny
		default:
			var reply struct{ HookSpecificOutput struct{ Decision permission } }
			_ = json.Unmarshal([]byte(hook.Stdout), &reply) // a hook with no decision prints nothing
			return reply.HookSpecificOutput.Decision.told(command)
		}
	}}
}

func askByGuard(r *round, commands []string) asker {
	flags := oneOf(&r.plan, nil, nil, []string{"--keep-open"})
	editor := r.scene.Guarded("billing", flags...).Prompt(strings.Join(commands, " & "))
	r.kills[sender], r.kills[host] = killer(editor.Child), killer(editor.Process)
	return asker{
		agent: editor.CLI,
		told: func(command string) told {
			switch result := editor.Results()[command]; {
			case result == "":
				return toldNothing
			case strings.HasPrefix(result, "ran"):
				return toldToRun(command, strings.TrimSpace(strings.TrimPrefix(result, "ran")))
			case strings.HasPrefix(result, "Denied "):
				return toldDeny
			case strings.Contains(result, "Error: permission request failed: "):
				return toldFailure
			default:
				return told(result)
			}
		},
		answerInEditor: func(command string, answer told) bool {
			if !strings.Contains(editor.Received(), `"command":"`+command+`"},"subtype":"can_use_tool"`) {
				return false
			}
			_, err := io.WriteString(editor.Conn, editor.Dialog(command).Line(map[told]string{toldAllow: scene.EditorAllows, toldDeny: scene.EditorDenies}[answer]))
			return err == nil
		},
	}
}

func askByMCP(r *round, commands []string) asker {
	headless := r.scene.Headless("billing")
	replies, heard := map[string]<-chan scene.Reply{}, map[string]told{}
	for _, command := range commands {
		replies[command] = headless.Ask(r.t.Context(), command)
	}
	r.kills[sender] = killer(headless.Child)
	return asker{agent: headless.Process, told: func(command string) told {
		select {
		case reply := <-replies[command]:
			var answer permission
			_ = json.Unmarshal([]byte(reply.Text), &answer) // an error's text is not JSON
			// Claude Code takes any text but an allow for a denial, unless it is an error.
			if heard[command] = answer.told(command); heard[command] == toldFailure && reply.Err == nil && !reply.Failed {
				heard[command] = toldDeny
			}
		default:
		}
		return heard[command]
	}}
}

func askByAgentState(r *round, commands []string) asker {
	argv := append([]string{"agenttui", "run", "--", scene.Build(r.t, "./e2e/stateagent")}, commands...)
	program := r.scene.Launch(scene.Spec{Argv: argv, Dir: r.scene.Project("billing")})
	return asker{agent: program, told: func(command string) told {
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
	}}
}

// askByACP gives each request its command's index as its id.
func askByACP(r *round, commands []string) asker {
	pidFile := filepath.Join(r.scene.Dir, "agent.pid")
	acp := r.scene.ACP("billing", "echo $$ >"+pidFile)
	acp.Prompt("one", "billing", "build it")
	for id, command := range commands {
		acp.Asks("one", id, fmt.Sprintf(`"kind":"execute","rawInput":{"command":%q}`, command))
	}
	r.kills[sender], r.kills[host] = killer(acp.Editor.Child), killer(acp.Editor.Process)
	responses := func(command string) (found []string) {
		for line := range strings.Lines(acp.Heard()) {
			if strings.Contains(line, fmt.Sprintf(`"id":%d,`, slices.Index(commands, command))) && strings.HasSuffix(line, "\n") {
				found = append(found, line)
			}
		}
		return found
	}
	return asker{
		agent: r.scene.ProcessFromFile(pidFile),
		told:  func(command string) told { return toldByACP(responses(command)) },
		answerInEditor: func(command string, answer told) bool {
			_, err := fmt.Fprintf(acp.Editor.Conn, `{"id":%d,"result":{"outcome":{"outcome":"selected","optionId":%q}}}`+"\n",
				slices.Index(commands, command), map[told]string{toldAllow: "yes", toldDeny: "no"}[answer])
			return err == nil
		},
	}
}

// toldByACP quotes what no answer in a round could mean: a second response, `cancelled`, or another option.
func toldByACP(responses []string) told {
	switch all := strings.Join(responses, ""); {
	case len(responses) != 1:
		return told(all)
	case strings.Contains(all, `"optionId":"yes"`):
		return toldAllow
	case strings.Contains(all, `"optionId":"no"`), strings.Contains(all, `"message":"Denied `):
		return toldDeny
	case strings.Contains(all, `"message":"permission request failed: `):
		return toldFailure
	default:
		return told(all)
	}
}
