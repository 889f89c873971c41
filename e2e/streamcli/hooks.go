package main

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
)

// fire runs an event's hooks from the user's settings, and returns what they printed.
func (c *cli) fire(event string, fields object) (printed []byte) {
	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	data, err := os.ReadFile(filepath.Join(os.Getenv("HOME"), ".claude", "settings.json"))
	if err != nil {
		return nil
	}
	check(json.Unmarshal(data, &settings))

	fields["hook_event_name"], fields["session_id"], fields["transcript_path"], fields["cwd"] = event, c.session, c.transcript, c.cwd
	payload, err := json.Marshal(fields)
	check(err)
	for _, group := range settings.Hooks[event] {
		for _, hook := range group.Hooks {
			cmd := exec.CommandContext(context.Background(), "sh", "-c", hook.Command)
			cmd.Stdin = bytes.NewReader(payload)
			out, _ := cmd.Output() // output counts whatever the status
			printed = append(printed, out...)
		}
	}
	return printed
}

// askHooks delivers a decision if a PermissionRequest hook makes one.
func (c *cli) askHooks(fields object) <-chan decision {
	decided := make(chan decision, 1)
	go func() {
		var reply struct{ HookSpecificOutput struct{ Decision *decision } }
		if json.Unmarshal(c.fire("PermissionRequest", fields), &reply) == nil && reply.HookSpecificOutput.Decision != nil {
			decided <- *reply.HookSpecificOutput.Decision
		}
	}()
	return decided
}
