package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/bridge/review"
	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/rules"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/setup/rulefile"
	"github.com/agenttui/agenttui/model"
)

// A trial puts commands to the rules as if an agent had asked to run them. It needs no bridge.
type trial struct {
	folder home.Home
	list   []model.Rule
	agent  model.Agent
}

// commandLine is one line of the input of `rules check --json` and `rules suggest --from`.
type commandLine struct {
	Command *string `json:"command"`
	Cwd     string  `json:"cwd"`
}

// agentFlag adds --agent to a command that makes a trial.
func agentFlag(cmd *cobra.Command) *string {
	name := cmd.Flags().String("agent", string(agents.Default()), "as if the agent with this `name` had asked")
	completeFlag(cmd, "agent", agentNames()...)
	return name
}

func (a *app) newTrial(agentName string) (trial, error) {
	agent := agents.Named(agentName)
	if strings.TrimSpace(agentName) == "" {
		return trial{}, usagef("--agent is empty; give it a value, or leave it out")
	}
	if note := rulefile.AgentNote(agent); note != "" {
		warn("%s", note)
	}
	folder, err := a.home()
	if err != nil {
		return trial{}, err
	}
	entries, err := rulefile.Load(folder.Rules())
	if err != nil {
		return trial{}, brokenRules(err)
	}
	return trial{folder, rulefile.Rules(entries), agent}, nil
}

func (t trial) env() policy.Env { return review.Env(t.folder, "") }

func (t trial) asker() rules.Asker { return review.Asker(model.SessionKey{Agent: t.agent}, time.Now()) }

// analyse takes an empty cwd as the current folder.
func (t trial) analyse(command, cwd string) (policy.Call, error) {
	cwd, err := fullPath(cwd)
	if err != nil {
		return policy.Call{}, fmt.Errorf("find the command's folder: %w", err)
	}
	content := model.Content{Kind: model.KindApproval, Tool: "Bash", Command: command, Cwd: cwd}
	return policy.Analyse(content, review.Env(t.folder, cwd)), nil
}

// eachCommand calls each for every line that is not blank, as soon as it has come.
// A bad line is reported and passed on as an error, and fails the command at the end.
func eachCommand(in io.Reader, each func(line commandLine, bad error) error) error {
	lines := bufio.NewReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	var failure error
	for number := 1; ; number++ {
		text, readErr := lines.ReadBytes('\n')
		if readErr != nil && !errors.Is(readErr, io.EOF) {
			return readErr
		}
		if len(bytes.TrimSpace(text)) > 0 {
			line, bad := parseCommandLine(number, text)
			if bad != nil {
				warn("%v", bad)
				failure = statusError(exitFailure)
			}
			if err := each(line, bad); err != nil {
				return err
			}
		}
		if readErr != nil {
			return failure
		}
	}
}

func parseCommandLine(number int, text []byte) (line commandLine, err error) {
	const want = `want one object a line, such as {"command": "ls", "cwd": "/src"}`
	err = json.Unmarshal(text, &line)
	switch wrong, isWrongType := errors.AsType[*json.UnmarshalTypeError](err); {
	case isWrongType && wrong.Field != "":
		return line, fmt.Errorf("line %d: %q is not text; %s", number, wrong.Field, want)
	case err != nil && !isWrongType:
		return line, fmt.Errorf("line %d: %w; %s", number, err, want)
	case line.Command == nil:
		return line, fmt.Errorf(`line %d has no "command"; %s`, number, want)
	default:
		return line, nil
	}
}
