package ui

import (
	"context"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/roster"
)

const previewInterval = 500 * time.Millisecond

// preview is a live picture of the selected session's pane.
type preview struct {
	open bool
	row  roster.ID
	// pollAt is when to look again, and zero while a look is under way.
	pollAt time.Time
	pane   *model.Pane
	lines  []string
	err    error
}

func (d *dashboard) previewing() bool {
	return d.preview.open && d.view != viewHistory && !d.panel.zoomed && !d.help.open && d.selected() != nil
}

// fetchPreview polls only while the preview is on screen, one call at a time.
func (d *dashboard) fetchPreview() tea.Cmd {
	row := d.cursor().row
	if !d.previewing() || !d.link(row.Host).live {
		return nil
	}
	if d.preview.row != row {
		d.preview = preview{open: true, row: row}
	} else if d.preview.pollAt.IsZero() || d.now.Before(d.preview.pollAt) {
		return nil
	}
	d.preview.pollAt = time.Time{}
	client, theme := d.link(row.Host).Client, d.theme
	return call(d, func(ctx context.Context) (model.Preview, error) {
		captured, err := client.Preview(ctx, row.Session)
		captured.Lines = trimBlankEnd(theme.Captured(captured.Lines))
		return captured, err
	}, func(captured model.Preview, err error) tea.Cmd {
		if d.preview.row == row {
			d.preview = preview{true, row, d.now.Add(previewInterval), &captured.Pane, captured.Lines, err}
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

func (d *dashboard) previewBox(room area) []string {
	lines := d.preview.lines[max(len(d.preview.lines)-max(room.height-2, 0), 0):]
	if d.preview.err != nil {
		lines = d.layout(room.width, room.height).Prose("No preview: "+d.preview.err.Error(), d.theme.Muted)
	}
	title := d.theme.Strong.Paint(paint.Dotted("Preview", page.Address(d.preview.pane)))
	return paint.Box{Title: title, Ink: d.theme.Border, Width: room.width}.Around(lines, room.height)
}
