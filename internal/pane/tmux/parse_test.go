package tmux

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/model"
)

func TestClaim(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		server, pane string
		want         model.PaneClaim
	}{
		{"/tmp/tmux-1/default,12,0", "%3", model.PaneClaim{Socket: "/tmp/tmux-1/default", ID: "%3"}},
		{"/tmp/a,b/default,12,0", "%3", model.PaneClaim{Socket: "/tmp/a,b/default", ID: "%3"}},
		{"/tmp/s,12,0", "", model.PaneClaim{Socket: "/tmp/s"}},
		{"/tmp/s,12,0", "%3; kill-server", model.PaneClaim{Socket: "/tmp/s"}},
		{"relative,12,0", "%3", model.PaneClaim{}},
		{"", "%3", model.PaneClaim{}},
	} {
		env := map[string]string{"TMUX": c.server, "TMUX_PANE": c.pane}
		if got := Claim(func(name string) string { return env[name] }); got != c.want {
			t.Errorf("Claim(%v) = %+v, want %+v", env, got, c.want)
		}
	}
}

const listing = `pane 1700000000 7 %0 10 /dev/pts/1 0 0 0 0 0 mirror:1.0
pane 1700000000 7 %0 10 /dev/pts/1 0 0 0 0 1 my work:2.0
pane 1700000000 7 %1 11 /dev/pts/2 0 1 0 1 1 my work:2.1
pane 1700000000 7 %2 12 none 1 0 0 0 1 my work:3.0
client 20 %0 1700000005 1 flags:attached,UTF-8 tty:/dev/pts/9 /dev/pts/9
client 21  1700000005 1 flags: tty: /dev/pts/8
`

func TestParseLayout(t *testing.T) {
	t.Parallel()
	got, err := parseLayout(listing)
	want := Layout{
		Started: 1700000000, PID: 7,
		Panes: map[model.PaneID]Pane{
			"%0": {ID: "%0", PID: 10, TTY: "/dev/pts/1", Address: "my work:2.0"},
			"%1": {ID: "%1", PID: 11, TTY: "/dev/pts/2", Address: "my work:2.1", NoInput: true, FullScreen: true},
		},
		Clients: []Client{{Name: "/dev/pts/9", PID: 20, TTY: "/dev/pts/9", Pane: "%0", Activity: time.Unix(1700000005, 0), Focus: Unfocused}},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("error %v, difference:\n%s", err, diff)
	}
}

func FuzzParseLayout(f *testing.F) {
	f.Add(listing)
	f.Add("pane x\nclient")
	f.Fuzz(func(t *testing.T, out string) {
		layout, _ := parseLayout(out)
		for id, pane := range layout.Panes {
			if !IsPaneID(id) || pane.ID != id {
				t.Fatalf("pane %+v is listed as %q", pane, id)
			}
		}
	})
}

func TestScreenLinesStandAlone(t *testing.T) {
	t.Parallel()
	got := screenLines("\x1b[1m\x1b[31mred\nstill\x1b[0m\x1b[39m\x1b[49m plain\n\x1b]8;;http://x\x1b\\link\x1b]8;;\x1b\\ \u202e\n\n\n")
	want := []string{
		"\x1b[1m\x1b[31mred\x1b[0m",
		"\x1b[1m\x1b[31mstill\x1b[0m\x1b[39m\x1b[49m plain",
		"link <U+202E>",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func FuzzScreenLines(f *testing.F) {
	f.Add("\x1b[38;5;1ma\nb\x1b[2J\x1b]52;c;eA==\a\x0eq\x0f\x9b")
	sgr := regexp.MustCompile("\x1b\\[[0-9;:]+m")
	f.Fuzz(func(t *testing.T, screen string) {
		for _, line := range screenLines(screen) {
			if text := sgr.ReplaceAllString(line, ""); strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r >= 0x7f && r < 0xa0 }) {
				t.Fatalf("%q holds a control that is not a colour", line)
			}
		}
	})
}
