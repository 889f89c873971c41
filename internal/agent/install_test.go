package agent_test

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/agenttui/agenttui/internal/agent"
)

var oddPaths = []string{"/plain", "/two words", "/it's", `/a"b\c\\`, "/$HOME/${X}/$(id)/`id`", "/line\nbreak", "/é;|&*", "/x' hook codex --home '/y"}

func TestAHookCommandSurvivesTheShell(t *testing.T) {
	t.Parallel()
	for _, path := range oddPaths {
		line := agent.HookCommand{Binary: "echo", Agent: "claude", Home: path}.Line("stop")
		printed, err := exec.CommandContext(t.Context(), "/bin/sh", "-c", strings.Replace(line, "'echo'", "printf '%s|'", 1)).Output()
		if want := "hook|claude|stop|--home|" + path + "|"; err != nil || string(printed) != want {
			t.Errorf("%s ran as %q (%v), want %q", line, printed, err, want)
		}
		gone := agent.HookCommand{Binary: t.TempDir() + path, Agent: "claude", Home: path}.Line()
		if printed, err := exec.CommandContext(t.Context(), "/bin/sh", "-c", gone).CombinedOutput(); err != nil || len(printed) > 0 {
			t.Errorf("with the binary gone, %s gave %q, %v", gone, printed, err)
		}
	}
}

func FuzzHookCommand(f *testing.F) {
	for _, path := range oddPaths {
		f.Add(path, path)
	}
	f.Fuzz(func(t *testing.T, binary, home string) {
		agent.ParseHookCommand(binary)
		want := agent.HookCommand{Binary: "/" + binary, Agent: "codex", Home: "/" + home}
		if got := agent.ParseHookCommand(want.Line("stop")); utf8.ValidString(binary+" "+home) && (got == nil || *got != want) {
			t.Errorf("%s reads back as %+v", want.Line(), got)
		}
	})
}

func TestOnlyOurOwnCommandsAreClaimed(t *testing.T) {
	t.Parallel()
	for line, ours := range map[string]bool{
		"agenttui hook claude":                              true,
		"/usr/bin/agenttui hook claude 2>/dev/null || true": true,
		"other hook claude":                                 false,
		"/bin/other hook claude 2>/dev/null || true":        false,
		"tee log | agenttui hook claude":                    false,
		"agenttui hook claude; say done":                    false,
		"agenttui status":                                   false,
	} {
		if got := agent.ParseHookCommand(line); (got != nil) != ours {
			t.Errorf("%s reads as %+v", line, got)
		}
	}
}

func TestThePermissionTimeoutOutlastsTheHold(t *testing.T) {
	t.Parallel()
	for _, hold := range []time.Duration{time.Second, time.Hour, 24*time.Hour - time.Second, 24 * time.Hour, 100 * time.Hour} {
		if got := (agent.Setup{Hold: hold}).PermissionTimeout(); got < hold+time.Minute {
			t.Errorf("a hold of %v gets %v", hold, got)
		}
	}
	if got := (agent.Setup{Hold: math.MaxInt64}).PermissionTimeout(); got <= 0 || got.Milliseconds() > math.MaxInt32 {
		t.Errorf("the longest hold gets %v, which a timer cannot count", got)
	}
}

func TestAPortableCommandFollowsTheHome(t *testing.T) {
	t.Parallel()
	for _, path := range oddPaths {
		portable := agent.HookCommand{Binary: "/u/ana" + path, Agent: "claude", Home: "/u/anastasia"}.Portable("/u/ana/")
		if got := agent.ParseHookCommand(portable.Line()); got == nil || *got != portable {
			t.Errorf("%s reads back as %+v", portable.Line(), got)
		}
		const home = `/it's "$X" *`
		shell := exec.CommandContext(t.Context(), "/bin/sh", "-c", "printf '%s|' "+portable.Line())
		shell.Env = []string{"HOME=" + home}
		printed, err := shell.Output()
		if want := home + path + "|hook|claude|--home|/u/anastasia|"; err != nil || string(printed) != want || portable.Expanded(home).Binary != home+path {
			t.Errorf("%s ran as %q (%v), want %q", portable.Line(), printed, err, want)
		}
	}
}

func TestAHomeBehindALinkIsStillTheHome(t *testing.T) {
	t.Parallel()
	home, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(home, link); err != nil {
		t.Fatal(err)
	}
	got := agent.HookCommand{Binary: home + "/bin/agenttui", Home: link + "/state"}.Portable(link)
	if want := (agent.HookCommand{Binary: "~/bin/agenttui", Home: "~/state"}); got != want {
		t.Errorf("got %+v", got)
	}
}
