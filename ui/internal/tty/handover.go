package tty

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"golang.org/x/term"
)

// HandOver returns a command that leaves the terminal to run, and takes it back
// afterwards. What was typed meanwhile and not read is thrown away, since it was
// meant for the other program. run's context ends if the dashboard is told to quit.
func HandOver(run func(context.Context) error, done func(error) tea.Msg) tea.Cmd {
	h := &handover{run: run}
	return tea.Exec(h, func(err error) tea.Msg {
		if h.terminated {
			return tea.QuitMsg{}
		}
		// As after a suspension, the screen is painted whole and the mouse is turned on again.
		return tea.Sequence(func() tea.Msg { return tea.ResumeMsg{} }, func() tea.Msg { return done(err) })()
	})
}

// handover is a [tea.ExecCommand].
type handover struct {
	run        func(context.Context) error
	input      *Input
	terminated bool
}

func (h *handover) SetStdin(r io.Reader) { h.input, _ = r.(*Input) }
func (*handover) SetStdout(io.Writer)    {}
func (*handover) SetStderr(io.Writer)    {}

func (h *handover) Run() error {
	// Nothing can quit until run returns, and SIGHUP or SIGQUIT would end us before it has cleaned up.
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	quits := make(chan os.Signal, 1)
	signal.Notify(quits, syscall.SIGQUIT)
	defer signal.Stop(quits)

	if h.input != nil {
		h.input.sharing.begin()
		defer func() { h.input.sharing.end(time.Now()) }()
		fd := int(h.input.Fd())
		defer discardInput(fd)
		// A program that is killed leaves its own modes, which we would restore at exit.
		if modes, err := term.GetState(fd); err == nil {
			defer term.Restore(fd, modes) //nolint:errcheck // a terminal that has gone ends the program anyway
		}
	}
	err := h.run(ctx)
	h.terminated = ctx.Err() != nil
	return err
}
