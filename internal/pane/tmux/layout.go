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
	paneFormat = "pane #{start_time} #{pid} #{pane_id} #{pane_pid} #{?pane_tty,#{pane_tty},none} #{pane_dead} #{pane_in_mode} #{pane_input_off} " +
		"#{alternate_on} #{?session_attached,1,0} #{session_name}:#{window_index}.#{pane_index}"
	clientFormat = "client #{client_pid} #{pane_id} #{client_activity} #{focus-events} flags:#{client_flags} tty:#{client_tty} #{client_name}"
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
	// FullScreen marks a pane whose program has switched to the alternate screen.
	FullScreen bool
}

// Client is a terminal attached to a server.
type Client struct {
	Name string
	PID  int
	// TTY is the path of the client's terminal. A client in control mode may have none.
	TTY string
	// Pane is the one that gets the client's keys.
	Pane model.PaneID
	// Activity is the last key, or else the attach, cut down to a whole second.
	Activity time.Time
	Focus    Focus
}

// Focus is what tmux knows of whether a client's terminal gets the person's keys.
type Focus int

// The values of [Focus]. It is unknown while the focus-events option is off,
// as it is by default, and before tmux 3.2.
const (
	FocusUnknown Focus = iota
	Focused
	// Unfocused is also a client that is suspended or locked.
	Unfocused
)

// Shows reports whether the person may be looking at a pane through this client.
func (c Client) Shows(id model.PaneID) bool { return c.Pane == id && c.Focus != Unfocused }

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
	pane.Address, err = scan(line, &l.Started, &l.PID, &pane.ID, &pane.PID, &pane.TTY, &dead, &modes, &inputOff, &pane.FullScreen, &attached)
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
		flags, tty   string
		err          error
	)
	client.Name, err = scan(line, &client.PID, &client.Pane, &activity, &reportsFocus, &flags, &tty)
	if err != nil {
		return
	}
	client.Activity, client.TTY = time.Unix(activity, 0), strings.TrimPrefix(tty, "tty:")
	client.Focus = focusOf(strings.Split(strings.TrimPrefix(flags, "flags:"), ","), reportsFocus)
	l.Clients = append(l.Clients, client)
}

func focusOf(flags []string, reportsFocus bool) Focus {
	switch {
	case slices.Contains(flags, "suspended"):
		return Unfocused
	case !reportsFocus || !slices.Contains(flags, "attached"): // before 3.2, tmux gives no flags
		return FocusUnknown
	case slices.Contains(flags, "focused"):
		return Focused
	default:
		return Unfocused
	}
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
