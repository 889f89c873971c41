package alert

import (
	"context"
	"encoding/json"
	"html"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

func TestForeignTextStaysText(t *testing.T) {
	t.Parallel()
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"\x1b]0;x\a", "\x9b2J", "\u009b", "\u202e", "\x00", "\r\n", "<a href='x'>", "&#27;", `\033`, `\`, "--help", `" & do shell script "x`,
	}))
	text := rapid.Map(rapid.SliceOfN(piece, 0, 40), func(pieces []string) string { return strings.Join(pieces, "") })
	alerts := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) pendingAlert {
		draw := func() string { return text.Draw(t, "text") }
		return pendingAlert{
			session: model.Session{
				ID: model.SessionID(draw()), Agent: model.Agent(draw()), Title: draw(), Branch: draw(), Summary: draw(), Reason: draw(), Cwd: draw(),
				State: rapid.SampledFrom([]model.State{model.StateDone, model.StateApproval}).Draw(t, "state"),
			},
			requests: slices.Repeat([]model.Request{{Summary: draw()}}, rapid.IntRange(0, 2).Draw(t, "requests")),
		}
	}), 1, 3)

	rapid.Check(t, func(t *rapid.T) {
		for _, n := range compose(alerts.Draw(t, "calls")) {
			linux, mac := desktopCommand("linux", n.Alert), desktopCommand("darwin", n.Alert)
			for _, s := range slices.Concat(linux, mac, environment(n), []string{n.Title, n.Body}) {
				if !utf8.ValidString(s) || strings.ContainsFunc(s, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
					t.Fatalf("control character in %q", s)
				}
			}
			if data := mac[slices.Index(mac, "--")+1:]; !slices.Equal(data, []string{n.Title, n.Body}) {
				t.Fatalf("osascript gets %q", data)
			}
			data := linux[slices.Index(linux, "--")+1:]
			title, body := data[0], data[1]
			if strings.ContainsAny(title, "<>&") || strings.ContainsAny(strings.ReplaceAll(body, `\\`, ""), `<>\`) {
				t.Fatalf("markup or an escape in %q", data)
			}
			if shown := html.UnescapeString(strings.ReplaceAll(body, `\\`, `\`)); shown != n.Body {
				t.Fatalf("the desktop shows %q for %q", shown, n.Body)
			}
		}
	})
}

// notify raises one alert through a shell script, which gets a scratch folder as $0.
func notify(t *testing.T, script string, session model.Session) (dir string, a *Alerter) {
	t.Helper()
	dir = t.TempDir()
	a = New(config.Config{NotifyCommand: []string{"/bin/sh", "-c", `cd "$0"; ` + script, dir}}, Options{
		Presence: func(context.Context, model.SessionKey) (until, lastKey time.Time) { return until, lastKey },
		Status:   func(model.SessionKey) model.Status { return "" },
		Page:     func() string { return "https://desk.example/" },
		Publish:  func(model.Alert) {},
		Log:      slog.New(slog.DiscardHandler),
	})
	t.Cleanup(a.Close)
	a.Observe(session)
	return dir, a
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(20 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

func awaitLine(t *testing.T, path string) string {
	t.Helper()
	var data []byte
	eventually(t, path, func() bool {
		data, _ = os.ReadFile(path)
		return strings.HasSuffix(string(data), "\n")
	})
	return strings.TrimSpace(string(data))
}

func TestTheCommandGetsTheAlertAsData(t *testing.T) {
	t.Parallel()
	session := row("api", model.StateApproval, `$(touch ran); '"`)
	dir, _ := notify(t, `cat >stdin; echo "$AGENTTUI_ALERT_KIND $AGENTTUI_ALERT_SESSION $AGENTTUI_ALERT_BODY" >env`, session)

	if got, want := awaitLine(t, filepath.Join(dir, "env")), `blocked api Bash: $(touch ran); '"`; got != want {
		t.Errorf("environment: %q, want %q", got, want)
	}
	var alert model.Alert
	err := json.Unmarshal([]byte(awaitLine(t, filepath.Join(dir, "stdin"))), &alert)
	if err != nil || alert.Title != "api needs approval" || !slices.Equal(alert.Sessions, []model.SessionKey{session.Key()}) {
		t.Errorf("stdin: %+v, %v", alert, err)
	}
	if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil {
		t.Error("the agent's text was run")
	}
}

func TestNewSettingsApplyToTheNextAlert(t *testing.T) {
	t.Parallel()
	dir, a := notify(t, `echo "$AGENTTUI_ALERT_SESSION" >>old`, row("first", model.StateDone))
	awaitLine(t, filepath.Join(dir, "old"))

	a.Configure(config.Config{NotifyCommand: []string{"/bin/sh", "-c", `echo "$AGENTTUI_ALERT_SESSION" >"$0"/new`, dir}})
	a.Observe(row("second", model.StateDone))
	if after, before := awaitLine(t, filepath.Join(dir, "new")), awaitLine(t, filepath.Join(dir, "old")); before != "first" || after != "second" {
		t.Errorf("the old command got %q, and the new one %q", before, after)
	}
}

func TestAStuckCommandDelaysNoAlertAndIsEndedWithItsChildren(t *testing.T) {
	t.Parallel()
	dir, a := notify(t, `sleep 600 & echo $! >"$AGENTTUI_ALERT_SESSION"; wait`, row("first", model.StateDone))
	pid, _ := strconv.Atoi(awaitLine(t, filepath.Join(dir, "first")))
	a.Observe(row("second", model.StateDone))
	awaitLine(t, filepath.Join(dir, "second"))
	child, err := proc.Read(pid)
	if err != nil {
		t.Fatal("the second alert waited for the first command:", err)
	}

	a.Close()
	eventually(t, "the child's end", func() bool { return !proc.Alive(child.Process) })
}

func TestAFailureSaysWhatTheCommandSaid(t *testing.T) {
	t.Parallel()
	err := execute(t.Context(), []string{"/bin/sh", "-c", "echo no network >&2; exit 3"}, nil, nil)
	if err == nil || !strings.Contains(err.Error(), "exit status 3: no network") {
		t.Error(err)
	}
}
