package scene

import (
	"encoding/json"
	"maps"

	"github.com/agenttui/agenttui/e2e/steer"
)

// Fields are members of a hook's payload.
type Fields map[string]any

// Payload returns a payload of the session, with these fields added or replaced.
func (c *Claude) Payload(event string, fields Fields) []byte {
	c.scene.tb.Helper()
	status := c.Status()
	all := Fields{"hook_event_name": event, "session_id": status.Session, "cwd": status.Cwd, "transcript_path": status.Transcript}
	maps.Copy(all, fields)
	payload, err := json.Marshal(all)
	c.scene.check(err)
	return payload
}

// Fire gives [Claude.Payload] to the hooks of its event. The stand-in's own state does not change.
func (c *Claude) Fire(event string, fields Fields) []steer.HookRun {
	c.scene.tb.Helper()
	return c.Send(event, c.Payload(event, fields))
}

// Blocks fires the hooks of a command that auto mode blocks.
func (c *Claude) Blocks(id, command, reason string) *Claude {
	c.scene.tb.Helper()
	call := Fields{"tool_name": "Bash", "tool_input": Fields{"command": command}, "tool_use_id": id, "permission_mode": "auto"}
	c.Fire("PreToolUse", call)
	call["reason"] = reason
	for _, run := range c.Fire("PermissionDenied", call) {
		c.scene.check(Unless(run.Code == 0 && run.Stdout == "", "want a silent hook, have %+v", run))
	}
	return c
}
