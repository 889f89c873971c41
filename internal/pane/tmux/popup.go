package tmux

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// Popup is a popup to open over a pane.
type Popup struct {
	Over model.PaneID
	// Argv and Input are as a [Window]'s, but there must be input.
	Argv  []string
	Input string
}

// ShowPopup returns once the popup has closed, so it alone has no time limit. An
// error means that the popup's program never took its input, and never will.
func (s Server) ShowPopup(ctx context.Context, p Popup) error {
	client, err := s.clientOn(ctx, p.Over)
	if err != nil {
		return err
	}
	program, err := s.Program(ctx)
	if err != nil {
		return err
	}
	buffer := newBuffer()
	if _, err := s.run(ctx, call{stdin: p.Input, commands: []command{{"load-buffer", "-b", buffer, "-"}}}); err != nil {
		return err
	}
	popup := slices.Concat(command{"display-popup", "-E", "-w", "90%", "-h", "85%", "-c", client, "--"}, p.Argv, command{buffer})
	_, err = s.runWith(ctx, program, call{commands: []command{popup}})
	// The status is the program's as well as tmux's, so only the buffer tells whether the program started.
	if !s.drop(ctx, buffer) {
		return nil // it started, or may have
	}
	return errors.Join(errors.New("the popup did not open"), err)
}

// clientOn returns the client that was last typed at, of those on a pane. One in control mode draws no popups.
func (s Server) clientOn(ctx context.Context, id model.PaneID) (string, error) {
	out, err := s.run(ctx, call{commands: []command{{"list-clients", "-F", "#{pane_id} #{client_control_mode} #{client_activity} #{client_name}"}}})
	if err != nil {
		return "", err
	}
	var found []string
	for line := range strings.SplitSeq(out, "\n") {
		if rest, isOn := strings.CutPrefix(line, string(id)+" 0 "); isOn {
			found = append(found, rest)
		}
	}
	if len(found) == 0 {
		return "", fmt.Errorf("no terminal shows pane %s", id)
	}
	_, name, _ := strings.Cut(slices.Max(found), " ")
	return name, nil
}
