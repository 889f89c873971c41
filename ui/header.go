package ui

import (
	"fmt"
	"slices"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

var viewKeys = [viewCount]keymap.Action{keymap.ViewSessions, keymap.ViewQuarantine, keymap.ViewHistory}

// header gives up the program's name, and then the other views' names, to fit.
func (d *dashboard) header() string {
	status := d.connection() + " "
	var label string
	if d.options.Label != "" {
		label = d.theme.Badge.Paint(" " + paint.Line(d.options.Label) + " ")
	}
	line := " " + d.theme.Key.Paint("agenttui") + " " + label
	tabs := d.tabs(true)
	fits := func() bool { return paint.Width(line+tabs[0]+tabs[1]+tabs[2]+status) < d.width }
	if !fits() {
		line = label
	}
	if !fits() {
		tabs = d.tabs(false)
	}
	for v, tab := range tabs {
		d.drawn.targets = append(d.drawn.targets, target{area{paint.Width(line), 0, paint.Width(tab), 1}, func() { d.show(view(v)) }})
		line += tab
	}
	return paint.Spread(line, status, d.width)
}

func (d *dashboard) tabs(roomy bool) (tabs [viewCount]string) {
	// Each view counts what would be missed by not looking at it.
	counts := [viewCount]int{viewQuarantine: d.rows.Total(model.SectionQuarantine)}
	if d.view != viewSessions {
		counts[viewSessions] = d.rows.Total(model.SectionAttention)
	}
	gap, inset := " ", ""
	if roomy {
		gap, inset = "   ", " "
	}
	for v, action := range viewKeys {
		tab, ink := d.keys.Key(action), d.theme.Muted
		if view(v) == d.view {
			ink = d.theme.Current
		}
		if roomy || view(v) == d.view {
			tab += " " + d.keys.Hint(action)
		}
		if counts[v] > 0 && (roomy || view(v) != d.view) {
			tab += fmt.Sprintf("%s(%d)", inset, counts[v])
		}
		tabs[v] = gap + ink.Paint(tab)
	}
	return tabs
}

func (d *dashboard) connection() string {
	live, lost := 0, false
	for _, link := range d.links {
		if link.live {
			live++
		}
		lost = lost || link.lost != nil
	}
	switch {
	case live == len(d.links):
		return d.theme.Good.Paint("●") + d.theme.Muted.Paint(" connected")
	case !lost:
		return d.theme.Muted.Paint("○ connecting")
	case live == 0:
		return d.theme.Bad.Paint("○ offline")
	default:
		return d.theme.Bad.Paint(fmt.Sprintf("○ %d of %d hosts", live, len(d.links)))
	}
}

// banners tell of lost hosts and unconfirmed answers for as long as they last.
func (d *dashboard) banners() []string {
	var messages, unconfirmed []string
	for _, link := range d.links {
		switch {
		case link.lost == nil:
		case link.Name == "":
			messages = append(messages, "Bridge lost: decisions are off. Reconnecting ("+link.lost.Error()+")")
		case !link.reached:
			messages = append(messages, "Cannot reach "+link.Name+". Trying again ("+link.lost.Error()+")")
		default:
			messages = append(messages, link.Name+" lost: its rows are stale. Reconnecting ("+link.lost.Error()+")")
		}
	}
	for _, state := range d.answers {
		if state.unconfirmed {
			unconfirmed = append(unconfirmed, "Your answer to "+state.title+" is unconfirmed until its outcome is read back")
		}
	}
	slices.Sort(unconfirmed)
	messages = append(messages, unconfirmed...)

	var lines []string
	limit := d.height / 5
	for _, message := range messages[:min(len(messages), limit)] {
		for _, line := range wrapUpTo(paint.Line(message), d.width-2, max(limit/len(messages), 1)) {
			lines = append(lines, d.theme.Alarm.Paint(paint.Fit(" "+line, d.width)))
		}
	}
	return lines
}

// wrapUpTo wraps safe text to at most limit lines.
func wrapUpTo(text string, width, limit int) []string {
	lines := paint.Paragraphs(text, "", width)
	if len(lines) > limit {
		lines[limit-1] = paint.Cut(lines[limit-1]+lines[limit], width)
	}
	return lines[:min(len(lines), limit)]
}
