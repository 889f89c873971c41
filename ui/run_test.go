package ui_test

import (
	"context"
	"io"
	"log"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/term"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui"
)

func ExampleRun() {
	home, err := bridgeclient.DefaultHome()
	if err != nil {
		log.Fatal(err)
	}
	client := bridgeclient.New(home).As(model.Operator{Actor: model.ActorUser, Via: model.ViaDashboard})
	if err := ui.Run(context.Background(), ui.Options{Hosts: []ui.Host{{Client: client}}, Bell: true}); err != nil {
		log.Fatal(err)
	}
}

// The test runs itself again on a terminal, where the dashboard panics.
func TestAPanicLeavesTheTerminalAsItWasFound(t *testing.T) {
	t.Parallel()
	const inside = "UI_TEST_ON_A_TERMINAL"
	if os.Getenv(inside) != "" {
		before, _ := term.GetState(0)
		machine := ui.Host{Client: bridgeclient.New(os.Getenv(inside)), Revive: func(context.Context) error { panic("broken on purpose") }}
		err := ui.Run(t.Context(), ui.Options{Hosts: []ui.Host{machine}})
		if after, _ := term.GetState(0); err == nil || !reflect.DeepEqual(before, after) {
			log.Fatalf("the error is %v, and the modes went from %v to %v", err, before, after)
		}
		return
	}

	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = []string{inside + "=" + t.TempDir(), "TERM=tmux-256color"}
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 24})
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	output, _ := io.ReadAll(terminal) // it ends with an error when the other side closes
	_, afterwards, _ := strings.Cut(string(output), "\x1b[?1049l")
	if err := cmd.Wait(); err != nil || !strings.Contains(afterwards, "broken on purpose") {
		t.Errorf("want the panic on the ordinary screen, got %v and %q", err, output)
	}
}
