package claude

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

const (
	interruptOpening = "[Request interrupted by user"
	// noReply is what Claude Code puts in the place of a reply that nothing called for.
	noReply = "No response requested."
)

// conversationLine is a transcript's line, with the parts that only a conversation needs.
type conversationLine struct {
	transcriptLine
	ID      string     `json:"uuid"`
	Parent  string     `json:"parentUuid"`
	Cwd     string     `json:"cwd"`
	Content string     `json:"content"`
	Report  toolReport `json:"toolUseResult"`
	// Copied is set on the lines that a fork took over. Their tokens count for the session that spent them.
	Copied *struct{} `json:"forkedFrom"`

	entry agent.Entry
}

// DecodeConversation implements [agent.ConversationDecoder].
func (Adapter) DecodeConversation(data []byte, detail agent.Detail) (agent.Entry, bool) {
	var l conversationLine
	if agent.DecodeObject(data, &l) != nil {
		return agent.Entry{}, false
	}
	l.entry = agent.Entry{At: l.at(), ID: l.ID, Parent: l.Parent, BySubagent: l.Sidechain}
	switch {
	case l.Type == "assistant":
		l.readReply()
	case l.Type == "user" && l.Plan != "":
		l.entry.Say(model.ItemPlan, l.Plan)
		l.entry.StartsTurn = true
	case l.Type == "user" && !l.Summary:
		l.readUser(detail)
	case l.Type == "attachment" && l.Attachment.Type == "queued_command":
		queued := l.Attachment
		l.readMessage(queued.Prompt, queued.Mode != "prompt" || queued.Meta || l.isFromProgram())
	case l.Type == "system" && l.Subtype == "compact_boundary":
		l.entry.Say(model.ItemCompaction, l.compaction())
	case l.Type == "system" && l.Subtype == "local_command" && agent.OpeningTag(l.Content) != "":
		l.readMessage(blocks{{Text: l.Content}}, l.Meta || !isCommandTag(agent.OpeningTag(l.Content)))
	case !slices.Contains(lineTypes, l.Type):
		l.entry.Unknown = cmp.Or(l.Type, "(no type)")
	}
	return l.entry, true
}

func (l *conversationLine) compaction() string {
	if sizes := l.Compaction; sizes.TokensBefore > 0 && sizes.TokensAfter > 0 {
		return fmt.Sprintf("Compacted from %d to %d tokens", sizes.TokensBefore, sizes.TokensAfter)
	}
	return "Compacted"
}

func (l *conversationLine) readReply() {
	isSynthetic := l.Message.Model == syntheticModel
	if used := l.Message.Usage; !isSynthetic {
		l.entry.Model = l.Message.Model
		if l.Copied == nil && (used.total() > 0 || used.Output > 0) {
			l.entry.Tokens = &agent.Tokens{Key: l.Message.ID, Input: used.total(), Cached: max(0, used.CacheRead), Output: max(0, used.Output)}
		}
	}
	for _, block := range l.Message.Content {
		switch {
		case block.Type == "tool_use":
			l.readCall(block)
		case l.APIError:
			l.entry.Say(model.ItemError, cmp.Or(agent.Failure(block.Text), "The turn failed"))
		case !isSynthetic || block.Text != noReply:
			l.entry.Say(model.ItemReply, block.Text)
		}
	}
}

func (l *conversationLine) readUser(detail agent.Detail) {
	for _, block := range l.Message.Content {
		if block.Type == "tool_result" {
			l.entry.Results = append(l.entry.Results, l.result(block, detail))
		}
	}
	// Most meta lines are context for the model, such as a skill's instructions.
	isContext := func(b block) bool {
		isMeta := l.Meta && !l.isFromProgram() && !strings.HasPrefix(b.Text, stopVetoed)
		return isMeta || len(l.entry.Results) > 0 && !strings.HasPrefix(b.Text, interruptOpening)
	}
	l.entry.StartsTurn = l.readMessage(slices.DeleteFunc(l.Message.Content, isContext), l.Meta || l.isFromProgram())
}

// readMessage adds what came in the user's turn, and reports whether it asks for new work.
func (l *conversationLine) readMessage(message blocks, byProgram bool) (isNew bool) {
	var written []string
	for _, block := range message {
		text, _ := withoutContext(withoutReminders(block.Text))
		_, typed := TypedPrompt(text)
		switch tag := agent.OpeningTag(text); {
		case text == "" || tag == "local-command-caveat":
		case strings.HasPrefix(text, interruptOpening):
			l.entry.Say(model.ItemNote, "Interrupted")
		case strings.HasPrefix(text, stopVetoed):
			if !l.entry.SayMessage(strings.TrimPrefix(text, stopVetoed)) {
				l.entry.Say(model.ItemNote, text)
			}
		case strings.HasPrefix(tag, "local-command-"):
			l.entry.Say(model.ItemNote, agent.Untagged(text))
		case tag == "bash-stdout" || tag == "bash-stderr":
			l.entry.Say(model.ItemNote, agent.Tagged(text, "bash-stdout")+"\n"+agent.Tagged(text, "bash-stderr"))
		case typed && !byProgram:
			written, isNew = append(written, asTyped(text)), true
		default:
			l.entry.Say(model.ItemNote, untypedMessage(text))
			isNew = true
		}
	}
	l.entry.Say(model.ItemPrompt, strings.Join(written, "\n\n"))
	return isNew
}

// asTyped turns the tags of a slash command or a shell command back into the line that was typed.
func asTyped(text string) string {
	switch tag, name := agent.OpeningTag(text), agent.Tagged(text, "command-name"); {
	case tag == "bash-input":
		return "!" + agent.Untagged(text)
	case !isCommandTag(tag):
		return text
	case name == "":
		return ""
	default:
		return "/" + strings.TrimPrefix(name, "/") + " " + agent.Tagged(text, "command-args")
	}
}

// untypedMessage puts into words a message that a program or another agent sent.
func untypedMessage(text string) string {
	if agent.OpeningTag(text) == "task-notification" {
		return cmp.Or(agent.Tagged(text, "summary"), "Background task: "+cmp.Or(agent.Tagged(text, "status"), "ended"))
	}
	return "Not typed by the user: " + agent.Words(agent.Untagged(asTyped(text)))
}

// withoutReminders drops the reminders to the model that follow a prompt or a tool's output.
func withoutReminders(text string) string {
	for strings.HasSuffix(strings.TrimSpace(text), "</system-reminder>") {
		start := strings.LastIndex(text, "\n<system-reminder>")
		if start < 0 {
			break
		}
		text = text[:start]
	}
	return text
}
