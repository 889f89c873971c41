package child

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/cancelreader"
	"golang.org/x/term"

	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/model"
)

// quick is the time within which a program ends before its output has been read.
const quick = 3 * time.Second

// InForeground runs p on this process's terminal. So that its output can be read, it then waits
// for enter if p failed or was quick, or if pause is set. An end by ctrl+c is no failure.
func (p Program) InForeground(ctx context.Context, pause bool) error {
	// These keys signal all of the terminal's foreground, and are meant for p alone.
	keys := make(chan os.Signal, 1)
	signal.Notify(keys, syscall.SIGINT, syscall.SIGQUIT)
	defer signal.Stop(keys)

	fmt.Println("$", model.Line(shellquote.Line(p.Argv...)))
	started := time.Now()
	err := p.onTerminal(ctx)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case interrupted(err):
		return nil
	case err != nil:
		awaitEnter(ctx, model.Line(err.Error())+". ")
	case pause || time.Since(started) < quick:
		awaitEnter(ctx, "")
	}
	return err
}

func (p Program) onTerminal(ctx context.Context) error {
	cmd, err := p.command(ctx)
	if err != nil {
		return err
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stdout
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, exitGrace
	return p.failure(cmd.Run())
}

// interrupted reports whether SIGINT ended a program, or it says so by its status as shells do.
func interrupted(err error) bool {
	exit, exited := errors.AsType[*exec.ExitError](err)
	if !exited {
		return false
	}
	status, _ := exit.Sys().(syscall.WaitStatus)
	return status.Signal() == syscall.SIGINT || status.ExitStatus() == 128+int(syscall.SIGINT)
}

// awaitEnter also takes the other keys that people leave by. It returns at once if the terminal has gone.
func awaitEnter(ctx context.Context, news string) {
	const enter, others, escape = "\r\n", "q\x03\x04", "\x1b"
	fd := int(os.Stdin.Fd())
	modes, err := term.MakeRaw(fd)
	if err != nil {
		return
	}
	defer term.Restore(fd, modes) //nolint:errcheck // nothing can be done for a terminal that has gone
	input, err := cancelreader.NewReader(os.Stdin)
	if err != nil {
		return
	}
	defer input.Close()
	defer context.AfterFunc(ctx, func() { input.Cancel() })()

	fmt.Print(ansi.ResetStyle, "\r\n", news, "Press enter to go back.")
	defer fmt.Print("\r", ansi.EraseLineRight)
	for typed := make([]byte, 256); ; {
		if n, err := input.Read(typed); err != nil || bytes.ContainsAny(typed[:n], enter+others) || string(typed[:n]) == escape {
			return
		}
	}
}
