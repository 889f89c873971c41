package demo

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/term"
)

// An agent in a pane has the terminal for its input. It learns of the demo's end
// from this named pipe instead, which only the demo's server has open for writing.
const runningPipe = "running"

// openRunningPipe returns the end whose closing ends the agents in panes, and with them their tmux server.
func openRunningPipe(root string) (io.Closer, error) {
	path := filepath.Join(root, runningPipe)
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		return nil, fmt.Errorf("create %s: %w", path, err)
	}
	return os.OpenFile(path, os.O_RDWR, 0)
}

// startInPane starts a project's agent on the demo's own tmux server, where it can take a message.
func (s *server) startInPane(ctx context.Context, project string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	tmux := exec.CommandContext(ctx, filepath.Join(s.root, "bin", "tmux"), "-f", os.DevNull, "-S", filepath.Join(s.root, "tmux"),
		"new-session", "-d", "-s", project, program, "demo", "agent", project)
	tmux.Dir, tmux.Env = s.root, s.environment()
	return tmux.Run()
}

// takePane returns a reader that ends when the demo does, and the messages that are typed in this process's pane.
func takePane(root string) (running io.Reader, typed <-chan string, err error) {
	// With no writer left, a blocking open would wait for ever.
	pipe, err := syscall.Open(filepath.Join(root, runningPipe), syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err == nil {
		err = syscall.SetNonblock(pipe, false)
	}
	if err == nil {
		_, err = term.MakeRaw(int(os.Stdin.Fd()))
	}
	if err != nil {
		return nil, nil, fmt.Errorf("take the pane: %w", err)
	}
	messages := make(chan string)
	go readMessages(os.Stdin, os.Stdout, messages)
	return os.NewFile(uintptr(pipe), runningPipe), messages, nil //nolint:gosec // a descriptor is never negative
}

// readMessages is an input line. Enter ends a message, and a pasted line feed does not.
func readMessages(keys io.Reader, screen io.Writer, messages chan<- string) {
	const ready = "This is one of the demo's agents. Send it a message from the dashboard.\r\n\r\n> "
	_, _ = io.WriteString(screen, ready)
	var message strings.Builder
	for input := bufio.NewReader(keys); ; {
		key, _, err := input.ReadRune()
		echo := string(key)
		switch {
		case err != nil:
			return
		case key == '\r':
			messages <- message.String()
			message.Reset()
			echo = "\r\n\r\n> "
		case key == '\n':
			echo = "\r\n  "
			fallthrough
		default:
			message.WriteRune(key)
		}
		_, _ = io.WriteString(screen, echo)
	}
}
