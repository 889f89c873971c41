package review

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// confirmation shows the message, and sends exactly that. Only then does it take the comments out of the draft.
type confirmation struct {
	screen.Pager
	session session
	draft   *draft
	text    string
	ids     []model.CommentID
	// failure is why the last attempt did not work.
	failure string
}

func newConfirmation(s session, d *draft, files []*file) *confirmation {
	text, ids := message(files)
	return &confirmation{session: s, draft: d, text: text, ids: ids}
}

// Modal implements [screen.Modal].
func (*confirmation) Modal() {}

func (c *confirmation) Actions() []screen.Action {
	env := c.session.env
	cancel := dialog.Cancel(func() { env.Stack.Close(c) })
	if c.draft.sending {
		cancel.Hint = "close" // what has been sent cannot be called back
		return []screen.Action{cancel}
	}
	send := screen.Action{
		Binding: screen.Fixed("send", "enter"), Needs: keyguard.TimeToRead, Target: &screen.Target{Row: c.session.id()},
		Off: c.session.whyNotSend(), Run: c.send,
	}
	return append([]screen.Action{send, env.CopyAction("the message", c.text), cancel}, c.Moves()...)
}

func (c *confirmation) send() tea.Cmd {
	env := c.session.env
	c.draft.sending, c.failure = true, ""
	c.draft.keep()
	return loop.Attempt(env.Loop, c.session.sender(c.text), func(err error) tea.Cmd {
		if c.draft.sending = false; err != nil {
			c.failure = "Not sent: " + err.Error()
			env.Notice.Fail("Cannot send the comments", err)
			return c.draft.sync()
		}
		env.Stack.Close(c)
		env.Notice.Done("Sent " + page.Count(len(c.ids), "comment"))
		for _, id := range c.ids {
			c.draft.remove(id)
		}
		return c.draft.sync()
	})
}

func (c *confirmation) View(f *screen.Frame, room screen.Area) []string {
	env := c.session.env
	l, why := env.Layout(room), cmp.Or(c.session.whyNotSend(), c.failure)
	title := "Send " + page.Count(len(c.ids), "comment") + " to " + page.NameOf(c.session.row(), "").String()
	var warning []string
	if c.draft.sending {
		title = paint.Dotted(title, "sending…")
	} else if why != "" {
		warning = append(l.Warning(why+". The comments are kept, and "+env.Keys.ToPress(screen.Copy)+" copies this message."), "")
	}
	f.Shown, f.Legible = screen.Shown{Row: c.session.id(), Choice: why}, room.Height >= paint.MinBoxHeight
	return c.Draw(f, room, env.Theme, title, slices.Concat(scroll.Lines(warning...), l.Item("", c.text, "")))
}
