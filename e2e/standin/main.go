// Command standin plays Claude Code in the scenarios, where it is linked as
// `claude`. It runs the installed hooks, keeps the registry, roster and
// transcript, and takes answers as Claude Code does, quirks included. A
// scenario plays the model, through package steer.
//
// It shares no code with the adapter, or the two would agree on the same mistake.
//
//	claude [--session-id ID] [--resume ID | --continue] [--fork-session] [-p] [--] [PROMPT]
//	claude --listed=JSON lay these members over its registry entry; Claude Code has no such flag
//	claude --bg …        run the session under the daemon, and print its short id
//	claude attach SHORT  show a background session in this terminal
//	claude agents        read a short id from the terminal, then attach to it
//	claude daemon        start the daemon, with this environment
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/term"

	"github.com/agenttui/agenttui/e2e/steer"
)

var (
	version   = cmp.Or(os.Getenv(steer.EnvVersion), "2.1.273")
	configDir = cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(os.Getenv("HOME"), ".claude"))
	// jobDir is set in a session that the daemon hosts.
	jobDir = os.Getenv("CLAUDE_JOB_DIR")
)

func main() { check(run(os.Args[1:])) }

func run(args []string) error {
	opts := parseOptions(args)
	switch {
	case opts.has("--version", "-v"):
		fmt.Println(version, "(Claude Code)")
		return nil
	case os.Getenv(steer.EnvSocket) == "":
		return errors.New("the stand-in runs only inside a scene")
	case opts.word(0) == "daemon" && opts.word(1) == "run":
		return supervise()
	case opts.word(0) == "daemon":
		return ensureDaemon()
	case opts.word(0) == "attach":
		return attach(opts.word(1))
	case opts.word(0) == "agents":
		return pickAndAttach()
	case opts.has(workerFlag):
		return converse(opts)
	case opts.has("--bg"):
		if opts.has("--session-id") {
			fmt.Fprintln(os.Stderr, "Warning: --session-id is ignored with --bg")
			delete(opts.flags, "--session-id")
		}
		short, err := dispatch(opts)
		fmt.Println(short)
		return err
	case os.Getenv(steer.EnvHosted) != "":
		short, err := dispatch(opts)
		if err != nil {
			return err
		}
		return attach(short)
	default:
		return converse(opts)
	}
}

// converse runs a session in this process, until the scene ends.
func converse(opts options) error {
	start, err := opts.start()
	if err != nil {
		return err
	}
	c := newClaude(opts)
	if !c.headless && term.IsTerminal(int(os.Stdin.Fd())) {
		if err := takeTerminal(); err != nil {
			return err
		}
		defer releaseTerminal()
		go c.readKeys()
	}
	c.begin(start.ID, start.Source)
	if prompt := opts.prompt(); prompt != "" {
		c.submit(prompt)
	}
	return steer.Serve(os.Getenv(steer.EnvSocket), c)
}

// check exits on an error, which the scenario then sees as a lost stand-in.
func check(err error) {
	if err != nil {
		releaseTerminal()
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}
