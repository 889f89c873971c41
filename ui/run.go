// Package ui is agenttui's dashboard. It draws what one or more bridges report
// and turns keys into answers. It knows no agent's format.
package ui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"sync"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/tty"
)

// Host is one machine's bridge.
type Host struct {
	// Name labels the host's rows, and is empty for this machine.
	Name   string
	Client *bridgeclient.Client
	// Revive, if set, starts a bridge when there is none.
	Revive func(context.Context) error
	// Jump, if set, takes the person to a session's pane.
	Jump func(context.Context, model.Session) error
}

// Theme says which background the colours are chosen for.
type Theme string

// The themes. Any other value means [ThemeAuto].
const (
	ThemeAuto  Theme = "auto"
	ThemeDark  Theme = "dark"
	ThemeLight Theme = "light"
)

// Options set up a dashboard. Only Hosts is required.
type Options struct {
	// Hosts must each have a different name.
	Hosts []Host
	// Label stands beside the program's name, as in "demo".
	Label string
	Theme Theme
	// ASCII draws frames and signs with ASCII alone.
	ASCII bool
	Mouse bool
	// Keys replaces the keys of the actions that it names.
	Keys map[string][]string
	// Bell and Notify pass each alert on to the terminal.
	Bell, Notify bool
	// Start, if set, starts a session in a folder of this machine.
	Start func(ctx context.Context, folder string) error
	// QuitAfterJump suits a popup, which would cover the pane that was jumped to.
	QuitAfterJump bool
}

// CheckKeys finds a mistake in [Options.Keys], such as one key bound to two
// actions, and returns the name that it is under and what is wrong.
func CheckKeys(keys map[string][]string) (action string, cause error) {
	_, err := keymap.New(keys)
	if mistake, ok := errors.AsType[*keymap.Error](err); ok {
		return mistake.Action, mistake.Cause
	}
	return "", err
}

// Run shows the dashboard until the person quits or ctx ends. Standard input and
// output must be a terminal, which it leaves as it found it, even after a panic.
func Run(ctx context.Context, options Options) error {
	keys, err := keymap.New(options.Keys)
	if err != nil {
		return err
	}
	var watchers sync.WaitGroup
	defer watchers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	input := &tty.Input{File: os.Stdin}
	d := newDashboard(ctx, options, keys)
	d.burst, d.terminal = input.TakeBurst, os.Stdout
	program := tty.NewProgram(d, os.Stdout, tea.WithInput(input), tea.WithReportFocus())

	arrivals := make(chan arrival, maxBatch)
	for _, host := range options.Hosts {
		watchers.Go(func() {
			defer passPanic(program)
			watch(ctx, host, arrivals)
		})
	}
	watchers.Go(func() { forward(ctx, arrivals, program.Send) })
	d.theme = paint.NewTheme(look(options)) // the terminal answers while the hosts connect
	defer context.AfterFunc(ctx, program.Quit)()

	if _, err := program.Run(); err != nil && !errors.Is(err, tea.ErrInterrupted) {
		return fmt.Errorf("run the dashboard: %w", err)
	}
	return nil
}

// passPanic moves a panic to the program's own goroutine, which restores the terminal first.
func passPanic(program *tea.Program) {
	if value := recover(); value != nil {
		report := fmt.Sprintf("%v\n\n%s", value, debug.Stack())
		program.Send(resultMsg(func() tea.Cmd { panic(report) }))
	}
}

func look(options Options) paint.Look {
	look := paint.Look{ASCII: options.ASCII, Light: options.Theme == ThemeLight, Profile: termenv.Ascii}
	if os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return look
	}
	look.Profile = min(termenv.NewOutput(os.Stdout, termenv.WithTTY(true)).ColorProfile(), termenv.ANSI)
	if options.Theme != ThemeLight && options.Theme != ThemeDark {
		look.Light = tty.IsLight(os.Stdin, os.Stdout)
	}
	return look
}
