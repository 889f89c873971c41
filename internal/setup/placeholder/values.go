package placeholder

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/model"
)

// values are a session's, by the name of their placeholder. One that it lacks is empty.
type values map[string]string

// valuesOf returns what a row says. Its folder stands in for those that only the disk can tell.
func valuesOf(session model.Session) values {
	pane := cmp.Or(session.Pane, &model.Pane{})
	return values{
		"cwd": session.Cwd, "root": session.Cwd, "main_root": session.Cwd,
		"branch": session.Branch, "project": cmp.Or(session.Project, session.Title),
		"session_id": string(session.ID), "agent": string(session.Agent), "title": session.Title,
		"pane": string(pane.ID), "tmux_socket": pane.Socket,
	}
}

// Names returns those of the placeholders, in order.
func Names() []string { return slices.Sorted(maps.Keys(valuesOf(model.Session{}))) }

// variable is the name of a placeholder's value in the environment.
func variable(name string) string { return "AGENTTUI_" + strings.ToUpper(name) }

// get returns a value that can be an argument. first says that it starts one, and afterDashes that the program looks for no option there.
func (v values) get(name string, first, afterDashes bool) (string, error) {
	switch value := v[name]; {
	case value == "":
		return "", fmt.Errorf("this session has no {%s}", name)
	case strings.Contains(value, "\x00"):
		return "", fmt.Errorf("its {%s} has a NUL byte, which no argument can hold", name)
	case first && name == "branch" && value[0] == '+': // even after "--"
		return "", errors.New("its {branch} starts with +, which would force a git push; write refs/heads/{branch}")
	case first && !afterDashes && (value[0] == '-' || value[0] == '+'): // vim runs +COMMAND
		return "", fmt.Errorf(`its {%s} starts with %c, and would be taken for a flag; put "--" just before it`, name, value[0])
	default:
		return value, nil
	}
}

// environment sets every variable, so that none is inherited from a command that started this dashboard.
func (v values) environment() (env []string) {
	for _, name := range Names() {
		value, _ := v.get(name, false, false) // one that cannot be passed is empty
		env = append(env, variable(name)+"="+value)
	}
	return env
}

// Check says why the template cannot be filled in for a session, as far as its row shows. It reads no disk.
func (t Template) Check(session model.Session) error {
	if !filepath.IsAbs(session.Cwd) {
		return errors.New("this session's folder is not known")
	}
	_, err := t.fill(valuesOf(session))
	return err
}

// Expand returns the arguments for a session, and its values as NAME=VALUE entries for the
// environment. It reads the repository, since a row learns of a new branch only from its agent.
func (t Template) Expand(session model.Session) (argv, env []string, err error) {
	if err := t.Check(session); err != nil {
		return nil, nil, err
	}
	values := valuesOf(session)
	if root, gitDir := workspace.Repository(session.Cwd); gitDir != "" {
		values["root"], values["main_root"], values["branch"] = root, cmp.Or(workspace.MainRoot(root), root), workspace.Branch(gitDir)
	}
	argv, err = t.fill(values)
	return argv, values.environment(), err
}
