package review

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/store"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// confirmation shows the message, and sends exactly that.
type confirmation struct {
	screen.Pager
	session  session
	draft    *store.Draft
	text     string
	comments []model.Comment
}

// newConfirmation has the draft read again, since another dashboard may have sent it.
func newConfirmation(s session, draft *store.Draft, files []*file) *confirmation {
	draft.Refresh()
	text, comments := message(files)
	return &confirmation{session: s, draft: draft, text: text, comments: comments}
}

// Modal implements [screen.Modal].
func (*confirmation) Modal() {}

func (c *confirmation) Actions() []screen.Action {
	env := c.session.env
	closeIt := func() { env.Stack.Close(c) }
	if c.draft.Sending() {
		return []screen.Action{dialog.Close(closeIt)} // what has been sent cannot be called back
	}
	send := screen.Action{
		Binding: screen.Fixed(env.Store.Messages.Timing(c.session.id()).Verb, "enter"), Needs: keyguard.TimeToRead, Target: &screen.Target{Row: c.session.id()},
		Off: cmp.Or(c.session.whyNotSend(), screen.OffIf(!c.draft.Settled(), "The comments are being checked"), c.whyOutdated()),
		Run: func() tea.Cmd { return c.draft.Send(c.session.name(), c.text, c.comments, closeIt) },
	}
	return append([]screen.Action{send, env.CopyAction("the message", c.text), dialog.Cancel(closeIt)}, c.Moves()...)
}

// whyOutdated says so if the draft no longer has each comment as the message does.
func (c *confirmation) whyOutdated() string {
	now := c.draft.Current().Comments
	gone := func(sent model.Comment) bool {
		return !slices.ContainsFunc(now, func(kept store.Comment) bool { return kept.Comment == sent })
	}
	return screen.OffIf(slices.ContainsFunc(c.comments, gone), "The comments have changed, or were sent from elsewhere. Press esc and look again")
}

func (c *confirmation) View(f *screen.Frame, room screen.Area) []string {
	env := c.session.env
	l, why := env.Layout(room), cmp.Or(c.session.whyNotSend(), store.SendFailure(c.draft.SendError()))
	if why != "" {
		why += ". The comments are kept, and " + env.Keys.ToPress(screen.Copy) + " copies this message."
	}
	why = cmp.Or(c.whyOutdated(), why)
	title := "Send " + page.Count(len(c.comments), "comment") + " to " + c.session.name()
	var above []string
	switch {
	case c.draft.Sending():
		title = paint.Dotted(title, "sending…")
	case why != "":
		above = append(l.Warning(why), "")
	default:
		above = append(l.Prose(env.Store.Messages.Timing(c.session.id()).Words, l.Muted), "")
	}
	f.Shown, f.Legible = screen.Shown{Row: c.session.id(), Choice: why}, room.Height >= paint.MinBoxHeight
	return c.Draw(f, room, env.Theme, title, slices.Concat(scroll.Lines(above...), l.Item("", c.text, "")))
}
