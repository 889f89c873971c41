package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func customCommand(name, key, where, run string) string {
	return fmt.Sprintf("[[command]]\nname = %q\nkey = %q\nwhere = %q\nrun = %s", name, key, where, run)
}

func wantFileText(s *scene.Scene, path, want string) {
	s.Eventually(func() error {
		have := s.ReadFile(path)
		return scene.Unless(have == want, "%s has %q, want %q", filepath.Base(path), have, want)
	})
}

func TestACustomCommandGetsOddValuesWholeWhereverItRuns(t *testing.T) {
	t.Parallel()
	const folder, branch = "a 'b\" {branch} #{pane_id} $(touch x)\nc;", "x/#{pid}$HOME{cwd};"
	run := func(where string) string { return `["note", "` + where + `", "{cwd}", "--on={branch}", "{{x}}", ""]` }
	s := scene.Ready(t,
		customCommand("front", "f1", "foreground", run("foreground")), "pause = true",
		customCommand("pop", "f2", "popup", run("popup")),
		customCommand("back", "f3", "background", run("background")))
	s.Script("note", `test -t 0 && pane=${TMUX_PANE:-popup}
printf '[%s]' "$@" "$(pwd)" "$AGENTTUI_BRANCH" "$pane" >"$HOME/$1"; echo "noted in the $1"`)
	dir := s.Repository(folder, scene.Files{"a.txt": "a\n"})
	s.Git(folder, "checkout", "-b", branch)
	s.Claude(folder).Prompt("go")
	dashboard := s.Dashboard(120, 30).WantText("Working (1)")
	wantNoted := func(where, pane string) {
		path := filepath.Join(s.Home, where)
		wantFileText(s, path, "["+strings.Join([]string{where, dir, "--on=" + branch, "{x}", "", dir, branch, pane}, "][")+"]")
		os.Remove(path)
	}

	dashboard.Decide("F3").WantText("noted in the background")
	wantNoted("background", "")
	dashboard.Decide("F1").WantText("noted in the foreground", "Press enter to go back.").Press("Enter").WantText("Working (1)")
	wantNoted("foreground", string(dashboard.ID))
	dashboard.Attach()
	dashboard.Decide("F2")
	wantNoted("popup", "popup")
	if buffers := s.Tmux().Do("list-buffers"); buffers != "" {
		t.Errorf("tmux still has %s", buffers)
	}
}

func TestAPopupsFailureStaysInViewAndWithNoPopupItRunsInTheForeground(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, customCommand("test", "f2", "popup", `["fails"]`))
	s.Script("fails", `echo "${TMUX_PANE:-popup}" >>"$HOME/runs"; echo "two tests broke"; exit 3`)
	s.Claude("billing").Prompt("go")
	dashboard := s.Dashboard(100, 30).WantText("Working (1)")
	dashboard.Decide("F2").WantText("two tests broke", "fails: exit status 3. Press enter").Press("Enter").WantText("test for billing failed")

	// A popup is drawn on the client's terminal, which a pane of another server can show us.
	outer := s.NewTmux("outer").Session("outer", 100, 30, "desk", "env", "-u", "TMUX", "tmux", "-S", s.Tmux().Socket, "attach", "-t", string(dashboard.ID))
	outer.WantText("Working (1)").Decide("F2").WantText("two tests broke", "Press enter").Press("Enter").WantNoText("two tests broke")
	outer.Decide("?").WantText("Keys")
	wantFileText(s, filepath.Join(s.Home, "runs"), string(dashboard.ID)+"\npopup\n")
}

func TestNoPromptStaysHiddenWhileACustomCommandHasTheTerminal(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, `hidden_prompt_timeout = "1h"`, customCommand("follow", "f1", "foreground", `["sh", "-c", "stty -echo; echo following $((1+1)); exec cat"]`))
	claude := s.Claude("billing").Prompt("research it")
	dashboard := s.Dashboard(120, 30)
	before := claude.BackgroundSubagent("Explore").Asks("make before").WantPhase(steer.Hidden).WantHeld()

	dashboard.WantText("make before").Decide("F1").WantText("following 2")
	before.WantPhase(steer.Prompting).WantOutcome(model.HandedBack, model.ActorBridge)
	s.Claude("shop").Prompt("meanwhile")

	dashboard.Press("C-c").WantText("● connected", "shop")
	s.Claude("docs").Prompt("research it").BackgroundSubagent("Explore").Asks("make after").WantPhase(steer.Hidden).WantHeld()
}

func TestABackgroundCommandFromALiveEditShowsProgressAndIsCancelledWhole(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Script("serve", `sleep 600 & echo $! >"$HOME/child"; echo listening; wait`)
	s.Claude("billing").Prompt("go")
	dashboard := s.Dashboard(120, 30).WantText("Working (1)")
	s.Configure(customCommand("serve", "a", "background", `["serve"]`))
	dashboard.WantText(`config.toml:3: command.key: "a"`)
	s.Configure(customCommand("serve", "f3", "background", `["serve"]`), "confirm = true")

	dashboard.WantNoText("config.toml").Decide("F3").WantText("Run serve for billing?").Decide("Enter").WantText("listening")
	child := s.ProcessFromFile(filepath.Join(s.Home, "child"))
	dashboard.Decide("F3").WantText("is still running").Decide("O").WantText("Cancel long work").Decide("Enter").WantText("serve for billing was cancelled")
	child.WantGone()
}
