package claude

import (
	"strconv"
	"unicode/utf16"

	"github.com/agenttui/agenttui/internal/agent"
)

var _ agent.Continuer = Adapter{}

const (
	// maxContinuations is how often in a row Claude Code lets hooks continue a turn. It drops the text of the next.
	maxContinuations = 8
	// maxHookOutput counts UTF-16 units. Of a longer output the model gets only a preview.
	maxHookOutput = 10_000
)

// Continuation implements [agent.Continuer].
func (Adapter) Continuation(call agent.HookCall, getenv agent.Getenv) (agent.Continuation, bool) {
	limit, err := strconv.Atoi(getenv("CLAUDE_CODE_STOP_HOOK_BLOCK_CAP"))
	if err != nil || limit < 1 {
		limit = maxContinuations
	}
	return agent.Continuation{Again: agent.WasContinued(call), Limit: limit}, true
}

// ContinueWith implements [agent.Continuer]. A block works in every version. One before
// 2.1.163 would drop additionalContext unseen, and a hook is not told the version.
func (Adapter) ContinueWith(text string) ([]byte, bool) {
	reply, length := agent.ContinueReply("block", text), 0
	for _, r := range string(reply) {
		length += utf16.RuneLen(r)
	}
	return reply, length <= maxHookOutput
}
