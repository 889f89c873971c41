package gemini

import "github.com/agenttui/agenttui/internal/agent"

// InterruptKeys is one Esc.
func (Adapter) InterruptKeys() []agent.Key { return []agent.Key{agent.Escape} }
