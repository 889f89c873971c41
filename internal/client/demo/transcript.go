package demo

import (
	"crypto/rand"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
)

// transcript is a conversation on disk, in Claude Code's format.
type transcript struct {
	path, cwd, model string
	// context is how many tokens the next reply reads.
	context   atomic.Int64
	sidechain bool
}

func newTranscript(path, cwd, model string, tokens int64) *transcript {
	t := &transcript{path: path, cwd: cwd, model: model}
	t.context.Store(tokens)
	return t
}

// ofSubagent returns the transcript of one of the session's subagents.
func (t *transcript) ofSubagent(id string) *transcript {
	own := newTranscript(filepath.Join(strings.TrimSuffix(t.path, ".jsonl"), "subagents", "agent-"+id+".jsonl"), t.cwd, t.model, 6_000)
	own.sidechain = true
	return own
}

// add appends a line. One that cannot be written only leaves the demo's conversation shorter.
func (t *transcript) add(kind string, fields object) {
	line := object{"type": kind, "uuid": uuid.NewString(), "timestamp": time.Now().UTC(), "cwd": t.cwd, "isSidechain": t.sidechain}
	maps.Copy(line, fields)
	_ = os.MkdirAll(filepath.Dir(t.path), 0o700)
	if file, err := os.OpenFile(t.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		_ = json.NewEncoder(file).Encode(line)
		_ = file.Close()
	}
}

func (t *transcript) prompt(text string) {
	t.add("user", object{"message": object{"role": "user", "content": text}})
}

// feedback adds what a Stop hook has continued the turn with.
func (t *transcript) feedback(text string) {
	t.add("user", object{"isMeta": true, "message": object{"role": "user", "content": "Stop hook feedback:\n" + text}})
}

func (t *transcript) reply(block object) {
	const fresh, output = 90, 260
	usage := object{"input_tokens": fresh, "cache_read_input_tokens": t.context.Add(fresh) - fresh, "output_tokens": output}
	t.add("assistant", object{"message": object{"id": "msg_" + rand.Text(), "role": "assistant", "model": t.model, "content": []object{block}, "usage": usage}})
}

func (t *transcript) say(text string) { t.reply(object{"type": "text", "text": text}) }

// call returns the id of the call that it adds.
func (t *transcript) call(tool string, input object) string {
	id := "toolu_" + rand.Text()
	t.reply(object{"type": "tool_use", "id": id, "name": tool, "input": input})
	return id
}

// result is what a tool gave back.
type result struct {
	output string
	failed bool
	// details are what Claude Code keeps beside the output, such as an edit's patch.
	details object
}

func (t *transcript) result(id string, r result) {
	block := object{"type": "tool_result", "tool_use_id": id, "content": r.output, "is_error": r.failed}
	t.add("user", object{"message": object{"role": "user", "content": []object{block}}, "toolUseResult": r.details})
}

func (t *transcript) compact(before int) {
	t.add("system", object{"subtype": "compact_boundary", "compactMetadata": object{"trigger": "auto", "preTokens": before, "postTokens": t.context.Load()}})
}
