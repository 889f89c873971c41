package copilot

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/setup/settings"
	"github.com/agenttui/agenttui/model"
)

// hookEvents leaves out preToolUse, where older versions read a time-out as a denial.
var hookEvents = []string{
	"sessionStart", "userPromptSubmitted", "notification", "postToolUse",
	"postToolUseFailure", "agentStop", "errorOccurred", "sessionEnd",
}

type hookFile struct {
	Version int                  `json:"version"`
	Hooks   map[string][]handler `json:"hooks"`
}

type handler struct {
	Type    string `json:"type"`
	Bash    string `json:"bash"`
	Timeout int    `json:"timeoutSec"`
}

// HookFile implements [agent.Installer]. Copilot CLI loads every file in the folder.
func (Adapter) HookFile(getenv agent.Getenv) agent.HookFile {
	dir := agent.Folder(getenv, "COPILOT_HOME", ".copilot")
	return agent.HookFile{
		Dir:    dir,
		Path:   filepath.Join(dir, "hooks", "agenttui.json"),
		Format: format{agent.OwnFormat{Render: render, Parse: parse}},
		Advice: func(agent.Setup) string { return "Restart Copilot CLI. Its requests are answered in its pane." },
	}
}

// format is our own file, whose events can be listed.
type format struct{ agent.OwnFormat }

func (format) Events(content []byte) []string {
	return slices.Sorted(maps.Keys(decode(content).Hooks))
}

// decode returns no hooks for a file of another shape.
func decode(content []byte) hookFile {
	var file hookFile
	if json.Unmarshal(bytes.TrimPrefix(content, []byte("\ufeff")), &file) != nil {
		return hookFile{}
	}
	return file
}

func render(setup agent.Setup) []byte {
	file := hookFile{Version: 1, Hooks: map[string][]handler{}}
	for _, event := range hookEvents {
		file.Hooks[event] = []handler{{Type: "command", Bash: setup.Command.Line(event), Timeout: int(agent.StatusTimeout / time.Second)}}
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(file) // strings and numbers always encode
	return out.Bytes()
}

// parse returns nil for a file with any hook that is not ours, so that an
// uninstall does not delete that hook.
func parse(content []byte) *agent.HookCommand {
	var command *agent.HookCommand
	for _, handlers := range decode(content).Hooks {
		for _, handler := range handlers {
			if command = agent.ParseHookCommand(handler.Bash); command == nil {
				return nil
			}
		}
	}
	return command
}

// Obstacles implements [agent.Installer].
func (a Adapter) Obstacles(getenv agent.Getenv) []agent.Obstacle {
	return agent.DisableAllHooks(filepath.Join(a.HookFile(getenv).Dir, "settings.json"), settings.CommentedJSON)
}

// Greeting implements [agent.Installer].
func (Adapter) Greeting(session model.SessionID) agent.HookCall {
	return agent.HookCall{Args: []string{"sessionStart"}, Payload: fmt.Appendf(nil, `{"sessionId":%q,"source":"startup"}`, session)}
}
