package tmux

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/model"
)

// Each format ends with its only field that can contain a space.
const (
	paneFormat = "pane #{start_time} #{pid} #{pane_id} #{pane_pid} #{?pane_tty,#{pane_tty},none} #{pane_dead} #{pane_in_mode} #{pane_input_off} #{?session_attached,1,0} " +
		"#{session_name}:#{window_index}.#{pane_index}"
	clientFormat = "client #{client_pid} #{pane_id} #{client_activity} #{focus-events} flags:#{client_flags} #{client_name}"
)

// Layout is a server's panes and clients at one moment.
type Layout struct {
	// Started tells this server from others that have had its socket, in Unix seconds.
	Started int64
	PID     int
	Panes   map[model.PaneID]Pane
	Clients []Client
}

// Pane is a pane whose program still runs.
type Pane struct {
	ID  model.PaneID
	PID int
	// TTY is the path of the pane's terminal.
	TTY string
	// Address is "session:window.pane".
	Address string
	// NoInput marks a pane that takes no typing: it is in a mode, such as copy
	// mode, or its input is off.
	NoInput bool
}

// Client is a terminal attached to a server.
type Client struct {
	Name string
	PID  int
	// Pane is the one that gets the client's keys.
	Pane model.PaneID
	// Activity is the last key, or else the attach, cut down to a whole second.
	Activity time.Time
	// Unfocused marks a terminal that has reported losing the focus.
	Unfocused bool
}

// Layout lists every pane and client, in one call.
func (s Server) Layout(ctx context.Context) (Layout, error) {
	out, err := s.run(ctx, call{commands: []command{
		{"list-panes", "-a", "-F", paneFormat},
		{"list-clients", "-F", clientFormat},
	}})
	if err != nil {
		return Layout{}, err
	}
	return parseLayout(out)
}

func parseLayout(out string) (Layout, error) {
	layout := Layout{Panes: map[model.PaneID]Pane{}}
	for line := range strings.Lines(out) {
		switch kind, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); kind {
		case "pane":
			if err := layout.addPane(rest); err != nil {
				return Layout{}, fmt.Errorf("read tmux's pane %q: %w", rest, err)
			}
		case "client":
			layout.addClient(rest)
		}
	}
	return layout, nil
}

func (l *Layout) addPane(line string) error {
	var (
		pane                     Pane
		modes                    int
		dead, inputOff, attached bool
		err                      error
	)
	pane.Address, err = scan(line, &l.Started, &l.PID, &pane.ID, &pane.PID, &pane.TTY, &dead, &modes, &inputOff, &attached)
	if err != nil {
		return err
	}
	pane.NoInput = modes > 0 || inputOff
	// A window can be linked into several sessions: name one that someone looks at.
	if _, listed := l.Panes[pane.ID]; IsPaneID(pane.ID) && !dead && (attached || !listed) {
		l.Panes[pane.ID] = pane
	}
	return nil
}

// addClient skips a client that is on its way in or out, and so has no pane.
func (l *Layout) addClient(line string) {
	var (
		client       Client
		activity     int64
		reportsFocus bool
		flags        string
		err          error
	)
	client.Name, err = scan(line, &client.PID, &client.Pane, &activity, &reportsFocus, &flags)
	if err != nil {
		return
	}
	client.Activity = time.Unix(activity, 0)
	client.Unfocused = reportsFocus && !slices.Contains(strings.Split(strings.TrimPrefix(flags, "flags:"), ","), "focused")
	l.Clients = append(l.Clients, client)
}

// scan reads one space-separated field into each target, and returns the rest.
func scan(line string, targets ...any) (string, error) {
	for _, target := range targets {
		var field string
		field, line, _ = strings.Cut(line, " ")
		if _, err := fmt.Sscan(field, target); err != nil {
			return "", err
		}
	}
	return line, nil
}
