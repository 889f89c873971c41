package ui

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

// whyStale says why nothing can be done about the selected row, if its host is lost.
func (d *dashboard) whyStale() string {
	switch host := d.cursor().row.Host; {
	case d.selected() == nil || d.link(host).live:
		return ""
	case host == "":
		return "The bridge is lost, so decisions are off until it is back"
	default:
		return "The link to " + host + " is lost, so its rows are stale and cannot be decided"
	}
}

// whyNot returns why no session can be acted on, or else the reason if refused says so.
func (d *dashboard) whyNot(refused func(*model.Session) bool, reason string) string {
	row := d.selected()
	switch {
	case row == nil || row.Record != nil:
		return "No session is selected"
	case d.whyStale() != "":
		return d.whyStale()
	case refused(&row.Session):
		return reason
	default:
		return ""
	}
}

func quarantined(s *model.Session) bool { return s.State == model.StateQuarantined }

func atLarge(s *model.Session) bool { return !quarantined(s) }

func finished(s *model.Session) bool {
	return s.State == model.StateDone || s.State == model.StateFailed
}

func (d *dashboard) whyNotQuarantine() string {
	return d.whyNot(quarantined, "It is already in quarantine")
}

func (d *dashboard) whyNotPurge() string {
	return d.whyNot(atLarge, "Only a quarantined row can be purged")
}

func (d *dashboard) whyNotRestore() string {
	return cmp.Or(
		d.whyNot(atLarge, "Only a quarantined row can be restored"),
		d.whyNot(func(s *model.Session) bool { return s.Refused }, "A refused report is no session: it can only be purged"),
	)
}

func (d *dashboard) whyNotSeen() string {
	return d.whyNot(func(s *model.Session) bool { return !finished(s) }, "Only a finished session can be marked as seen")
}

func (d *dashboard) whyNotJump() string {
	return d.whyNot(func(s *model.Session) bool { return s.Refused || d.link(d.cursor().row.Host).Jump == nil }, "It has no pane to go to")
}

func (d *dashboard) whyNotReply() string {
	return cmp.Or(
		d.whyNot(func(s *model.Session) bool { return !finished(s) && s.State != model.StateIdle }, "Only a finished or idle session takes a reply"),
		d.whyNot(func(s *model.Session) bool { return s.Pane == nil || s.Pane.Source != model.SourceTerminal }, "A reply needs a pane that is verified as the agent's own terminal"),
	)
}

func (d *dashboard) whyNotStart() string {
	if d.options.Start == nil {
		return "This dashboard cannot start sessions"
	}
	return ""
}

// attempt runs a call that returns only an error, and reports how it went.
func (d *dashboard) attempt(verb string, do func(context.Context) error, succeeded func() tea.Cmd) tea.Cmd {
	return call(d, func(ctx context.Context) (struct{}, error) { return struct{}{}, do(ctx) }, func(_ struct{}, err error) tea.Cmd {
		if err != nil {
			d.fail("Cannot "+verb, err)
			return nil
		}
		return succeeded()
	})
}

// operate applies a client's method to the selected session.
func (d *dashboard) operate(verb, done string, method func(*bridgeclient.Client, context.Context, model.SessionKey) error) tea.Cmd {
	row := d.selected()
	client := d.link(row.Host).Client
	return d.attempt(verb, func(ctx context.Context) error { return method(client, ctx, row.Key()) }, func() tea.Cmd {
		d.tell(d.theme.Good, done)
		return nil
	})
}

func (d *dashboard) quarantine() tea.Cmd {
	return d.operate("quarantine it", "Quarantined", (*bridgeclient.Client).Quarantine)
}

func (d *dashboard) restore() tea.Cmd {
	return d.operate("restore it", "Restored", (*bridgeclient.Client).Restore)
}

func (d *dashboard) purge() tea.Cmd {
	return d.operate("purge it", "Purged; its history stays", (*bridgeclient.Client).Purge)
}

func (d *dashboard) markSeen() tea.Cmd {
	d.cursor().chosen = false
	return d.operate("mark it as seen", "Marked as seen", (*bridgeclient.Client).MarkSeen)
}

func (d *dashboard) jump() tea.Cmd {
	key, host := d.selected().Key(), d.link(d.selected().Host).Host
	return d.attempt("go to its pane", func(ctx context.Context) error {
		session, err := host.Client.Locate(ctx, key)
		if err != nil {
			return err
		}
		if err := host.Jump(ctx, session); err != nil {
			return err
		}
		return host.Client.Visit(ctx, key)
	}, func() tea.Cmd {
		d.cursor().chosen = false
		return d.stepAside()
	})
}

func (d *dashboard) stepAside() tea.Cmd {
	if d.options.QuitAfterJump {
		return tea.Quit
	}
	return nil
}

func (d *dashboard) askReply() tea.Cmd {
	row := d.selected()
	client := d.link(row.Host).Client
	dialog := &textDialog{title: "Reply to " + row.Title, verb: "send", field: newField(""), required: true, blocked: d.whyNotReply}
	dialog.submit = func(text string) tea.Cmd {
		return dialog.send(d, "reply", func(ctx context.Context) error { return client.Reply(ctx, row.Key(), text) }, func() tea.Cmd {
			d.cursor().chosen = false
			d.tell(d.theme.Good, "Reply sent")
			return nil
		})
	}
	d.dialog = dialog
	return nil
}

func (d *dashboard) askFolder() tea.Cmd {
	folder := "."
	if row := d.selected(); row != nil && row.Host == "" && row.Cwd != "" {
		folder = row.Cwd
	}
	start := d.options.Start
	dialog := &textDialog{title: "Start a session in this folder", verb: "start", field: newField(folder), required: true}
	dialog.submit = func(folder string) tea.Cmd {
		return dialog.send(d, "start a session", func(ctx context.Context) error { return start(ctx, expandFolder(folder)) }, d.stepAside)
	}
	d.dialog = dialog
	return nil
}

// expandFolder reads a folder as a shell would: ~ is the home, and the rest is
// relative to where the dashboard runs.
func expandFolder(folder string) string {
	if home, err := os.UserHomeDir(); err == nil && (folder == "~" || strings.HasPrefix(folder, "~/")) {
		folder = home + folder[1:]
	}
	if absolute, err := filepath.Abs(folder); err == nil {
		return absolute
	}
	return folder
}
