package land

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/operations"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// maxNames is how many files a list names, so that the choices stay in view.
const maxNames = 8

// View does not use [dialog.Base.Draw], since a hook's output can be long enough to need scrolling.
func (d *landDialog) View(f *screen.Frame, room screen.Area) []string {
	defer f.DropClicks()
	text := d.text(d.Env.Layout(room))
	length, _ := text.Len()
	var lines []string
	box := room
	if upper, lower := room.Split(room.Height - max(length+2, paint.MinBoxHeight)); upper.Height >= paint.MinBoxHeight {
		lines, box = d.Beneath.View(f, upper), lower
	}
	f.Shown, f.Legible = screen.Shown{Row: d.session.id(), Choice: d.shown()}, box.Height >= paint.MinBoxHeight
	return append(lines, d.pager.Draw(f, box, d.Env.Theme, "Land "+d.name, text)...)
}

// shown changes whenever a key would come to do something else.
func (d *landDialog) shown() string {
	if d.landing == nil {
		return ""
	}
	return fmt.Sprint(d.stage, " ", d.landing.Digest)
}

func (d *landDialog) text(l page.Layout) scroll.Text {
	switch d.stage {
	case looking:
		return l.Parts(d.outcome.text(l), l.Item("", "Looking at the worktree…", l.Muted))
	case confirmingDiscard:
		return l.Parts(d.discardWarning(l), d.facts(l))
	case ordering:
		return l.Parts(d.facts(l), scroll.Lines(operations.Line(d.Env, d.work, l.Width)))
	case removed:
		return d.outcome.text(l)
	default:
		return l.Parts(d.outcome.text(l), d.facts(l), d.obstacles(l), d.offers(l))
	}
}

func (o outcome) text(l page.Layout) scroll.Text {
	if len(o.lines) == 0 {
		return nil
	}
	sign, ink := "✗ ", l.Bad
	if o.worked {
		sign, ink = "✓ ", l.Good
	}
	text := l.Item(ink.Paint(sign), o.lines[0], ink)
	for _, line := range o.lines[1:] {
		text = append(text, l.Item("  ", line, "")...)
	}
	if o.undo != "" {
		return l.Parts(text, slices.Concat(l.Item("", "To get it back:", ""), l.Item("  ", paint.Line(o.undo), l.Key)))
	}
	return text
}

func (d *landDialog) facts(l page.Layout) scroll.Text {
	if d.landing == nil {
		return nil
	}
	of := d.landing
	fact := func(label, value string) scroll.Text {
		return l.Item(l.Muted.Paint(fmt.Sprintf("%-10s", label)), paint.Line(value), "")
	}
	text := slices.Concat(
		fact("Branch", cmp.Or(of.Branch, "none")), fact("Base", cmp.Or(of.Base, "none")),
		fact("Worktree", of.Worktree), fact("Work", of.Summary()),
	)
	if len(of.Ignored) > 0 {
		text = append(text, fact("Ignored", names(of.Ignored)+" (set aside if the worktree is removed)")...)
	}
	return text
}

// obstacles says why some of the choices are not offered.
func (d *landDialog) obstacles(l page.Layout) (text scroll.Text) {
	warn := func(about, why string) {
		if why != "" {
			text = append(text, l.Item(l.Urgent.Paint("⚠ "), about+why, l.Urgent)...)
		}
	}
	switch of, lost := d.landing, d.session.whyLost(); {
	case lost != "":
		warn("", lost)
	case of == nil:
		warn("Nothing to show: ", d.lookFailure)
	case of.Landed:
		warn("Cannot remove: ", of.CannotRemove)
	case len(of.Conflicts) > 0:
		warn("Conflicts with "+of.Base+": ", paint.Line(names(of.Conflicts)))
		warn("", d.session.whyNoMessage())
		warn("Cannot discard: ", of.CannotRemove)
	case of.CannotLand == of.CannotRemove:
		warn("Cannot land or discard: ", of.CannotLand)
	default:
		warn("Cannot land: ", of.CannotLand)
		warn("Cannot discard: ", of.CannotRemove)
	}
	return text
}

func (d *landDialog) offers(l page.Layout) (text scroll.Text) {
	for _, c := range d.choices() {
		if c.Off == "" {
			text = append(text, l.Item(l.Key.Paint(c.Keys[0])+"  ", paint.Line(c.does), "")...)
		}
	}
	return text
}

func (d *landDialog) discardWarning(l page.Layout) scroll.Text {
	removal := "This removes the worktree and its branch."
	if d.session.runs() {
		removal = "This ends the session, and removes the worktree and its branch."
	}
	return scroll.Lines(l.Warning("Discard the work on " + d.landing.Name() + "? " + removal + " The work is kept in git, and 'agenttui discard --undo' brings it back.")...)
}

func names(files []string) string {
	if len(files) <= maxNames {
		return strings.Join(files, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(files[:maxNames], ", "), len(files)-maxNames)
}
