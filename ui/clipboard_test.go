package ui

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestACopyHoldsNothingThatCouldActWhenPasted(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{})
	h.send(h.env.CopyAction("the command", "make\tall\r\n\x1b[201~id").Run()()).wantText("Copied the command")
	if got, want := h.written.String(), ansi.SetSystemClipboard("make\tall\n<U+001B>[201~id"); got != want {
		t.Errorf("the terminal got %q, want %q", got, want)
	}
}

func TestACopyThatFailsSaysWhy(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{Copy: func(context.Context, string) error { return errors.New("tmux does not answer") }})
	h.send(h.copy("the message", "hello")()).wantText("Cannot copy the message: tmux does not answer")
	if h.copy("the message", strings.Repeat("x", maxCopyBytes+1)) != nil {
		t.Error("a text that is too long was sent")
	}
	h.resize(120, 30).wantText("it is over 750 KB")
}

func TestANoticeNamesTheSessionAndTheRequest(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 160, 30, Options{})
	first, second := h.asking("", "first", bash("make build")), h.asking("", "second", bash("make docs"))
	first.Title, first.Branch, second.Title = "billing", "fix/rounding", "billing"
	h.put(first, second).tap("a").wantText("billing/fix/rounding: approved by you · Bash: make build")
}
