package edit

import (
	"cmp"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/widget/editor"
	"github.com/agenttui/agenttui/ui/internal/widget/editor/external"
)

func (b *box) openEditor() tea.Cmd {
	b.activity = inEditor
	const name = "command.sh"
	text := cmp.Or(b.draft, b.text.String())
	if b.setup.Hidden {
		return external.OpenWatching(name, text, b.editorClosed)
	}
	return external.Open(b.Env, name, text, b.editorClosed)
}

func (b *box) editorClosed(command string, err error) tea.Cmd {
	b.activity, b.draft, b.typedAt, b.unsure = typing, "", time.Time{}, true
	switch changed, empty := command != b.text.String(), strings.TrimSpace(command) == ""; {
	case err != nil && changed && !empty:
		b.draft = command
		b.Env.Notice.Fail("The editor failed, and "+external.Key+" goes back to what it saved", err)
	case err != nil:
		b.Env.Notice.Fail("The editor failed, so the text is as it was", err)
	case empty:
		b.Env.Notice.Warn("The file was left empty, so the text is as it was")
	case !changed:
		b.Env.Notice.Warn("Nothing was changed. An editor with its own window needs its flag to wait, as in code -w")
	default:
		b.text, b.refusal = editor.NewExact(command), ""
		return b.submit()
	}
	return nil
}
