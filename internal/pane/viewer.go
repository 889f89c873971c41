package pane

import (
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// survey is one round of placing, in which each pane is looked into once at most.
type survey struct {
	*Tracker
	viewers map[spot]*viewer
}

// viewer is an interactive agent in a pane's foreground.
type viewer struct {
	process  model.Process
	agent    model.Agent
	attaches model.SessionID
}

// viewer returns the agent that gets a pane's keys, or nil if none does.
func (v survey) viewer(at spot) *viewer {
	found, looked := v.viewers[at]
	if server := v.servers[at.Socket]; !looked && server != nil {
		found = v.findViewer(server.shells()[at.Pane].Process)
		v.viewers[at] = found
	}
	return found
}

func (t *Tracker) findViewer(shell model.Process) *viewer {
	current, alive := read(shell)
	if !alive || current.Foreground <= 0 {
		return nil
	}
	// The group's leader can be a script or a launcher, with the agent beneath it.
	for _, pid := range groupMembers(current.Foreground) {
		info, err := proc.Read(pid)
		if err != nil || info.Stopped {
			continue
		}
		if name, traits, ok := t.options.Identify(info); ok && !traits.Headless {
			return &viewer{process: info.Process, agent: name, attaches: traits.Attaches}
		}
	}
	return nil
}
