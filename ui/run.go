// Package ui is agenttui's dashboard. It draws what one or more bridges report
// and turns keys into answers. It knows no agent's format.
package ui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/tty"
)

// Host is one machine's bridge.
type Host struct {
	// Name labels the machine's rows, and is empty for this machine.
	Name string
	// Client may have a dialer that stops trying, as after a refused login. If its error
	// has a method Retry(), the dashboard offers a key that calls it.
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
	// Commands are the person's own, which the help and the palette list beside the actions.
	Commands []Command
	// Bell and Notify pass each alert on to the terminal.
	Bell, Notify bool
	// Notifier, if set, shows the notifications that Notify asks for, in place of a sequence on standard output.
	Notifier func(context.Context, model.Alert)
	// Start, if set, starts a session in a folder of this machine.
	Start func(ctx context.Context, folder string) error
	// Launch, if set, takes the place of Start. It may take long, and tells progress what it is doing.
	Launch func(ctx context.Context, session model.NewSession, progress func(step string)) error
	// Agents, if set, returns those that Launch can start, with the usual one first.
	Agents func() []model.Agent
	// MainCheckout, if set, returns the main checkout of the project whose linked worktree a folder is in, and otherwise that folder.
	MainCheckout func(folder string) string
	// PastSessions and Resume, if set, list this machine's past sessions, newest first, and open one again.
	PastSessions func(ctx context.Context) ([]model.PastSession, error)
	Resume       func(ctx context.Context, session model.PastSession) error
	// Copy, if set, puts text on the clipboard, in place of an OSC 52 sequence on standard output.
	Copy func(ctx context.Context, text string) error
	// Installed, if set, reports whether any agent on this machine has its hooks, for the empty screen's advice.
	Installed func() bool
	// QuitAfterJump suits a popup, which would cover the pane that was jumped to.
	QuitAfterJump bool
	// Changes, if set, yields options that replace these while the dashboard runs,
	// until ctx ends. A [Host] whose Name and Client are unchanged stays connected.
	// An error, or a mistake in Keys or Commands, changes nothing and is shown until the next
	// good options. The Changes of what it yields is not used.
	Changes func(ctx context.Context) iter.Seq2[Options, error]
}

// CheckKeys finds a mistake in [Options.Keys], such as one key bound to two
// actions, and returns the name that it is under and what is wrong.
func CheckKeys(keys map[string][]string) (action string, cause error) {
	_, bindings := install(screen.NewEnv(context.Background()), false)
	_, err := keymap.New(bindings, keys)
	if mistake, ok := errors.AsType[*keymap.Error](err); ok {
		return mistake.Action, mistake.Cause
	}
	return "", err
}

// Run shows the dashboard until the person quits or ctx ends. Standard input and
// output must be a terminal, which it leaves as it found it, even after a panic.
func Run(ctx context.Context, options Options) error {
	var workers sync.WaitGroup
	defer workers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	var program *tty.Program
	spawn := func(work func(context.Context)) context.CancelFunc {
		ctx, stop := context.WithCancel(ctx)
		workers.Go(func() {
			defer loop.PassPanic(program.Send)
			work(ctx)
		})
		return stop
	}
	input := &tty.Input{File: os.Stdin}
	d := newDashboard(ctx, realTerminal(ctx, input), spawn)
	defer func() {
		cancel()
		d.env.Operations.Wait() // until cancelled work has ended its processes
	}()
	program = tty.NewProgram(d, os.Stdout, tea.WithInput(input), tea.WithReportFocus(), tea.WithoutSignalHandler())
	input.Send = program.Send
	if err := d.configure(options); err != nil {
		return err
	}
	spawn(func(ctx context.Context) { d.connections.Forward(ctx, program.Send) })
	if options.Changes != nil {
		spawn(func(ctx context.Context) {
			for next, err := range options.Changes(ctx) {
				program.Send(changeMsg{next, err})
			}
		})
	}
	defer context.AfterFunc(ctx, program.Quit)()
	input.QuitOnSignal(ctx, program.Quit)

	_, err := program.Run()
	if caught := program.Panic(); caught != "" {
		fmt.Fprintln(os.Stderr, "panic:", caught)
		err = fmt.Errorf("%w: %w", tea.ErrProgramKilled, tea.ErrProgramPanic)
	}
	if err != nil {
		return fmt.Errorf("run the dashboard: %w", err)
	}
	return nil
}

// terminal is what the dashboard needs from outside, apart from its messages. Tests put their own in its place.
type terminal struct {
	out     io.Writer
	profile termenv.Profile
	// light is what the environment says of the background, and askBackground asks the terminal itself.
	light         bool
	askBackground tea.Cmd
	canSuspend    bool
	clock         func() time.Time
	// sleep returns a command that sends a wakeMsg later.
	sleep func(time.Duration) tea.Cmd
}

func realTerminal(ctx context.Context, input *tty.Input) terminal {
	t := terminal{out: os.Stdout, profile: termenv.Ascii, clock: time.Now, light: tty.SaysLight(os.Getenv("COLORFGBG")), canSuspend: tty.CanSuspend()}
	if os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" {
		t.profile = min(termenv.NewOutput(os.Stdout, termenv.WithTTY(true)).ColorProfile(), termenv.ANSI)
	}
	t.askBackground = func() tea.Msg {
		input.AskBackground(os.Stdout)
		return nil
	}
	t.sleep = func(duration time.Duration) tea.Cmd {
		return func() tea.Msg {
			select {
			case <-time.After(duration):
			case <-ctx.Done():
			}
			return wakeMsg{}
		}
	}
	return t
}
