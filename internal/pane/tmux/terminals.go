package tmux

import (
	"context"
	"strings"
)

// terminalFormat ends with its only field that can contain a space.
const terminalFormat = "#{client_pid} #{client_control_mode} #{?client_tty,#{client_tty},none} name:#{client_termtype}"

// Terminal is the terminal of an attached client.
type Terminal struct {
	ClientPID int
	// TTY is its path.
	TTY string
	// OwnName is what it told tmux that it is, such as "Konsole 25.04.0", if anything.
	OwnName string
}

// Terminals lists the terminals that the server draws on. It leaves out a client
// in control mode, whose terminal carries commands.
func (s Server) Terminals(ctx context.Context) ([]Terminal, error) {
	out, err := s.run(ctx, call{commands: []command{{"list-clients", "-F", terminalFormat}}})
	var terminals []Terminal
	for line := range strings.Lines(out) {
		var (
			t       Terminal
			control bool
		)
		if rest, err := scan(strings.TrimSuffix(line, "\n"), &t.ClientPID, &control, &t.TTY); err == nil && !control {
			t.OwnName = strings.TrimPrefix(rest, "name:")
			terminals = append(terminals, t)
		}
	}
	return terminals, err
}
