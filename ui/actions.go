package ui

import (
	"math"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
)

// farAway is further than any list or page is long.
const farAway = math.MaxInt32

// action is what stands behind a key.
type action struct {
	care keyguard.Care
	// blocked, if set, says why the action cannot run now, or nothing.
	blocked func() string
	run     func() tea.Cmd
}

func (a action) why() string {
	if a.blocked == nil {
		return ""
	}
	return a.blocked()
}

// local is an action that changes only what the dashboard shows.
func local(care keyguard.Care, change func()) action {
	return action{care: care, run: func() tea.Cmd {
		change()
		return nil
	}}
}

func (d *dashboard) action(name keymap.Action) action {
	if step, moves := d.movement(name); moves {
		return local(keyguard.Free, step)
	}
	switch name {
	case keymap.Approve:
		if d.view == viewSessions && d.request() == nil && d.mostUrgent() != nil {
			return local(keyguard.Calm, d.bringUpUrgent)
		}
		return action{keyguard.Sighted, d.whyNotApprove, d.approve}
	case keymap.Always:
		return action{keyguard.Sighted, d.whyNotAlways, d.offerGrants}
	case keymap.Deny:
		return action{keyguard.Sighted, d.whyNotDeny, d.answerWith(model.Answer{Outcome: model.Denied})}
	case keymap.DenyReason:
		return action{keyguard.Sighted, d.whyNotDeny, d.askReason}
	case keymap.DenyStop:
		return action{keyguard.Final, d.whyNotStop, d.answerWith(model.Answer{Outcome: model.Denied, Stop: true})}
	case keymap.HandBack:
		return action{keyguard.Final, d.whyNotApprove, d.answerWith(model.Answer{Outcome: model.HandedBack})}
	default:
		return d.sessionAction(name)
	}
}

func (d *dashboard) sessionAction(name keymap.Action) action {
	switch name {
	case keymap.Jump:
		return action{keyguard.Single, d.whyNotJump, d.jump}
	case keymap.Reply:
		return action{keyguard.Calm, d.whyNotReply, d.askReply}
	case keymap.Seen:
		return action{keyguard.Single, d.whyNotSeen, d.markSeen}
	case keymap.Quarantine:
		if d.request() != nil { // it ends the request
			return action{keyguard.Sighted, d.whyNotQuarantine, d.quarantine}
		}
		return action{keyguard.Single, d.whyNotQuarantine, d.quarantine}
	case keymap.Restore:
		return action{keyguard.Single, d.whyNotRestore, d.restore}
	case keymap.Purge:
		return action{keyguard.Single, d.whyNotPurge, d.purge}
	case keymap.Start:
		return action{keyguard.Calm, d.whyNotStart, d.askFolder}
	default:
		return d.viewAction(name)
	}
}

func (d *dashboard) viewAction(name keymap.Action) action {
	switch name {
	case keymap.ViewSessions:
		return local(keyguard.Calm, func() { d.show(viewSessions) })
	case keymap.ViewQuarantine:
		return local(keyguard.Calm, func() { d.show(viewQuarantine) })
	case keymap.ViewHistory:
		return local(keyguard.Calm, func() { d.show(viewHistory) })
	case keymap.Details:
		return action{keyguard.Calm, d.whyNoPayload, d.togglePayload}
	case keymap.Open:
		return local(keyguard.Calm, func() { d.panel.zoom(!d.panel.zoomed && d.selected() != nil) })
	case keymap.Preview:
		return local(keyguard.Calm, func() { d.preview = preview{open: !d.preview.open} })
	case keymap.Idle:
		return local(keyguard.Calm, d.toggleIdle)
	case keymap.Filter:
		return local(keyguard.Calm, d.openFilter)
	case keymap.Help:
		return local(keyguard.Calm, func() { d.help = helpPage{open: true} })
	case keymap.Suspend:
		return action{run: func() tea.Cmd { return tea.Suspend }}
	case keymap.Quit:
		return action{care: keyguard.Calm, run: func() tea.Cmd { return tea.Quit }}
	default:
		return local(keyguard.Free, d.back)
	}
}

// movement returns what an action does if it only moves or scrolls.
func (d *dashboard) movement(name keymap.Action) (step func(), moves bool) {
	by := func(move func(int), distance int) (func(), bool) { return func() { move(distance) }, true }
	switch name {
	case keymap.Down:
		return by(d.travel, 1)
	case keymap.Up:
		return by(d.travel, -1)
	case keymap.First:
		return by(d.travel, -farAway)
	case keymap.Last:
		return by(d.travel, farAway)
	case keymap.PageDown:
		return by(d.turnPage, 1)
	case keymap.PageUp:
		return by(d.turnPage, -1)
	case keymap.ScrollDown:
		return by(d.scroll, max(d.drawn.pageLines/2, 1))
	case keymap.ScrollUp:
		return by(d.scroll, -max(d.drawn.pageLines/2, 1))
	case keymap.NextRequest:
		return by(d.stepRequest, 1)
	case keymap.PreviousRequest:
		return by(d.stepRequest, -1)
	default:
		return nil, false
	}
}

// travel moves through the lists, or through the page that covers them.
func (d *dashboard) travel(distance int) {
	if d.help.open || d.panel.zoomed {
		d.scroll(distance)
	} else {
		d.move(distance)
	}
}

// turnPage reads on through a long request before it moves through the lists.
func (d *dashboard) turnPage(direction int) {
	unread := direction > 0 && d.drawn.hiddenBelow > 0 || direction < 0 && d.panel.scroll > 0
	if d.help.open || d.panel.zoomed || unread && d.request() != nil {
		d.scroll(direction * max(d.drawn.pageLines-1, 1))
	} else {
		d.move(direction * max(d.drawn.listRows-1, 1))
	}
}

// scroll leaves the far limit to the next drawing, which knows the page's length.
func (d *dashboard) scroll(lines int) {
	offset := &d.panel.scroll
	if d.help.open {
		offset = &d.help.scroll
	}
	*offset = max(*offset+lines, 0)
}

func (d *dashboard) show(v view) { d.view, d.help.open = v, false }

func (d *dashboard) toggleIdle() {
	d.idleOpen = d.idleFolded(d.selected())
	if row := d.selected(); !d.idleOpen && row != nil && row.Section == model.SectionIdle {
		*d.cursor() = cursor{}
	}
}

func (d *dashboard) bringUpUrgent() {
	*d.cursor() = cursor{}
	d.refuse("That row asks nothing. This is the most urgent request")
}

// back undoes the innermost thing that is open.
func (d *dashboard) back() {
	switch {
	case d.panel.zoomed || d.panel.payload:
		d.panel.zoom(false)
		d.panel.payload = false
	case d.preview.open:
		d.preview = preview{}
	case d.filter.Value() != "":
		d.clearFilter()
	case d.view != viewSessions:
		d.show(viewSessions)
	default:
		*d.cursor() = cursor{}
	}
}
