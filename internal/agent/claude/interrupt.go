package claude

import "github.com/agenttui/agenttui/internal/agent"

// InterruptKeys is one Esc. A second, at the empty prompt, would open rewind.
func (Adapter) InterruptKeys() []agent.Key { return []agent.Key{agent.Escape} }
