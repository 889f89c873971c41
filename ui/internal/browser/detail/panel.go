// Package detail is the panel that shows the selected session, request or record in full.
package detail

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/browser/detail/overview"
	"github.com/agenttui/agenttui/ui/internal/browser/selection"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// The panel's bindings.
var (
	Details = keymap.Binding{Name: "details", Keys: []string{"i"}, Group: keymap.Looking, Hint: "details", Help: "Show details: ids and the raw payload"}
	Open    = keymap.Binding{Name: "open", Keys: []string{"o"}, Group: keymap.Looking, Hint: "open", Help: "Open the detail in full"}
)

// Panel is the state of the detail panel. All but the work that it has read is dropped when the selection moves.
type Panel struct {
	Scroll scroll.View
	// Zoomed says that it is open in full, and Payload that it shows the ids and a request's raw payload.
	Zoomed, Payload bool
	// Drawn is what the last drawing showed.
	Drawn Drawn

	env      *screen.Env
	selected *selection.Selection
	at       selection.Cursor
	reader   reader
	body     body
	work     workReader
	session  sessionPage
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
	return &Panel{env: env, selected: selected, work: workReader{refused: map[string]string{}}}
}

// Reset closes the panel, and lets go of its request.
func (p *Panel) Reset() {
	p.body = body{}
	p.reader.drop()
	*p = Panel{env: p.env, selected: p.selected, work: p.work}
}

// Sync follows the selection, and asks the bridge for the whole of its request and for its work.
func (p *Panel) Sync() tea.Cmd {
	if at := p.selected.At; at.Row != p.at.Row || at.Request != p.at.Request {
		p.Reset()
		p.at = at
	}
	p.unwarnIfLeftAlone()
	row := p.selected.Row()
	if p.selected.Fold() != nil {
		row = nil // it stands for several sessions
	}
	return tea.Batch(p.reader.sync(p.env, p.selected), p.work.sync(p.env, row))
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
	if p.selected.Row() == nil {
		details.Off = "No row is selected"
	}
	return []screen.Action{details, p.env.CopyAction(p.copied()), {Binding: Open, Needs: keyguard.NoTyping, Run: screen.Do(func() {
		p.Zoom(!p.Zoomed && p.selected.Row() != nil)
	})}}
}

// copied returns what is worth copying of the selected row, and a name for it.
func (p *Panel) copied() (what, text string) {
	switch row, content := p.selected.Row(), p.Content(); {
	case row == nil, content == nil && p.hasRequest():
		return "", ""
	case row.Record != nil && row.Record.EditedCommand != "":
		return "the edited command", row.Record.EditedCommand
	case content != nil && content.Command != "":
		return "the command", content.Command
	case content != nil && content.Kind == model.KindPlan:
		return "the plan", content.Text
	case content != nil && row.Record != nil && row.Record.Outcome == model.Undelivered:
		return "the message", content.Text
	case row.Record != nil || p.selected.Fold() != nil:
		return "", ""
	default:
		return "the last message", overview.Message(&row.Session, p.workOf(row))
	}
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
	case p.selected.Row().IsSteering():
		p.body = body{layout.Steered(from.loaded.Content), from}
	default:
		p.body = body{layout.Request(from.loaded.Detail), from}
	}
	return p.body.text
}
