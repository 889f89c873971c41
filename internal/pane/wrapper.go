package pane

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

var (
	// relays show all that their program prints, and do nothing with a key but pass it on.
	relays = []string{"script", "expect", "unbuffer", "tclsh", "sudo", "su", "runuser", "asciinema", "ttyrec", "socat", "rlwrap", "luit", "figterm", "qterm", "kiro"}
	// managers have windows or modes of their own, so a key may go anywhere.
	managers = []string{"vi", "vim", "nvim", "view", "vimdiff", "gvim", "emacs", "hx", "kak", "micro", "mc", "tmux", "screen", "zellij", "dvtm", "mtm"}
)

// wrapper is a program that runs on one terminal and has made a second for the
// program beneath it, as script does. Its Terminal is the outer of the two.
type wrapper struct{ proc.Info }

// wrappersBetween returns the wrappers between a process and a terminal that
// isOuter accepts, outermost last. It reports false if the way leads to no such
// terminal, or through a daemon, which shows its terminals to whom it likes.
func wrappersBetween(inner proc.Info, isOuter func(proc.Terminal) bool) ([]wrapper, bool) {
	var wrappers []wrapper
	terminal := inner.Terminal
	for ancestor := range proc.Ancestry(inner.Parent) {
		if terminal == 0 || isOuter(terminal) {
			break
		}
		if ancestor.Terminal != terminal {
			wrappers, terminal = append(wrappers, wrapper{ancestor}), ancestor.Terminal
		}
	}
	return wrappers, terminal != 0 && isOuter(terminal)
}

// wrappersTo is [wrappersBetween] for a terminal that is known.
func wrappersTo(inner proc.Info, outer proc.Terminal) ([]wrapper, bool) {
	return wrappersBetween(inner, func(terminal proc.Terminal) bool { return terminal == outer })
}

// isOneOf compares the first word of each of a program's names, since one may be
// "vim.basic" or "emacs-30". Shell integrations go by names such as "zsh (qterm)".
func (w wrapper) isOneOf(programs []string) bool {
	names := []string{w.Name}
	if command := proc.Command(w.PID); len(command) > 0 {
		names = append(names, strings.Split(filepath.Base(command[0]), "(")...)
	}
	return slices.ContainsFunc(names, func(name string) bool {
		words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
		return len(words) > 0 && slices.Contains(programs, words[0])
	})
}

// checkShows returns nil if the pane shows the program beneath the wrapper, and
// nothing else. An unknown wrapper is judged by what it does: it must be reading
// keys, and must not have the whole screen, as an editor or a multiplexer has.
func (w wrapper) checkShows(pane tmux.Pane) error {
	switch {
	case w.isOneOf(managers):
	case w.isOneOf(relays):
		return nil
	case !pane.FullScreen:
		return w.checkReadsKeys()
	}
	return fmt.Errorf("the agent runs inside %s, which may take the keys for itself", model.Line(w.Name))
}

// checkReadsKeys returns nil if the wrapper takes each key as it comes. Keys that
// it leaves unread would reach the shell once it exits.
func (w wrapper) checkReadsKeys() error {
	if w.Stopped || w.Group != w.Foreground {
		return errNotInFront
	}
	if !w.Terminal.IsRaw() {
		return fmt.Errorf("the agent runs inside %s, which is not passing keys on", model.Line(w.Name))
	}
	return nil
}

// innerForeground returns the group that gets the keys which a relay passes on.
// It is zero for any other program.
func (w wrapper) innerForeground() int {
	if !w.isOneOf(relays) {
		return 0
	}
	for _, pid := range proc.Children(w.PID) {
		if child, err := proc.Read(pid); err == nil && child.Terminal != 0 && child.Terminal != w.Terminal {
			return child.Foreground
		}
	}
	return 0
}

// paneShowing returns the pane of an agent's terminal, or the one that wrappers join that terminal to.
func (r placingRound) paneShowing(agent proc.Info) (place, bool) {
	var here place
	wrappers, found := wrappersBetween(agent, func(terminal proc.Terminal) (isPane bool) {
		here, isPane = r.servers.paneWithTerminal(model.SourceTerminal, terminal)
		return isPane
	})
	return here, found && !slices.ContainsFunc(wrappers, func(w wrapper) bool {
		_, _, isAgent := r.options.Identify(w.Info) // an agent gives terminals to its tools and workers
		return isAgent || w.checkShows(r.servers.bySocket[here.Socket].view.Panes[here.Pane]) != nil
	})
}

// checkWrappers returns nil if the keys typed at a pane's terminal reach the agent's.
func checkWrappers(agent proc.Info, terminal proc.Terminal, pane tmux.Pane) error {
	wrappers, found := wrappersTo(agent, terminal)
	if !found {
		return errors.New("the agent is no longer on its pane's terminal")
	}
	for _, w := range wrappers {
		if err := w.checkShows(pane); err != nil {
			return err
		}
		if err := w.checkReadsKeys(); err != nil {
			return err
		}
	}
	return nil
}
