package pane

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/model"
)

const (
	// enterDelay keeps Enter out of the same read as the paste, where an agent
	// may take it for part of the text.
	enterDelay = 150 * time.Millisecond
	// echoAttempts is how many times, that far apart, to look for the paste in the pane.
	echoAttempts = 10
	// echoLength is how much of a reply's end to look for. Its start may have scrolled away.
	echoLength = 12
	// foldedPaste begins what agents show in place of a long paste.
	foldedPaste = "[Paste"
)

// ErrNotSubmitted is for text that may be in the pane's input line. With any other error, nothing was typed.
var ErrNotSubmitted = errors.New("the text was pasted but not submitted")

var errNotInFront = errors.New("another program is in front of the agent in its pane")

// Paste submits text at the input line of an agent that has its pane's terminal.
// checkInputLine is called just before the text is pasted, and again before Enter.
func (t *Tracker) Paste(ctx context.Context, key model.SessionKey, text string, checkInputLine func() error) error {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if err := CheckText(text); err != nil {
		return fmt.Errorf("the reply %w", err)
	}
	found, err := t.locateTerminal(ctx, key)
	if err != nil {
		return err
	}
	ready := func(pane tmux.Pane) error {
		if err := checkInputLine(); err != nil {
			return err
		}
		return found.readsKeys(pane)
	}
	return found.server.exclusively(ctx, func() error { return found.submit(ctx, text, ready) })
}

// CheckInput returns what would keep [Tracker.Paste] from typing in a session's pane now.
func (t *Tracker) CheckInput(ctx context.Context, key model.SessionKey) error {
	found, err := t.locateTerminal(ctx, key)
	if err != nil {
		return err
	}
	return found.server.exclusively(ctx, func() error {
		pane, _, err := found.capture(ctx)
		switch {
		case err != nil:
			return err
		case pane.NoInput:
			return tmux.ErrNoInput
		default:
			return found.readsKeys(pane)
		}
	})
}

func (t *Tracker) locateTerminal(ctx context.Context, key model.SessionKey) (location, error) {
	found, err := t.locate(ctx, key)
	if err == nil && (found.place.Source != model.SourceTerminal || found.session.Headless) {
		err = errors.New("the pane is not known to be the agent's own terminal, so nothing is typed there; go to the pane instead")
	}
	return found, err
}

func (l location) submit(ctx context.Context, text string, ready func(tmux.Pane) error) error {
	pane, before, err := l.capture(ctx)
	if err != nil {
		return err
	}
	if err := ready(pane); err != nil {
		return err
	}
	// A caller that hangs up now must not leave the reply half sent.
	ctx = context.WithoutCancel(ctx)
	if err = l.place.Socket.Paste(ctx, l.place.Pane, text); errors.Is(err, tmux.ErrNoInput) {
		return err
	}
	if err == nil {
		pane, err = l.awaitEcho(ctx, text, before)
	}
	if err == nil {
		err = ready(pane)
	}
	if err == nil {
		err = l.place.Socket.Enter(ctx, l.place.Pane)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNotSubmitted, err)
	}
	return nil
}

// awaitEcho waits for the pane to show a paste. A menu that no hook has told us
// of drops it, and would take Enter for a choice that the person never made.
func (l location) awaitEcho(ctx context.Context, text string, before []string) (tmux.Pane, error) {
	for range echoAttempts {
		time.Sleep(enterDelay)
		if pane, after, err := l.capture(ctx); err != nil || echoes(text, before, after) {
			return pane, err
		}
	}
	return tmux.Pane{}, errors.New("the pane does not show it, so a menu may be open there")
}

// echoes reports whether the lines that are new to the screen contain a text.
func echoes(text string, before, after []string) bool {
	fresh := slices.Clone(after)
	for _, line := range before {
		if at := slices.Index(fresh, line); at >= 0 {
			fresh = slices.Delete(fresh, at, at+1)
		}
	}
	shown := words(ansi.Strip(strings.Join(fresh, " ")))
	if slices.ContainsFunc(shown, func(word string) bool { return strings.Contains(word, foldedPaste) }) {
		return true
	}
	// A last line, such as a closing tag, does not seem new if it has pushed its like off the screen.
	allButLastLine := words(text[:max(strings.LastIndexByte(text, '\n'), 0)])
	return showsEnd(shown, words(text)) || (len(allButLastLine) > 0 && showsEnd(shown, allButLastLine))
}

func showsEnd(shown, pasted []string) bool {
	// A long text may be wrapped in mid-word, and a short one could be part of any word.
	if letters := []rune(strings.Join(pasted, "")); len(letters) >= echoLength {
		return strings.Contains(strings.Join(shown, ""), string(letters[len(letters)-echoLength:]))
	}
	return strings.Contains(" "+strings.Join(shown, " ")+" ", " "+strings.Join(pasted, " ")+" ")
}

// words splits at what an input box may add to a text: spaces, borders and a block cursor.
func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || ('─' <= r && r <= '▟') })
}

// readsKeys checks that what is typed in the pane goes to the agent, not to a shell or an editor.
func (l location) readsKeys(pane tmux.Pane) error {
	agent, alive := read(l.session.Process)
	shell, open := read(l.place.Owner)
	switch {
	case !alive:
		return errors.New("the agent has exited")
	case !open || agent.Terminal == 0:
		return errPaneClosed
	case agent.Stopped:
		return errors.New("the agent is suspended")
	case agent.Group != agent.Foreground:
		return errNotInFront
	default:
		return checkWrappers(agent, shell.Terminal, pane)
	}
}

// CheckText rejects text that could end a paste early, or act as a key. The caller puts the text's name before the error.
func CheckText(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("is empty")
	}
	if !utf8.ValidString(text) {
		return errors.New("is not valid UTF-8")
	}
	for _, r := range text {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return fmt.Errorf("has the control character %U", r)
		}
	}
	return nil
}
