package main

import (
	"cmp"
	"encoding/json"
	"os"
	"strconv"
	"unicode/utf16"

	"github.com/agenttui/agenttui/e2e/steer"
)

const (
	defaultBlockCap = 8
	// A hook's text past maxHookOutput goes to a file, and the model gets previewLength of it.
	maxHookOutput, previewLength = 10_000, 2_000
)

// Stop ends the turn with a last message, unless a hook makes it go on.
func (c *Claude) Stop(message string, _ *steer.None) error {
	c.update(func() { c.replyLocked("", text(message), "end_turn") })
	reasons := blockReasons(c.fire("Stop", "", c.stopFields(message)))
	show("%s\n", message)
	c.update(func() {
		if c.inTurn = len(reasons) > 0 && c.continuations < blockCap(); !c.inTurn {
			c.continuations = 0
			show("> ")
			return
		}
		c.continuations++
		for _, reason := range reasons {
			c.feedback = append(c.feedback, reason)
			c.transcribeLocked("", object{"role": "user", "content": "Stop hook feedback:\n" + reason}, object{"isMeta": true})
			show("Stop hook error: %s\n", reason)
		}
	})
	return nil
}

func blockCap() int {
	limit, _ := strconv.Atoi(os.Getenv("CLAUDE_CODE_STOP_HOOK_BLOCK_CAP"))
	return cmp.Or(limit, defaultBlockCap)
}

// blockReasons returns what the hooks that block a Stop have for the model.
func blockReasons(runs []steer.HookRun) (reasons []string) {
	for _, run := range runs {
		var reply struct{ Decision, Reason string }
		switch {
		case run.Code == 2:
			reasons = append(reasons, run.Stderr)
		case run.Code == 0 && json.Unmarshal([]byte(run.Stdout), &reply) == nil && reply.Decision == "block":
			if units := utf16.Encode([]rune(reply.Reason)); len(units) > maxHookOutput {
				reply.Reason = string(utf16.Decode(units[:previewLength]))
			}
			reasons = append(reasons, reply.Reason)
		}
	}
	return reasons
}
