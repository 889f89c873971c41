// Package layout shares a browser's room among its lists, its detail and the preview.
package layout

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/browser/detail"
	"github.com/agenttui/agenttui/ui/internal/browser/lists"
	"github.com/agenttui/agenttui/ui/internal/browser/preview"
	"github.com/agenttui/agenttui/ui/internal/browser/selection"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

var switchDensity = keymap.Binding{Name: "layout", Keys: []string{"L"}, Group: keymap.Looking, Hint: "layout", Help: "Switch the layout: dense or roomy"}

// Panels draws a browser. It owns the choice of layout and the preview.
type Panels struct {
	env       *screen.Env
	selection *selection.Selection
	lists     *lists.Lists
	detail    *detail.Panel
	whenEmpty func() (title, words string)

	preview     preview.Panel
	density     density
	underDialog bool
}

// New returns the panels. whenEmpty says what to do next when the lists have no rows.
func New(env *screen.Env, selected *selection.Selection, rows *lists.Lists, panel *detail.Panel, whenEmpty func() (title, words string)) *Panels {
	return &Panels{env: env, selection: selected, lists: rows, detail: panel, whenEmpty: whenEmpty}
}

// Actions returns the actions that change the layout.
func (p *Panels) Actions() []screen.Action {
	return []screen.Action{
		{Binding: preview.Binding, Needs: keyguard.NoTyping, Run: screen.Do(p.preview.Toggle)},
		{Binding: switchDensity, Needs: keyguard.NoTyping, Run: screen.Do(p.density.toggle)},
	}
}

// Sync follows each message, and keeps the preview fresh while it shows.
func (p *Panels) Sync(underDialog bool) tea.Cmd {
	if p.underDialog = underDialog; !p.Previewing() {
		return nil
	}
	return p.preview.Poll(p.env, p.selection.At.Row)
}

// Previewing reports whether the preview is on screen.
func (p *Panels) Previewing() bool {
	row := p.selection.Row()
	return p.preview.Open && !p.detail.Zoomed && row != nil && row.Record == nil
}

// ClosePreview reports whether there was a preview to close.
func (p *Panels) ClosePreview() bool {
	wasOpen := p.preview.Open
	if wasOpen {
		p.preview.Toggle()
	}
	return wasOpen
}
