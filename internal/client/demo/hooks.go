package demo

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"os/exec"
	"time"
)

const (
	// A hook that asked, and ended in silence between these two times, gave up on a busy machine.
	gaveUpFrom, gaveUpBy = 200 * time.Millisecond, 1500 * time.Millisecond
	askAttempts          = 5
)

// object is a JSON object on its way to a hook or a transcript.
type object map[string]any

// hooks runs this program as a session's hooks would.
type hooks struct {
	program, session, cwd, transcript string
	// subagent is the type of the subagent that acts, or "" for the main thread.
	subagent string
}

func subagentID(kind string) string { return "demo-" + kind }

// run runs the real hook, and returns what it printed.
func (h hooks) run(ctx context.Context, event string, fields ...object) []byte {
	payload := object{"hook_event_name": event, "permission_mode": "default"}
	if h.subagent != "" {
		payload["agent_id"], payload["agent_type"] = subagentID(h.subagent), h.subagent
	}
	for _, more := range fields {
		maps.Copy(payload, more)
	}
	return h.send(ctx, payload, "hook", "claude")
}

// reportLimits runs the status-line filter, with the shares of the plan's two windows that are used.
func (h hooks) reportLimits(ctx context.Context, fiveHours, week float64) {
	window := func(used float64, left time.Duration) object {
		return object{"used_percentage": used, "resets_at": time.Now().Add(left).Truncate(time.Hour).Unix()}
	}
	h.send(ctx, object{"rate_limits": object{"five_hour": window(fiveHours, 3*time.Hour), "seven_day": window(week, 80*time.Hour)}}, "statusline")
}

func (h hooks) send(ctx context.Context, payload object, args ...string) []byte {
	maps.Copy(payload, object{"session_id": h.session, "cwd": h.cwd, "transcript_path": h.transcript})
	input, err := json.Marshal(payload)
	if err != nil {
		return nil
	}
	cmd := exec.CommandContext(ctx, h.program, args...)
	cmd.Stdin = bytes.NewReader(input)
	output, _ := cmd.Output()
	return output
}

// requestPermission runs the hook that asks, and runs it again if it gave up. A real
// agent would then ask in its own pane, where the demo's agents cannot. Other
// events need no second try, since the bridge applies them late.
func (h hooks) requestPermission(ctx context.Context, fields ...object) []byte {
	for range askAttempts {
		began := time.Now()
		output := h.run(ctx, "PermissionRequest", fields...)
		if took := time.Since(began); len(output) > 0 || took < gaveUpFrom || took > gaveUpBy {
			return output
		}
	}
	return nil
}
