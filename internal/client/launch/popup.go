package launch

import (
	"context"
	"errors"
	"os"

	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/internal/setup/self"
	"github.com/agenttui/agenttui/internal/sys/child"
)

// InPopup shows a program in a popup over this process's pane, and returns once that has closed.
// The popup runs agenttui with receiver and then the buffer to [Receive] from, so that tmux
// reads none of the program's arguments. An error means that the program has not run.
func InPopup(ctx context.Context, program child.Program, receiver ...string) error {
	claim := tmux.Claim(os.Getenv)
	if claim.ID == "" {
		return errors.New("not in a tmux pane")
	}
	binary, err := self.Path()
	if err != nil {
		return err
	}
	return tmux.Server(claim.Socket).ShowPopup(ctx, tmux.Popup{
		Over:  claim.ID,
		Input: handover{dir: program.Dir, env: append(os.Environ(), program.Env...), argv: program.Argv}.encode(),
		Argv:  append([]string{binary}, receiver...),
	})
}
