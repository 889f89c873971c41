package ui

import (
	"slices"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

// hint is a key and what it does.
type hint struct{ key, words string }

func (d *dashboard) hint(action keymap.Action) hint {
	h := hint{d.keys.Key(action), d.keys.Hint(action)}
	switch request := d.request(); {
	case request == nil:
	case action == keymap.Approve && request.Kind == model.KindQuestion:
		h.words = "answer"
	case action == keymap.Approve && request.Kind == model.KindPlan && !d.panel.zoomed:
		h.words = "review"
	case action == keymap.DenyReason && request.Kind == model.KindPlan:
		h.words = "send back"
	}
	return h
}

func (d *dashboard) paintHint(h hint) string {
	if h.key == "" {
		return ""
	}
	return d.theme.Key.Paint(h.key) + " " + d.theme.Muted.Paint(h.words)
}

// offered lists, most useful first, the actions that would work now.
func (d *dashboard) offered() []hint {
	if d.help.open {
		return []hint{d.hint(keymap.Back), d.hint(keymap.ScrollDown)}
	}
	actions := []keymap.Action{keymap.Restore, keymap.Purge, keymap.Reply, keymap.Seen, keymap.Jump, keymap.Quarantine, keymap.Preview, keymap.Filter, keymap.Start}
	switch row := d.selected(); {
	case d.request() != nil:
		actions = []keymap.Action{keymap.Approve, keymap.Always, keymap.Deny, keymap.DenyReason, keymap.Quarantine, keymap.Jump, keymap.Filter, keymap.DenyStop, keymap.HandBack, keymap.Preview}
		if len(row.Requests) > 1 {
			actions = slices.Insert(actions, 3, keymap.NextRequest)
		}
	case d.view == viewHistory:
		actions = []keymap.Action{keymap.Details, keymap.Open, keymap.Filter}
	case d.view == viewQuarantine:
		actions = []keymap.Action{keymap.Restore, keymap.Purge, keymap.Details, keymap.Filter}
	case row == nil:
		actions = []keymap.Action{keymap.Start, keymap.Idle, keymap.Quit}
	}
	if d.panel.zoomed {
		actions = slices.Insert(actions, 1, keymap.Back)
	}
	var hints []hint
	for _, action := range actions {
		if d.action(action).why() == "" && (action != keymap.Preview || d.selected().Pane != nil) {
			hints = append(hints, d.hint(action))
		}
	}
	return hints
}

// footer is the keys that work now, with any notice beside them or in their place.
func (d *dashboard) footer(shape *form) []string {
	if d.filter.editing {
		keys := d.hintLine([]hint{{"enter", "keep"}, {"esc", "clear"}}, "", d.width/2)
		lines, focus := d.filter.lines(d.theme, d.width-paint.Width(keys)-5)
		return []string{paint.Spread(d.theme.Key.Paint(" / ")+lines[focus], keys+" ", d.width)}
	}
	var right string
	if d.now.Before(d.notice.until) {
		if paint.Width(d.notice.text) > d.width/2 {
			return d.noticeLines()
		}
		right = d.notice.ink.Paint(d.notice.text) + " "
	} else if query := d.filter.Value(); query != "" {
		right = d.theme.Badge.Paint(" / "+paint.Cut(paint.Line(query), d.width/4)+" ") + " "
	}
	room := d.width - paint.Width(right) - 1
	if shape != nil {
		return []string{paint.Spread(d.hintLine(shape.hints, "", room), right, d.width)}
	}
	return []string{paint.Spread(d.hintLine(d.offered(), d.paintHint(d.hint(keymap.Help)), room), right, d.width)}
}

func (d *dashboard) noticeLines() []string {
	lines := wrapUpTo(d.notice.text, d.width-2, min(d.height/5, 3))
	for i, line := range lines {
		lines[i] = " " + d.notice.ink.Paint(line)
	}
	return lines
}

// hintLine joins the hints that fit in width, and always ends with last.
func (d *dashboard) hintLine(hints []hint, last string, width int) string {
	line := " "
	room := width - 1 - paint.Width(last)
	for _, h := range hints {
		if need := paint.Width(h.key) + len(h.words) + 3; h.key != "" && need <= room {
			line, room = line+d.paintHint(h)+"  ", room-need
		}
	}
	return line + last
}
