package pane

import (
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// placingRound is one pass over the stale sessions. It reads each pane's foreground at most once.
type placingRound struct {
	*Tracker
	foregrounds map[paneRef]*foregroundAgent
}

// foregroundAgent is an interactive agent in a pane's foreground.
type foregroundAgent struct {
	process  model.Process
	agent    model.Agent
	attaches model.SessionID
}

// agentIn returns the agent that gets a pane's keys, or nil if none does.
func (r placingRound) agentIn(at paneRef) *foregroundAgent {
	found, looked := r.foregrounds[at]
	if server := r.servers.bySocket[at.Socket]; !looked && server != nil {
		if shell, alive := read(server.shells()[at.Pane].Process); alive {
			found = r.findForegroundAgent(shell.Foreground)
		}
		r.foregrounds[at] = found
	}
	return found
}

// findForegroundAgent looks in a terminal's foreground group, and behind any relay in it.
func (r placingRound) findForegroundAgent(group int) *foregroundAgent {
	if group <= 0 {
		return nil
	}
	// The group's leader can be a script or a launcher, with the agent beneath it.
	for _, pid := range groupMembers(group) {
		info, err := proc.Read(pid)
		if err != nil || info.Stopped {
			continue
		}
		if name, traits, ok := r.options.Identify(info); ok && !traits.Headless {
			return &foregroundAgent{process: info.Process, agent: name, attaches: traits.Attaches}
		}
		if found := r.findForegroundAgent(wrapper{info}.innerForeground()); found != nil {
			return found
		}
	}
	return nil
}
