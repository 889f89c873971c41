package acp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// ToolCall is what one message, or several merged, say of a call. An update has only what has changed.
type ToolCall struct {
	ID model.ToolUseID

	title, name, kind, status string
	content, locations, input json.RawMessage
}

// read takes one member of the object that s is in.
func (c *ToolCall) read(s *skimmer, key []byte) {
	switch string(key) {
	case "toolCallId":
		c.ID = model.ToolUseID(s.word())
	case "title":
		c.title = s.word()
	case "name":
		c.name = s.word()
	case "kind":
		c.kind = s.word()
	case "status":
		c.status = s.word()
	case "content":
		c.content = s.given()
	case "locations":
		c.locations = s.given()
	case "rawInput":
		c.input = s.given()
	default:
		s.value()
	}
}

// With returns the call after an update, and keeps none of the update's line.
func (c ToolCall) With(update ToolCall) ToolCall {
	newer := func(old, changed json.RawMessage) json.RawMessage {
		if changed == nil {
			return old
		}
		return bytes.Clone(changed)
	}
	if update.Result() != "" {
		update.content = nil // it is the tool's output, which can be large
	}
	return ToolCall{
		ID: update.ID, title: cmp.Or(update.title, c.title), name: cmp.Or(update.name, c.name),
		kind: cmp.Or(update.kind, c.kind), status: cmp.Or(update.status, c.status),
		content: newer(c.content, update.content), locations: newer(c.locations, update.locations), input: newer(c.input, update.input),
	}
}

// Size is about how many bytes the call keeps.
func (c ToolCall) Size() int { return len(c.title) + len(c.content) + len(c.locations) + len(c.input) }

// Result says how the call ended, if it has.
func (c ToolCall) Result() model.Result {
	switch c.status {
	case "completed":
		return model.ResultRan
	case "failed":
		return model.ResultError
	default:
		return ""
	}
}

// AwaitsInput reports whether the model is still writing the call, so that there is nothing to name yet.
func (c ToolCall) AwaitsInput() bool {
	return string(c.input) == "{}" && (c.status == "" || c.status == "pending")
}

// Named returns the call as an event names it.
func (c ToolCall) Named() model.Call {
	brief := model.Content{Tool: c.tool(), Subject: c.subject(c.places())}
	if c.kind == "execute" {
		brief.Command = agent.StringArg(c.input, "command")
	}
	return model.Call{ID: c.ID, Summary: brief.Summary()}
}

// tool names the call by its kind, in the words that rules use. A title is the model's own, and names no tool.
func (c ToolCall) tool() string {
	switch {
	case c.kind == "execute":
		return "Shell"
	case c.kind == "fetch":
		return "WebFetch"
	case c.hasKnownKind():
		return strings.ToUpper(c.kind[:1]) + c.kind[1:]
	default:
		return cmp.Or(c.name, "Tool")
	}
}

func (c ToolCall) hasKnownKind() bool {
	return slices.Contains([]string{"execute", "fetch", "read", "edit", "delete", "move", "search", "think"}, c.kind)
}

func (c ToolCall) arguments() []model.Field {
	if string(c.input) == "{}" {
		return nil
	}
	return agent.Fields(c.input)
}

// subject is the files that a call acts on, or else its title.
func (c ToolCall) subject(paths []string) string {
	if len(paths) == 0 || !slices.Contains([]string{"read", "edit", "delete", "move"}, c.kind) {
		return agent.Words(c.title)
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = filepath.Base(path)
	}
	return strings.Join(names, ", ")
}

func (c ToolCall) places() (paths []string) {
	var locations []struct{ Path string }
	_ = json.Unmarshal(c.locations, &locations) // with none, no file is known
	for _, location := range locations {
		paths = appendNew(paths, location.Path)
	}
	return paths
}

func appendNew(list []string, more ...string) []string {
	for _, text := range more {
		// Past a length that no rule covers, a search of the list would only cost time.
		if text != "" && (len(list) > 1000 || !slices.Contains(list, text)) {
			list = append(list, text)
		}
	}
	return list
}
