package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

func TestSuspendIsOffWhereNoShellCouldResume(t *testing.T) {
	t.Parallel()
	for name, open := range map[string]func(*testing.T, *scene.Scene) *scene.Pane{
		"a window of its own": func(_ *testing.T, s *scene.Scene) *scene.Pane { return s.Dashboard(120, 30) },
		"a script": func(_ *testing.T, s *scene.Scene) *scene.Pane {
			return s.Tmux().Window("desk", "sh", "-c", "agenttui; echo ended")
		},
		"a shell that runs one line": func(_ *testing.T, s *scene.Scene) *scene.Pane {
			return s.Tmux().Window("desk", "sh", "-ic", "agenttui; echo ended")
		},
		"a script with job control": func(_ *testing.T, s *scene.Scene) *scene.Pane {
			s.Script("start", "set -m\nagenttui\nread line")
			return s.Tmux().Window("desk", "sh", filepath.Join(s.Bin, "start"))
		},
		"a shell that has the signal ignored": func(_ *testing.T, s *scene.Scene) *scene.Pane {
			return s.Tmux().Window("desk").Enter("trap '' TSTP; agenttui")
		},
		"a second shell with no job control": func(_ *testing.T, s *scene.Scene) *scene.Pane {
			s.Need("bash")
			return s.Tmux().Window("desk").Enter("bash --norc -ic 'set +m; agenttui; read line'")
		},
		"in place of the shell": func(_ *testing.T, s *scene.Scene) *scene.Pane { return s.Tmux().Window("desk").Enter("exec agenttui") },
		"the popup": func(t *testing.T, s *scene.Scene) *scene.Pane {
			s.Tmux().Session("desk", 120, 40, "desk").Enter("echo at-the-desk")
			useDocumentedBindings(t, s)
			screen := s.NewTmux("outer").Session("outer", 120, 40, "outer", "env", "-u", "TMUX", "tmux", "-S", s.Tmux().Socket, "attach", "-t", "desk")
			return screen.WantText("at-the-desk").Press("C-b").Press("a")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			open(t, scene.Ready(t)).WantText("● connected").Press("C-z").WantText("Suspend is off").Press("?").WantText("Next row")
		})
	}
}

func TestTheKeyOfARussianLayoutApproves(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	dashboard, first, second := twoRequests(s)
	dashboard.Decide("ф").WantText("ф is taken for a").Decide("ф")
	first.WantOutcome(model.Approved, model.ActorUser)

	dashboard.WantText("$ make purge").Decide("В").WantText("Deny with a reason").Enter("не фа")
	if record := second.WantOutcome(model.Denied, model.ActorUser); record.Reason != "не фа" {
		t.Errorf("the reason is %q", record.Reason)
	}
}

func TestKeysInTheNewerEncodings(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	terminal := s.Terminal(nil, "agenttui").WantWritten("No sessions yet")
	for project, key := range map[string]string{
		"kitty":     "\x1b[97;129:1u\x1b[97;129:3u",
		"alternate": "\x1b[1092::97u",
		"caps":      "\x1b[97;65u",
		"xterm":     "\x1b[27;1;97~",
	} {
		call := s.Claude(project).Prompt("go").Asks("make " + project)
		terminal.WantDrawn("$ make " + project).Decide(key)
		call.WantOutcome(model.Approved, model.ActorUser)
	}

	last := s.Claude("last").Prompt("go").Asks("make last")
	terminal.WantDrawn("$ make last").Decide("\x1b[97;1:3u").Decide("\x1b[97;1:2u").WantWritten("the key is held")
	wantOpenThroughout(s, last)
	terminal.Type("\x1b[100:68;2u").WantWritten("Deny with a reason").Decide("\x1b[1092:1060:97;2u").Decide("\x1b[57414u")
	if record := last.WantOutcome(model.Denied, model.ActorUser); record.Reason != "Ф" {
		t.Errorf("the reason is %q", record.Reason)
	}
}

func TestTheKeypadsEnterWorksUnderTmux(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Dashboard(120, 30).Decide(":").WantText("Commands").Type("history").WantText("› view history").Decide("KPEnter").WantNoText("Commands")
}

func TestALateAnswerFromTheTerminalIsUsedAndNeverReadAsKeys(t *testing.T) {
	t.Parallel()
	const darkAmber = "38;5;215"
	for name, pieces := range map[string][]string{
		"whole":     {"\x1b]11;rgb:fafa/dada/dada\x1b\\\x1b[?62c"},
		"in pieces": {"\x1b", "]11;rgb:faf", "a", "/dada/dad", "a", "\x1b", "\\\x1b[?6", "2", "c"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t)
			build := s.Claude("billing").Prompt("ship it").Asks("make build")
			terminal := s.Terminal(nil, "agenttui").WantWritten("\x1b]11;?", darkAmber).WantDrawn("$ make build")
			for _, piece := range pieces {
				time.Sleep(400 * time.Millisecond) // the terminal's delay, in which a lone "a" would count
				terminal.Type(piece)
			}
			wantOpenThroughout(s, build)

			before := terminal.Written()
			terminal.Type("a")
			build.WantOutcome(model.Approved, model.ActorUser)
			terminal.WantWritten("approved by you")
			if strings.Contains(before, "Ignored") || strings.Contains(before, "approve…") {
				t.Errorf("the answer was read as keys: %q", before)
			}
			if after := strings.TrimPrefix(terminal.Written(), before); strings.Contains(after, darkAmber) || !strings.Contains(after, "38;5;") {
				t.Errorf("the theme is not light: %q", after)
			}
		})
	}
}
