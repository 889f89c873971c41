package start

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
	"github.com/agenttui/agenttui/ui/internal/widget/editor"
	"github.com/agenttui/agenttui/ui/internal/widget/editor/external"
)

func (f *form) editPrompt(key tea.KeyMsg) {
	if f.prompt.Input == nil {
		f.Env.Notice.Warn(f.whyPromptIsFixed())
	} else {
		f.prompt.EditOrAppend(key)
	}
}

func (f *form) breakLine() { f.editPrompt(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{'\n'}}) }

func (f *form) whyPromptIsFixed() string {
	return f.prompt.WhyFixed("prompt") + "; press " + external.Key
}

func (f *form) openEditor() tea.Cmd {
	f.at, f.held, f.inEditor = promptRow, nil, true
	return external.Open(f.Env, "prompt.md", f.prompt.String(), func(text string, err error) tea.Cmd {
		f.inEditor, f.typing = false, dialog.Typing{} // the enter that left the editor may repeat
		if err != nil {
			f.Env.Notice.Fail("The editor failed", err)
		}
		if err == nil || strings.TrimSpace(text) != "" {
			f.prompt = editor.NewExact(text)
		}
		return nil
	})
}
