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

var errNotInFront = errors.New("another program is in front of the agent in its pane")

// Paste submits text at the input line of an agent that has its pane's terminal.
// checkInputLine is called just before the text is pasted, and again before Enter.
func (t *Tracker) Paste(ctx context.Context, key model.SessionKey, text string, checkInputLine func() error) error {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if err := checkReply(text); err != nil {
		return err
	}
	found, err := t.locate(ctx, key)
	if err != nil {
		return err
	}
	if found.place.Source != model.SourceTerminal || found.session.Headless {
		return errors.New("the pane is not known to be the agent's own terminal, so nothing is typed there; go to the pane instead")
	}
	ready := func(pane tmux.Pane) error {
		if err := checkInputLine(); err != nil {
			return err
		}
		return found.readsKeys(pane)
	}
	return found.server.exclusively(ctx, func() error { return found.submit(ctx, text, ready) })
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
	if err := l.place.Socket.Paste(ctx, l.place.Pane, text); err != nil {
		return err
	}
	if pane, err = l.awaitEcho(ctx, text, before); err == nil {
		err = ready(pane)
	}
	if err == nil {
		err = l.place.Socket.Enter(ctx, l.place.Pane)
	}
	if err != nil {
		return fmt.Errorf("the reply was pasted but not submitted: %w", err)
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
	shown, pasted := words(ansi.Strip(strings.Join(fresh, " "))), words(text)
	if slices.ContainsFunc(shown, func(word string) bool { return strings.Contains(word, foldedPaste) }) {
		return true
	}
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

// checkReply rejects text that could end the paste early, or act as a key.
func checkReply(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("the reply is empty")
	}
	if !utf8.ValidString(text) {
		return errors.New("the reply is not valid UTF-8")
	}
	for _, r := range text {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return fmt.Errorf("the reply has the control character %U", r)
		}
	}
	return nil
}
