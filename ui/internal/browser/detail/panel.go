// Package detail is the panel that shows the selected session, request or record in full.
package detail

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/browser/selection"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// The panel's bindings.
var (
	Details = keymap.Binding{Name: "details", Keys: []string{"i"}, Group: keymap.Looking, Hint: "details", Help: "Show details: the raw payload"}
	Open    = keymap.Binding{Name: "open", Keys: []string{"o"}, Group: keymap.Looking, Hint: "open", Help: "Open the detail in full"}
)

// Panel is the state of the detail panel. All of it is dropped when the selection moves.
type Panel struct {
	Scroll scroll.View
	// Zoomed says that it is open in full, and Payload that it shows the raw payload.
	Zoomed, Payload bool
	// Drawn is what the last drawing showed.
	Drawn Drawn

	env      *screen.Env
	selected *selection.Selection
	at       selection.Cursor
	reader   reader
	body     body
}

// Drawn says how much of a request a drawing showed.
type Drawn struct {
	// Whole says that all that an approval covers was in view.
	Whole bool
	// Above and Below say whether some of that was out of view on either side.
	Above, Below bool
}

// body is a request's text, and all that it was made from.
type body struct {
	text scroll.Text
	from bodySource
}

type bodySource struct {
	loaded  *loaded
	layout  page.Layout
	payload bool
}

// New returns a panel that follows a selection.
func New(env *screen.Env, selected *selection.Selection) *Panel {
	return &Panel{env: env, selected: selected}
}

// Reset closes the panel, and lets go of its request.
func (p *Panel) Reset() {
	p.body = body{}
	p.reader.drop()
	*p = Panel{env: p.env, selected: p.selected}
}

// Sync follows the selection, and asks the bridge for the whole of its request.
func (p *Panel) Sync() tea.Cmd {
	if at := p.selected.At; at.Row != p.at.Row || at.Request != p.at.Request {
		p.Reset()
		p.at = at
	}
	p.unwarnIfLeftAlone()
	return p.reader.sync(p.env, p.selected)
}

// Content returns the request, or nil until it has been read. A request that is read again has a new address.
func (p *Panel) Content() *model.Content {
	if p.reader.loaded == nil {
		return nil
	}
	return &p.reader.loaded.Content
}

// Err returns why the request could not be read.
func (p *Panel) Err() error { return p.reader.err }

// Zoom opens the panel in full, or closes it.
func (p *Panel) Zoom(zoomed bool) {
	p.Zoomed = zoomed
	p.Scroll.Top()
}

func (p *Panel) hasRequest() bool { return shownVersion(p.selected, p.reader.version).id != "" }

// Actions returns the panel's actions.
func (p *Panel) Actions() []screen.Action {
	details := screen.Action{Binding: Details, Needs: keyguard.NoTyping, Run: screen.Do(func() {
		p.Payload, p.selected.At.Chosen = !p.Payload, true
		p.Scroll.Top()
	})}
	if !p.hasRequest() {
		details.Off = "This row has no request, and so no payload"
	}
	return []screen.Action{details, {Binding: Open, Needs: keyguard.NoTyping, Run: screen.Do(func() {
		p.Zoom(!p.Zoomed && p.selected.Row() != nil)
	})}}
}

// View draws the selected row, which must not be nil. With shrink it takes only the lines that it needs.
func (p *Panel) View(f *screen.Frame, room screen.Area, shrink bool) []string {
	row, theme, layout := p.selected.Row(), p.env.Theme, p.env.Layout(room)
	layout.Squeeze = p.Zoomed
	head, tail := headAndTail(p, row, layout)
	inner := max(room.Height-2, 0)
	window := p.Scroll.Show(slices.Concat(head, p.text(layout), scroll.Lines(tail...)), inner)
	hidden := window.Below - len(tail) // an approval does not cover the tail
	p.Drawn = Drawn{Whole: window.Above == 0 && hidden <= 0 && !p.Payload, Above: window.Above > 0, Below: hidden > 0}
	f.Legible = p.reader.loaded != nil && inner > 0

	box := paint.Box{Title: p.title(row), Note: theme.Muted.Paint(window.Note()), Ink: theme.Border, Width: room.Width}
	if p.Warned() {
		box.Ink, box.Note = theme.Bad, theme.Bad.Paint(p.reader.warned)
	} else if p.Zoomed {
		box.Ink = theme.Accent
	}
	if hidden > 0 && p.selected.Request() != nil {
		box.Note = theme.Urgent.Paint("↓ "+window.About()+page.Count(hidden, "more line")+" hidden") + "  " + p.env.Hint(screen.ScrollDown)
	}
	if shrink {
		room.Height = min(room.Height, len(window.Lines)+2)
	}
	return box.Around(window.Lines, room.Height)
}

func (p *Panel) title(row *rowset.Row) string {
	name, rest := page.NameOf(row, ""), paint.Dotted(paint.Line(row.Branch), paint.Line(string(row.Agent)), page.Address(row.Pane))
	if fold := p.selected.Fold(); fold != nil {
		name, rest = page.NameOfFold(fold), page.Count(fold.Requests(), "identical request")
	}
	return p.env.Theme.Strong.Paint(name.String()) + p.env.Theme.Muted.Paint(" · "+rest)
}

// text returns the request's text, and makes it anew only when its source changes.
func (p *Panel) text(layout page.Layout) scroll.Text {
	if p.reader.err != nil {
		return scroll.Lines(layout.Blocks(layout.Warning("Cannot read the request: " + p.reader.err.Error()))...)
	}
	switch from := (bodySource{p.reader.loaded, layout, p.Payload}); {
	case from == p.body.from:
	case from.loaded == nil:
		p.body = body{from: from}
	case from.payload:
		p.body = body{layout.Payload(from.loaded.payload), from}
	default:
		p.body = body{layout.Request(from.loaded.Detail), from}
	}
	return p.body.text
}
