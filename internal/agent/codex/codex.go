// Package codex is the adapter for OpenAI's Codex CLI, through its hooks and its rollouts.
package codex

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

const permissionRequest = "PermissionRequest"

// Adapter translates for Codex.
type Adapter struct{}

var (
	_ agent.TranscriptDecoder   = Adapter{}
	_ agent.ConversationDecoder = Adapter{}
)

// Name implements [agent.Adapter].
func (Adapter) Name() model.Agent { return "codex" }

// Recognize implements [agent.Adapter]. Release archives name the program after its platform.
func (Adapter) Recognize(command []string) bool {
	return agent.IsProgram(command, "codex",
		"codex-x86_64-unknown-linux-musl", "codex-aarch64-unknown-linux-musl",
		"codex-x86_64-apple-darwin", "codex-aarch64-apple-darwin")
}

// Traits implements [agent.Adapter]. A /side conversation has a start event,
// and the return from it has none.
func (Adapter) Traits(args []string) agent.Traits {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end] // the rest is a prompt
	}
	return agent.Traits{
		ManySessions: agent.HasArg(args, "app-server", "mcp-server"),
		Daemon:       agent.HasArg(args, "app-server") && slices.ContainsFunc(args, isListenAddress),
		Switches:     true,
		Headless:     agent.HasArg(args, "exec"),
	}
}

// isListenAddress tells the shared daemon from a server that an editor drives through its pipes.
func isListenAddress(arg string) bool {
	return strings.Contains(arg, "unix://") || strings.Contains(arg, "ws://")
}

// Reply implements [agent.Adapter]. Codex ignores a reply that has any other
// key, so there is no "always" and no "deny and stop".
func (Adapter) Reply(call agent.HookCall, ending model.Ending) []byte {
	if p, err := decode(call); err != nil || p.Event != permissionRequest || !ending.Outcome.IsDecision() {
		return nil
	}
	decision := []byte(`{"behavior":"allow"}`)
	if ending.Outcome == model.Denied {
		message, _ := json.Marshal(ending.DenialMessage())
		decision = fmt.Appendf(nil, `{"behavior":"deny","message":%s}`, message)
	}
	return fmt.Appendf(nil, `{"hookSpecificOutput":{"hookEventName":%q,"decision":%s}}`, permissionRequest, decision)
}
