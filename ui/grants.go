package ui

import (
	"cmp"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

// grantsDialog shows exactly what "always allow" would grant, beneath the request in full.
type grantsDialog struct {
	grants []model.Grant
	ticked []bool
	at     int
	// reached is the furthest grant that the cursor has been on.
	reached int
}

func (d *dashboard) offerGrants() tea.Cmd {
	content, _ := d.panel.content()
	g := &grantsDialog{grants: content.Grants}
	for _, grant := range content.Grants {
		g.ticked = append(g.ticked, !grant.ChangesMode)
	}
	d.dialog = g
	d.panel.zoom(true)
	return nil
}

// toggle keeps a change of mode apart: ticking one clears the rest, and the other way round.
func (g *grantsDialog) toggle() {
	if g.ticked[g.at] = !g.ticked[g.at]; !g.ticked[g.at] {
		return
	}
	for i, grant := range g.grants {
		if i != g.at && (grant.ChangesMode || g.grants[g.at].ChangesMode) {
			g.ticked[i] = false
		}
	}
}

func (g *grantsDialog) chosen() []int {
	var indexes []int
	for i, ticked := range g.ticked {
		if ticked {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (g *grantsDialog) whyNotReady(d *dashboard) string {
	switch chosen := g.chosen(); {
	case len(chosen) == 0:
		return "Tick what to grant with space; a change of mode is never ticked for you"
	case d.drawn.dialogClipped && g.reached < chosen[len(chosen)-1]:
		return "More is granted below; move down to read it first"
	default:
		return ""
	}
}

func (g *grantsDialog) press(d *dashboard, key tea.KeyMsg) tea.Cmd {
	if key.Type == tea.KeyEnter || d.keys.Action(keymap.Name(key)) == keymap.Always {
		blocked := func() string { return cmp.Or(d.whyNotApprove(), g.whyNotReady(d)) }
		return d.perform(key, action{keyguard.Sighted, blocked, d.answerWith(model.Answer{Outcome: model.Approved, Grants: g.chosen()})})
	}
	cmd := d.pressInList(key, &g.at, len(g.grants), g.toggle)
	g.reached = max(g.reached, g.at)
	return cmd
}

func (g *grantsDialog) form(d *dashboard, layout page.Layout) form {
	f := form{
		title: "Approve, and always allow", why: d.whyNotApprove(),
		hints: []hint{{d.keys.Key(keymap.Always), "confirm"}, {"space", "tick"}, cancelHint, {"↑↓", "choose"}},
	}
	for i, grant := range g.grants {
		mark := choiceMark(layout.Theme, i == g.at, true, g.ticked[i])
		indent := paint.Spaces(paint.Width(mark))
		f.lines = append(f.lines, paint.Item(mark, layout.Text(grant.Allows), layout.Strong, layout.Width)...)
		f.lines = append(f.lines, paint.Item(indent, "Stored: "+layout.Text(grant.Stored), layout.Muted, layout.Width)...)
		if grant.ChangesMode {
			f.lines = append(f.lines, paint.Item(indent, "⚠ changes the permission mode", layout.Urgent, layout.Width)...)
		}
		if i == g.at {
			f.focus = len(f.lines) - 1
		}
	}
	return f
}
