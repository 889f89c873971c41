package makerule

import (
	"context"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

const (
	// TypingRest is how long the keys must rest before words that are being typed are previewed.
	TypingRest = 300 * time.Millisecond
	// PreviewRest is the least time between two previews of the same rules, since each reads the journal.
	PreviewRest = 2 * time.Second
)

// preview is the bridge's latest word on one change.
type preview struct {
	model.RulePreview
	err           error
	ready, asking bool
	// activity is the store's count when it was asked for.
	activity  int
	restUntil time.Time
}

// previews keeps the preview of each change that the dialog has shown.
type previews struct {
	env     *screen.Env
	machine string
	known   map[string]*preview
	// asking counts the calls under way.
	asking int
	// restUntil holds back every call while the person types.
	restUntil time.Time
}

// identity is the same for changes that would decide the same requests.
func identity(change model.RuleChange) string {
	var ids strings.Builder
	for _, rule := range change.Add {
		ids.WriteString(string(rule.ID()))
	}
	return ids.String()
}

// of returns the preview of a change, or nil until that has come.
func (p *previews) of(change model.RuleChange) *preview {
	if known := p.known[identity(change)]; known != nil && known.ready {
		return known
	}
	return nil
}

// sync asks about the chosen form at once, and about the others one at a time.
func (p *previews) sync(d *draft) tea.Cmd {
	if !p.rested(p.restUntil) || !p.env.Store.Live(p.machine) {
		return nil
	}
	if chosen := d.change(d.form); p.due(chosen) {
		return p.ask(chosen)
	}
	if wider := d.inEveryProject(); p.asking == 0 && p.due(wider) {
		return p.ask(wider)
	}
	for form := range d.forms {
		if change := d.change(form); p.asking == 0 && p.due(change) {
			return p.ask(change)
		}
	}
	return nil
}

// due reports whether a change has no preview, or one that requests have overtaken, or one that may work now.
func (p *previews) due(change model.RuleChange) bool {
	known := p.known[identity(change)]
	switch {
	case len(change.Add) == 0:
		return false
	case known == nil:
		return true
	case known.asking, bridgeclient.HasCode(known.err, bridgeclient.CodeBadRequest):
		return false
	default:
		return (known.err != nil || known.activity != p.env.Store.Activity(p.machine)) && p.rested(known.restUntil)
	}
}

func (p *previews) rested(until time.Time) bool {
	p.env.Loop.WakeAt(until)
	return !p.env.Loop.Now().Before(until)
}

func (p *previews) ask(change model.RuleChange) tea.Cmd {
	known, client := p.known[identity(change)], p.env.Store.Machine(p.machine).Client
	if known == nil {
		known = &preview{}
		p.known[identity(change)] = known
	}
	known.asking, known.activity = true, p.env.Store.Activity(p.machine)
	p.asking++
	return loop.Call(p.env.Loop, func(ctx context.Context) (model.RulePreview, error) {
		return client.PreviewRules(ctx, change)
	}, func(got model.RulePreview, err error) tea.Cmd {
		p.asking--
		*known = preview{RulePreview: got, err: err, ready: true, activity: known.activity, restUntil: p.env.Loop.Now().Add(PreviewRest)}
		return nil
	})
}

// waiting counts the open requests that the change would decide.
func (p *preview) waiting() (count int) {
	for _, example := range p.Waiting {
		count += example.Count
	}
	return count
}
