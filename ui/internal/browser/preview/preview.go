// Package preview is the panel with a live picture of a session's pane.
package preview

import (
	"context"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

const pollInterval = 500 * time.Millisecond

// Binding opens and closes the preview.
var Binding = keymap.Binding{Name: "preview", Keys: []string{"p"}, Group: keymap.Looking, Hint: "preview", Help: "Live preview of the pane"}

// Panel is the latest picture of one session's pane. The zero value is closed.
type Panel struct {
	Open bool

	row rowset.ID
	// pollAt is when to look again, and zero while a look is under way.
	pollAt time.Time
	pane   *model.Pane
	lines  []string
	err    error
}

// Toggle opens or closes the panel.
func (p *Panel) Toggle() { *p = Panel{Open: !p.Open} }

// Poll looks at a row's pane, one call at a time. Call it only while the panel is on screen.
func (p *Panel) Poll(env *screen.Env, row rowset.ID) tea.Cmd {
	if !env.Store.Live(row.Machine) {
		return nil
	}
	if p.row != row {
		*p = Panel{Open: true, row: row}
	} else if p.pollAt.IsZero() || env.Loop.Now().Before(p.pollAt) {
		env.Loop.WakeAt(p.pollAt)
		return nil
	}
	p.pollAt = time.Time{}
	client, theme := env.Store.Machine(row.Machine).Client, env.Theme
	return loop.Call(env.Loop, func(ctx context.Context) (model.Preview, error) {
		captured, err := client.Preview(ctx, row.Session)
		captured.Lines = trimBlankEnd(theme.Captured(captured.Lines))
		return captured, err
	}, func(captured model.Preview, err error) tea.Cmd {
		if p.row == row {
			*p = Panel{true, row, env.Loop.Now().Add(pollInterval), &captured.Pane, captured.Lines, err}
		}
		return nil
	})
}

func trimBlankEnd(lines []string) []string {
	for len(lines) > 0 && strings.TrimSpace(ansi.Strip(lines[len(lines)-1])) == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// View draws the end of the picture.
func (p *Panel) View(env *screen.Env, room screen.Area) []string {
	lines := p.lines[max(len(p.lines)-max(room.Height-2, 0), 0):]
	if p.err != nil {
		lines = env.Layout(room).Prose("No preview: "+p.err.Error(), env.Theme.Muted)
	}
	title := env.Theme.Strong.Paint(paint.Dotted("Preview", page.Address(p.pane)))
	return paint.Box{Title: title, Ink: env.Theme.Border, Width: room.Width}.Around(lines, room.Height)
}
