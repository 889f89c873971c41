package claude

import (
	"encoding/json"

	"github.com/agenttui/agenttui/internal/agent"
)

var _ agent.Relister = Adapter{}

// Relist implements [agent.Relister]. It adds no field that the entry lacks.
func (Adapter) Relist(entry []byte, pid int, started string) []byte {
	var members map[string]json.RawMessage
	if agent.DecodeObject(entry, &members) != nil {
		return entry
	}
	for field, value := range map[string]json.RawMessage{"pid": encode(pid), "procStart": encode(started)} {
		if members[field] != nil {
			members[field] = value
		}
	}
	return encode(members)
}
