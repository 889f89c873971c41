package codex

import (
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

var _ agent.Continuer = Adapter{}

// Continuation implements [agent.Continuer]. A reviewer's thread would keep the text to itself.
func (Adapter) Continuation(call agent.HookCall, _ agent.Getenv) (agent.Continuation, bool) {
	p, err := decode(call)
	return agent.Continuation{Again: agent.WasContinued(call)}, err == nil && !p.isFromReviewer()
}

// ContinueWith implements [agent.Continuer]. Any further member would void the reply.
func (Adapter) ContinueWith(text string) ([]byte, bool) {
	return agent.ContinueReply("block", text), true
}

// readHookPrompt adds what a hook continued a turn with. The rollout has it in an element, where it may be escaped.
func (l *conversationLine) readHookPrompt(element string) {
	text := agent.Untagged(element)
	unescape := strings.NewReplacer("&lt;", "<", "&gt;", ">", "&quot;", `"`, "&apos;", "'", "&amp;", "&")
	if !l.entry.SayMessage(unescape.Replace(text)) {
		l.entry.Say(model.ItemNote, "Stop hook feedback:\n"+agent.Words(text))
	}
}
