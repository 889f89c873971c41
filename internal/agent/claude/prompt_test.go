package claude

import (
	"testing"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

func TestTypedPrompt(t *testing.T) {
	t.Parallel()
	for prompt, want := range map[string]struct {
		words string
		typed bool
	}{
		" ship it\n":              {"ship it", true},
		"":                        {"", true},
		"<div> is broken":         {"<div> is broken", true},
		"what is <agent-message>": {"what is <agent-message>", true},
		"<ide_opened_file>a.go</ide_opened_file>\n<system-reminder>x</system-reminder> fix it": {"fix it", true},
		"<command-message>goal</command-message><command-name>/goal</command-name>":            {"", true},
		"<bash-input>ls</bash-input>": {"", true},

		`<agent-message from="reviewer">ok</agent-message>`:         {},
		"\n <cross-session-message\nfrom=\"a\">":                    {},
		`<teammate-message teammate_id="tester">`:                   {},
		`<task-notification id="1">`:                                {},
		`<channel source="chat">hello`:                              {},
		"Another Claude session sent a message:\n<agent-message>":   {},
		"[SYSTEM NOTIFICATION - NOT USER INPUT]":                    {},
		"<system-reminder>x</system-reminder>":                      {},
		"<system-reminder>never closed":                             {},
		"<system-reminder>x</system-reminder><task-notification>ok": {},
		"also " + agent.Attributed("push it", model.ActorScript):    {},
		"<local-command-stdout>ok":                                  {},
	} {
		if words, typed := TypedPrompt(prompt); words != want.words || typed != want.typed {
			t.Errorf("TypedPrompt(%q) = %q, %v, want %+v", prompt, words, typed, want)
		}
	}
}
