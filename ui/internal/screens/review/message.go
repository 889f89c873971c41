package review

import (
	"context"
	"fmt"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// message gathers the comments of some files, in the order that they show. All of it is safe to paste into a terminal.
func message(files []*file) (text string, ids []model.CommentID) {
	var out strings.Builder
	out.WriteString("Comments on your changes:")
	for _, f := range files {
		for _, c := range f.comments {
			out.WriteString("\n\n" + model.Line(f.Path))
			if c.Line > 0 {
				fmt.Fprintf(&out, ":%d%s", c.number, when(c.Removed, " (a removed line)"))
			}
			if code := strings.TrimSpace(c.Code); code != "" {
				out.WriteString("\n> " + model.Line(code))
			}
			out.WriteString("\n" + model.Text(c.Text))
			ids = append(ids, c.ID)
		}
	}
	return out.String(), ids
}

// whyNotSend says why the session cannot take a message now, if it cannot.
func (s session) whyNotSend() string {
	switch row := s.live(); {
	case !s.reachable():
		return "The session's bridge is lost"
	case row == nil || row.State == model.StateOrphan:
		return "The session has exited"
	case row.State == model.StateQuarantined:
		return "The session is in quarantine"
	case !atRest(row):
		return "The session takes a message only once its turn has ended"
	case row.Pane == nil || row.Pane.Source != model.SourceTerminal:
		return "A message needs a pane that is verified as the agent's own terminal"
	default:
		return ""
	}
}

// sender returns the call that gives the session a message. It runs off the loop.
func (s session) sender(text string) func(context.Context) error {
	client, key := s.client(), s.opened.Key()
	return func(ctx context.Context) error { return client.Reply(ctx, key, text) }
}
