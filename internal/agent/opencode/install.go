package opencode

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

//go:embed plugin.js
var plugin []byte

// hookConstant begins the line of the plugin that says what to run.
const hookConstant = "\nconst hook = "

// expandHome follows that line in a portable plugin, since no shell runs its hook.
const expandHome = `;
for (const path of ["binary", "home"]) hook[path] = hook[path].replace(/^~/, () => process.env.HOME)`

// HookFile implements [agent.Installer]. Versions 1 and 2 both load every file in the folder.
func (Adapter) HookFile(getenv agent.Getenv) agent.HookFile {
	dir := filepath.Join(agent.Folder(getenv, "XDG_CONFIG_HOME", ".config"), "opencode")
	return agent.HookFile{
		Dir:    dir,
		Path:   filepath.Join(dir, "plugins", "agenttui.js"),
		Format: pluginFormat{agent.OwnFormat{Render: render, Parse: parse}},
		Advice: func(agent.Setup) string {
			return fmt.Sprintf("Restart OpenCode to load the plugin. It needs OpenCode %s or later.", firstLoading)
		},
	}
}

// firstLoading is the oldest release known to load the plugin. Some before it do not start beside one.
var firstLoading = agent.Release{1, 18, 29}

// Version implements [agent.Versioned]. A build from a branch calls itself 0.0.0, whatever its age.
func (a Adapter) Version(ctx context.Context, getenv agent.Getenv) string {
	if version, _ := agent.AskVersion(ctx, getenv, string(a.Name()), ""); version != (agent.Release{}) {
		return version.String()
	}
	return ""
}

// pluginFormat refuses to install where the plugin could do harm.
type pluginFormat struct{ agent.OwnFormat }

func (f pluginFormat) Install(file, original []byte, setup agent.Setup) ([]byte, error) {
	if version, known := agent.ParseRelease(setup.Version); known && version.Before(firstLoading) {
		return nil, fmt.Errorf("OpenCode %s may not start with this plugin; upgrade to %s or later", version, firstLoading)
	}
	return f.OwnFormat.Install(file, original, setup)
}

func render(setup agent.Setup) []byte {
	command, _ := json.Marshal(setup.Command) // strings always encode
	if setup.Command.IsPortable() {
		command = append(command, expandHome...)
	}
	return bytes.Replace(plugin, []byte(hookConstant+"null"), append([]byte(hookConstant), command...), 1)
}

func parse(file []byte) *agent.HookCommand {
	_, rest, _ := bytes.Cut(file, []byte(hookConstant))
	var command agent.HookCommand
	if json.NewDecoder(bytes.NewReader(rest)).Decode(&command) != nil || command.Agent != (Adapter{}).Name() {
		return nil
	}
	return &command
}

// Obstacles implements [agent.Installer]. We know of no setting that turns a plugin's file off.
func (Adapter) Obstacles(agent.Getenv) []agent.Obstacle { return nil }

// Greeting implements [agent.Installer].
func (Adapter) Greeting(session model.SessionID) agent.HookCall {
	return agent.HookCall{Payload: fmt.Appendf(nil, `{"event":"start","session":%q}`, session)}
}
