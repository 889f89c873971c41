package agents

import (
	"path/filepath"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/model"
)

const maxManifestBytes = 1 << 20

// PackageVersion returns the version of the npm package from which the agent
// above a process runs. It is empty for an agent that was installed in another way.
func PackageVersion(name model.Agent, pid int) string {
	for info := range proc.Ancestry(pid) {
		command := proc.Command(info.PID)
		if adapter, _, ok := Identify(info, nil); ok && adapter.Name() == name && len(command) > 0 {
			return packageVersion(command[0])
		}
	}
	return ""
}

func packageVersion(program string) string {
	path, err := filepath.EvalSymlinks(program)
	if err != nil {
		return ""
	}
	for folder := filepath.Dir(path); strings.Contains(folder, "/node_modules/"); folder = filepath.Dir(folder) {
		var manifest struct {
			Version string `json:"version"`
		}
		text, _ := safefile.ReadFile(filepath.Join(folder, "package.json"), maxManifestBytes) // most folders have none
		if agent.DecodeObject(text, &manifest) == nil && manifest.Version != "" {
			return manifest.Version
		}
	}
	return ""
}
