package main

import (
	"maps"
	"os"
	"time"

	"github.com/google/uuid"

	"github.com/agenttui/agenttui/e2e/steer"
)

// transcribeLocked appends a message to the main transcript, or to a subagent's.
func (c *Claude) transcribeLocked(subagent string, message, beside object) {
	line := object{"type": message["role"], "message": message}
	maps.Copy(line, beside)
	c.appendLocked(subagent, line)
}

// appendLocked adds the members that every line of a conversation has, and writes it.
func (c *Claude) appendLocked(subagent string, line object) {
	id, path := uuid.NewString(), transcriptPath(c.session)
	if subagent != "" {
		line["agentId"], path = subagent, subagentTranscriptPath(c.session, subagent)
	}
	maps.Copy(line, object{
		"uuid": id, "parentUuid": nil, "isSidechain": subagent != "", "sessionId": c.session, "cwd": cwd,
		"timestamp": time.Now().UTC().Format("2006-01-02T15:04:05.000Z"), "version": version, "userType": "external",
	})
	if parent, ok := c.lastLines[path]; ok {
		line["parentUuid"] = parent
	}
	c.lastLines[path] = id
	writeFile(path, os.O_APPEND, line)
}

// replyLocked writes a reply as Claude Code does: a line for each block, all with
// one id and the usage so far. Whoever adds up the lines counts it twice.
func (c *Claude) replyLocked(subagent string, block object, stopReason string) {
	id := "msg_" + uuid.NewString()
	write := func(block object, outputTokens int) {
		c.transcribeLocked(subagent, object{
			"role": "assistant", "type": "message", "id": id, "model": steer.Model, "content": []object{block}, "stop_reason": stopReason,
			"usage": object{
				"input_tokens": 10, "cache_creation_input_tokens": steer.InputTokens - steer.CachedTokens - 10,
				"cache_read_input_tokens": steer.CachedTokens, "output_tokens": outputTokens,
			},
		}, nil)
	}
	write(object{"type": "thinking", "thinking": "", "signature": "c3RhbmQtaW4="}, steer.OutputTokens/4)
	write(block, steer.OutputTokens)
}

// transcribeFailureLocked writes the CLI's own reply for an error of the API.
func (c *Claude) transcribeFailureLocked(reason string) {
	c.transcribeLocked("", object{
		"role": "assistant", "type": "message", "id": uuid.NewString(), "model": "<synthetic>", "content": []object{text(reason)},
		"usage": object{"input_tokens": 0, "output_tokens": 0},
	}, object{"isApiErrorMessage": true, "error": reason})
}

func (c *Claude) compactLocked() {
	c.appendLocked("", object{
		"type": "system", "subtype": "compact_boundary", "content": "Conversation compacted",
		"compactMetadata": object{"trigger": "manual", "preTokens": steer.InputTokens, "postTokens": 900},
	})
	c.transcribeLocked("", object{"role": "user", "content": "A summary of the conversation so far."}, object{"isCompactSummary": true})
}

func fromUser(block object) object { return object{"role": "user", "content": []object{block}} }

func text(words string) object { return object{"type": "text", "text": words} }
