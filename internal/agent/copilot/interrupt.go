package copilot

import "github.com/agenttui/agenttui/internal/agent"

// InterruptKeys is Esc twice, since the first only asks for the second.
func (Adapter) InterruptKeys() []agent.Key { return []agent.Key{agent.Escape, agent.Escape} }
