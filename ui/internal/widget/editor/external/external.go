// Package external edits a text in the person's own editor.
package external

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/model"
)

const (
	byteOrderMark = "\ufeff"
	// maxBytes is the most that is read back.
	maxBytes = 16 << 20
	// exitGrace is how long an editor gets to leave once it is told to.
	exitGrace = time.Second
	// statusNotFound is a shell's exit status for a program that it cannot find.
	statusNotFound = 127
)

// Editor is the start of a command line, such as "code -w".
type Editor string

// Preferred returns the editor that an environment names.
func Preferred(getenv func(string) string) Editor {
	return Editor(cmp.Or(strings.TrimSpace(getenv("VISUAL")), strings.TrimSpace(getenv("EDITOR")), "vi"))
}

// Edit opens text in a private file of this name, on the terminal, and returns what the
// file holds afterwards. With an error it still returns the most that can be saved of the text.
func (e Editor) Edit(ctx context.Context, name, text string) (string, error) {
	folder, err := os.MkdirTemp("", "agenttui-") // a folder, since editors leave swap files and backups beside a file
	if err != nil {
		return text, err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(text+"\n"), 0o600); err != nil {
		return text, err
	}
	runErr := e.run(ctx, path)
	saved, err := read(path)
	if err != nil {
		return text, cmp.Or(runErr, err)
	}
	return clean(saved, text), runErr
}

func (e Editor) run(ctx context.Context, path string) error {
	line := string(e)
	if _, err := exec.LookPath(line); err == nil {
		line = shellquote.Word(line) // a path with a space in it
	}
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", line+` "$@"`, "sh", path)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stdout
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, exitGrace
	// An editor in a window of its own leaves the terminal looking dead.
	fmt.Fprintf(os.Stdout, "agenttui: waiting for %s to close the file... ", model.Line(string(e)))
	defer fmt.Fprint(os.Stdout, "\r"+ansi.EraseLineRight)
	switch err := cmd.Run(); {
	case err == nil:
		return nil
	case cmd.ProcessState.ExitCode() == statusNotFound:
		return fmt.Errorf("%s was not found; set $VISUAL or $EDITOR", e)
	default:
		return fmt.Errorf("%s: %w", e, err)
	}
}

func read(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	switch saved, err := io.ReadAll(io.LimitReader(file, maxBytes+1)); {
	case err != nil:
		return "", err
	case len(saved) > maxBytes:
		return "", fmt.Errorf("the file is over the limit of %d MiB", maxBytes>>20)
	case !utf8.Valid(saved):
		return "", errors.New("the file was not saved as UTF-8")
	default:
		return string(saved), nil
	}
}

// clean takes off what editors add by themselves, unless the text had it before.
func clean(saved, before string) string {
	if !strings.HasPrefix(before, byteOrderMark) {
		saved = strings.TrimPrefix(saved, byteOrderMark)
	}
	if !strings.Contains(before+"\n", "\r\n") {
		saved = strings.ReplaceAll(saved, "\r\n", "\n")
	}
	return strings.TrimRight(saved, "\n") + before[len(strings.TrimRight(before, "\n")):]
}
