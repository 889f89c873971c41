package alert

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/model"
)

const notifyTimeout = 10 * time.Second

func notifyDesktop(ctx context.Context, n message) error {
	err := execute(ctx, desktopCommand(runtime.GOOS, n.Alert), nil, nil)
	if errors.Is(err, exec.ErrNotFound) {
		return nil // a machine with no desktop
	}
	return err
}

// desktopCommand passes the alert's text as arguments, never as part of a script.
func desktopCommand(system string, alert model.Alert) []string {
	if system == "darwin" {
		return []string{
			"osascript", "-e", "on run argv",
			"-e", "display notification (item 2 of argv) with title (item 1 of argv)",
			"-e", "end run", "--", alert.Title, alert.Body,
		}
	}
	icon := "dialog-question"
	if alert.Kind == model.AlertDone {
		icon = "dialog-information"
	}
	// A body is markup, after notify-send has expanded its backslashes. Servers
	// disagree on whether a title is, so that gets characters that only look alike.
	title := strings.NewReplacer("<", "‹", ">", "›", "&", "＆").Replace(alert.Title)
	body := strings.NewReplacer("<", "&lt;", ">", "&gt;", "&", "&amp;", `\`, `\\`).Replace(alert.Body)
	return []string{"notify-send", "--app-name=agenttui", "--icon=" + icon, "--", title, body}
}

// notifyCommand is the person's own program, and its arguments.
type notifyCommand []string

func (c notifyCommand) run(ctx context.Context, about message) error {
	input, err := json.Marshal(about.Alert)
	if err != nil {
		return fmt.Errorf("encode the alert: %w", err)
	}
	return execute(ctx, c, environment(about), append(input, '\n'))
}

// environment sets every variable, so that none is inherited from the bridge's own.
func environment(n message) []string {
	var reminder string
	if n.Reminder {
		reminder = "1"
	}
	return []string{
		"AGENTTUI_ALERT_KIND=" + string(n.Kind),
		"AGENTTUI_ALERT_TITLE=" + n.Title,
		"AGENTTUI_ALERT_BODY=" + n.Body,
		"AGENTTUI_ALERT_COUNT=" + strconv.Itoa(len(n.Sessions)),
		"AGENTTUI_ALERT_AGENT=" + model.Line(string(n.first.Agent)),
		"AGENTTUI_ALERT_SESSION=" + model.Line(string(n.first.ID)),
		"AGENTTUI_ALERT_CWD=" + model.Line(n.first.Cwd),
		"AGENTTUI_ALERT_REQUEST=" + string(n.Request),
		"AGENTTUI_ALERT_LINK=" + n.Link,
		"AGENTTUI_ALERT_REMINDER=" + reminder,
	}
}

// execute runs a notifier, and ends it and its children if it runs too long.
func execute(ctx context.Context, argv, environment []string, input []byte) error {
	ctx, cancel := context.WithTimeout(ctx, notifyTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env = append(os.Environ(), environment...)
	cmd.Stdin = bytes.NewReader(input)
	var stderr firstBytes
	cmd.Stderr = &stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second

	switch err := cmd.Run(); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay): // it left a child running, as it may
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("%s did not finish within %s", argv[0], notifyTimeout)
	default:
		return fmt.Errorf("run %s: %w: %s", argv[0], err, model.Line(string(bytes.TrimSpace(stderr))))
	}
}

// firstBytes keeps the start of what is written to it.
type firstBytes []byte

func (b *firstBytes) Write(p []byte) (int, error) {
	const limit = 512
	*b = append(*b, p[:min(len(p), limit-len(*b))]...)
	return len(p), nil
}
