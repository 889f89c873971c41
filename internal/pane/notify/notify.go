// Package notify has the person's terminal show an alert, from inside tmux or outside it.
package notify

import (
	"context"
	"errors"
	"io"
	"os"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/internal/sys/termkind"
	"github.com/agenttui/agenttui/model"
)

// writeTimeout bounds the wait for a terminal that has stopped reading, as behind a dead ssh link.
const writeTimeout = time.Second

// Send shows an alert, and returns the terminals that it was for. own is this process's terminal.
//
// tmux passes a sequence on only if it is set to, and only from a pane in view.
// So under tmux, Send writes to each attached terminal itself, and to own only if it can reach none.
func Send(ctx context.Context, own io.Writer, alert model.Alert) ([]termkind.Terminal, error) {
	if reached := sendToClients(ctx, alert); len(reached) > 0 {
		return reached, nil
	}
	t := termkind.Identify(os.Getenv, "")
	_, err := io.WriteString(own, t.Notification(alert))
	return []termkind.Terminal{t}, err
}

func sendToClients(ctx context.Context, alert model.Alert) (reached []termkind.Terminal) {
	socket := tmux.Claim(os.Getenv).Socket
	if socket == "" {
		return nil
	}
	clients, _ := tmux.Server(socket).Terminals(ctx) // with none, the caller goes through the pane
	for _, client := range clients {
		// A pane has the variables of whichever terminal started the server. The client has those of its own.
		t := termkind.Identify(proc.Getenv(client.ClientPID), client.OwnName)
		if write(client.TTY, t.Notification(alert)) == nil {
			reached = append(reached, t)
		}
	}
	return reached
}

func write(tty, sequence string) error {
	file, err := os.OpenFile(tty, os.O_WRONLY|syscall.O_NOCTTY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	_ = file.SetWriteDeadline(time.Now().Add(writeTimeout)) // where there can be none, a full terminal fails the write at once
	_, err = file.WriteString(sequence)
	return errors.Join(err, file.Close())
}
