package agent_test

import (
	"testing"

	"github.com/agenttui/agenttui/internal/agent"
)

func TestAPromptsOpeningTagSaysWhetherAnybodyTypedIt(t *testing.T) {
	t.Parallel()
	for text, words := range map[string]string{
		"ship it":                          "ship it",
		"<b>bold</b> words":                "<b>bold</b> words",
		"what is a <system_notification>?": "what is a <system_notification>?",
		"<hook_context>a</hook_context>\n<system-reminder>b</system-reminder> go on": "go on",

		"\ufeff <system_notification>a</system_notification>":       "",
		`<teammate-message from="tester">a`:                         "",
		`<skill-context name="deploy">a</skill-context>`:            "",
		"<system_reminder>never closed":                             "",
		"<system-reminder>a</system-reminder><task-notification>b ": "",
	} {
		if event := agent.Prompt(text); event.Text != words || event.Injected != (words == "") {
			t.Errorf("%q gave %q, injected: %t", text, event.Text, event.Injected)
		}
	}
	if agent.Prompt("").Injected {
		t.Error("a prompt with no words, such as a picture, was taken for an injected one")
	}
}
