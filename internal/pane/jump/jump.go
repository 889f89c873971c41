package jump

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// Jump takes the person to a session's pane, which should be freshly located.
// A background session that no pane shows is opened in a new window.
func Jump(ctx context.Context, session model.Session) error {
	switch {
	case session.Pane != nil:
		return jumpToPane(ctx, session.Title, *session.Pane)
	case len(session.Attach) > 0:
		return attach(ctx, session)
	case session.Detached:
		return errors.New("the session's pane has closed")
	default:
		return errors.New("the session is in no tmux pane that agenttui knows")
	}
}

func jumpToPane(ctx context.Context, title string, pane model.Pane) error {
	server, own := tmux.Server(pane.Socket), tmux.Own()
	layout, err := server.Layout(ctx)
	if err != nil {
		return err
	}
	if _, ok := layout.Panes[pane.ID]; !ok {
		return fmt.Errorf("pane %s has closed", pane.ID)
	}
	program, err := server.Program(ctx)
	if err != nil {
		return err
	}
	attachClient := []string{program, "-S", pane.Socket, "attach", "-t", string(pane.ID)}
	switch {
	case own == "" && len(layout.Clients) == 0:
		return outsideTmux(attachClient)
	case own == "" || own == server:
		return show(ctx, server, layout, pane.ID)
	}

	// No client can move to another server, so one runs nested in a window of ours.
	ownLayout, err := own.Layout(ctx)
	if err != nil {
		return err
	}
	for _, client := range layout.Clients {
		if outer, ok := paneOf(ownLayout, client.PID); ok {
			return errors.Join(server.Switch(ctx, client.Name, pane.ID), show(ctx, own, ownLayout, outer))
		}
	}
	for _, client := range ownLayout.Clients {
		// We are the nested one, and attaching back would make a loop.
		if outer, ok := paneOf(layout, client.PID); ok {
			return server.Switch(ctx, clientOn(layout, outer), pane.ID)
		}
	}
	return OpenWindow(ctx, title, append([]string{"env", "-u", "TMUX"}, attachClient...))
}

// attach goes back to a window that it opened before, rather than open another.
func attach(ctx context.Context, session model.Session) error {
	if own := tmux.Own(); own != "" {
		layout, err := own.Layout(ctx)
		if err != nil {
			return err
		}
		for _, pane := range layout.Panes {
			if command := proc.Command(pane.PID); len(command) > 1 && slices.Equal(command[1:], session.Attach[1:]) {
				return show(ctx, own, layout, pane.ID)
			}
		}
	}
	return OpenWindow(ctx, session.Title, session.Attach)
}

func show(ctx context.Context, server tmux.Server, layout tmux.Layout, id model.PaneID) error {
	if len(layout.Clients) == 0 {
		return server.Select(ctx, id)
	}
	return server.Switch(ctx, "", id)
}

// paneOf returns the pane that a process runs in.
func paneOf(layout tmux.Layout, pid int) (model.PaneID, bool) {
	for ancestor := range proc.Ancestry(pid) {
		for _, pane := range layout.Panes {
			if pane.PID == ancestor.PID {
				return pane.ID, true
			}
		}
	}
	return "", false
}

// clientOn returns the name of a client that shows the pane, if one does.
func clientOn(layout tmux.Layout, id model.PaneID) string {
	for _, client := range layout.Clients {
		if client.Pane == id {
			return client.Name
		}
	}
	return ""
}
