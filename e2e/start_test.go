package e2e_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/model"
)

// newFrom is `agenttui new` with the environment of a shell in this pane.
func newFrom(pane *scene.Pane, args ...string) []string {
	return append([]string{"env", "TMUX=" + pane.Tmux.Socket + ",0,0", "TMUX_PANE=" + string(pane.ID), "agenttui", "new"}, args...)
}

func wantPinned(t *testing.T, claude *scene.Claude) {
	t.Helper()
	if args := claude.Status().Args; !slices.Contains(args, string(claude.ID())) {
		t.Errorf("the session is not pinned: %.200q", args)
	}
}

func TestThreeTasksStartInWorktreesFromTheDashboard(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, "[worktrees]", `setup = ["sh", "-c", 'echo "$AGENTTUI_BRANCH from $AGENTTUI_MAIN_ROOT" >ready']`)
	shop := s.Repository("shop", scene.Files{"total.go": "round(each)\n"})
	s.Setenv("EDITOR", s.Script("write", `printf 'write\tthe docs\n\nin full\n' >"$1"`))
	dashboard := s.Dashboard(120, 40)
	client := dashboard.Attach()

	dashboard.Decide("n").WantText("Start a session").Press("C-u").Paste(strings.TrimSuffix(shop, "op")).Press("Tab").WantText("Folder  " + shop)
	dashboard.Press("Tab").Paste("round once").Press("Tab").Paste("round").Press("Tab").Press("Tab").Press("Right").WantText("● stay here").Press("Enter")
	dashboard.WantNoText("Start a session").Decide("n").Press("Tab").Paste("-add\ntax").Press("Tab").Paste("tax").WantText("Branch  tax").Press("Enter")
	dashboard.WantNoText("Start a session").Decide("n").Press("C-g").WantText("in full").Press("Tab").Paste("docs").WantText("Branch  docs").Press("Enter")

	for branch, prompt := range map[string]string{"round": "round once", "tax": "-add\ntax", "docs": "write\tthe docs\n\nin full"} {
		dir := filepath.Join(shop+".worktrees", branch)
		claude := s.AwaitClaudeIn(dir).WantPrompts(prompt)
		claude.WantPane(claude.Pane(), model.SourceTerminal)
		claude.WantRow("its branch", func(row model.Session) bool { return row.Branch == branch && row.State == model.StateWorking })
		wantPinned(t, claude)
		if ready, want := s.ReadFile(filepath.Join(dir, "ready")), branch+" from "+shop+"\n"; ready != want {
			t.Errorf("the set-up wrote %q, want %q", ready, want)
		}
	}
	dashboard.WantText("Working (3)")
	client.WantPane(dashboard)
}

func TestASlowSetupIsCancelledWhileKeysStillAnswer(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, "[worktrees]", `setup = ["prepare"]`)
	shop := s.Repository("shop", scene.Files{"total.go": "round(each)\n"})
	s.Script("prepare", `sleep 600 & echo $! >child; echo fetching packages; wait`)
	dir := filepath.Join(shop+".worktrees", "slow")
	dashboard := s.Dashboard(100, 30)
	client := dashboard.Attach()

	dashboard.Decide("n").Press("C-u").Paste(shop).WantText("Folder  " + shop).Press("Tab").WantText("› Prompt")
	dashboard.Paste("be patient").Press("Tab").Paste("slow").WantText("Branch  slow").Press("Enter").WantText("Starting claude in slow", "fetching packages")
	child := s.ProcessFromFile(filepath.Join(dir, "child"))
	build := s.Claude("billing").Prompt("ship it").Asks("make build")
	dashboard.WantText("$ make build").Decide("a")
	build.WantOutcome(model.Approved, model.ActorUser)

	dashboard.Decide("O").WantText("Cancel long work").Decide("Enter").WantText("the set-up was cancelled")
	child.WantGone()
	s.Script("prepare", "true")
	dashboard.Decide("n").WantText("be patient", dir, "fetching packages").Decide("Enter")
	client.WantPane(s.AwaitClaudeIn(dir).WantPrompts("be patient").Pane())
}

func TestAnyPromptStaysOneArgument(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	home := s.Tmux().Window("home")
	long := strings.Repeat("a long prompt; ", 7000)
	for i, prompt := range []string{"--help", "-c", `it's "quoted" $(false) $HOME \`, "two\nlines\n", "#{pid} #(false);", long} {
		project := fmt.Sprint("#{pid}; ", i)
		s.Must(newFrom(home, "--stay", "--dir", s.Project(project), "--", prompt)...)
		claude := s.AwaitClaude(project).WantPrompts(prompt)
		claude.WantPane(claude.Pane(), model.SourceTerminal)
		wantPinned(t, claude)
	}
	if buffers := s.Tmux().Do("list-buffers"); buffers != "" {
		t.Errorf("buffers are left: %s", buffers)
	}

	const prompt = "--exec 'it'\nnow;"
	for name, want := range map[string]string{"codex": "[--][", "gemini": "[--prompt-interactive=", "opencode": "[--prompt=", "copilot": "[--interactive="} {
		record := filepath.Join(s.Dir, name)
		s.Script(name, `printf '[%s]' "$@" >`+record)
		s.Must(newFrom(home, "--agent", strings.ToUpper(name), "--", prompt)...)
		s.Eventually(func() error {
			return scene.Unless(s.ReadFile(record) == want+prompt+"]", "%s got %q", name, s.ReadFile(record))
		})
	}
}

func TestABranchIsTakenAsWrittenOrRefused(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	shop, home := s.Repository("shop", scene.Files{"a": "a"}), s.Tmux().Window("home")
	for branch, why := range map[string]string{"--force": "not a valid branch", "../up": "not a valid branch", "a b": "not a valid branch", "main": "already exists"} {
		s.MustFail(why, newFrom(home, "--dir", shop, "--worktree", branch)...)
	}
	for _, args := range [][]string{{"--worktree", ""}, {"--agent", "sh"}, {"fix", "it"}, {"--stay", "--remote", "lab"}} {
		if output := s.Run(newFrom(home, args...)...); output.Code != 64 {
			t.Errorf("%q gave %+v", args, output)
		}
	}
	if worktrees := s.Git("shop", "worktree", "list"); strings.Count(worktrees, "\n") != 1 {
		t.Fatalf("worktrees were made:\n%s", worktrees)
	}

	const branch = "fix/#{pid}$(false)'é;"
	var started struct {
		Dir, Branch, Base string
		Pane              model.Pane
	}
	if err := json.Unmarshal([]byte(s.Must(newFrom(home, "--json", "--dir", shop, "--worktree", branch)...)), &started); err != nil {
		t.Fatal(err)
	}
	row := s.AwaitClaudeIn(started.Dir).WantPane(&scene.Pane{ID: started.Pane.ID, Tmux: s.Tmux()}, model.SourceTerminal)
	if row.Branch != branch || started.Branch != branch || started.Base != "main" {
		t.Errorf("started %+v, on branch %q", started, row.Branch)
	}
}

func TestTheWindowHasItsCallersProgramAndSettings(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Setenv("CODEX_HOME", "/of/the/server")
	home := s.Tmux().Window("home")
	s.Setenv("CODEX_HOME", "")
	s.Setenv("OPENAI_BASE_URL", "of the caller")
	s.Script("codex", "echo the wrong program")
	s.Setenv("PATH", filepath.Dir(s.Script("../home/codex", `echo "[$CODEX_HOME] [$OPENAI_BASE_URL] [$TMUX_PANE]"; echo not logged in >&2; exit 7`))+":"+s.Bin)
	client := home.Attach()

	said := s.Must(newFrom(home, "--agent", "codex", "--dir", "~")...)
	window := client.Pane()
	if want := "Started codex in ~, in pane work:1.0\n"; said != want {
		t.Errorf("it says %q, want %q", said, want)
	}
	window.WantText("[] [of the caller] ["+string(window.ID)+"]", "not logged in", "codex ended with status 7").Press("Enter")
	client.WantPane(home)
}

func TestAWindowClosesWithItsAgentButNotOnAnInterrupt(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	home := s.Tmux().Window("home")
	client := home.Attach()
	s.Script("codex", `trap 'echo carrying on' INT; echo "agent $$."; while :; do read -r line; done`)
	s.Must(newFrom(home, "--agent", "codex")...)
	window := client.Pane().WantText("agent ").Press("C-c").WantText("carrying on")
	var pid int
	if _, err := fmt.Sscanf(window.Screen(), "agent %d.", &pid); err != nil {
		t.Fatal(err)
	}
	s.Process(pid).Kill()
	client.WantPane(home)
}

func TestOutsideTmuxNewBecomesTheAgent(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	shop := s.Repository("shop", scene.Files{"a": "a"})
	s.MustFail("not inside tmux", "agenttui", "new", "--stay", "--dir", shop, "--worktree", "fix")

	command := s.Launch(scene.Spec{Argv: []string{"agenttui", "new", "--worktree", "fix", "fix it"}, Dir: shop})
	claude := s.AwaitClaudeIn(shop + ".worktrees/fix").WantPrompts("fix it")
	claude.WantState(model.StateWorking)
	wantPinned(t, claude)
	if said := command.Output().Stdout; claude.PID != command.PID || !strings.Contains(said, "on the new branch fix") {
		t.Errorf("process %d, %q, said %q", command.PID, proc.Command(command.PID), said)
	}
}

func TestAnAgentStartsNothing(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Repository("shop", scene.Files{"a": "a"})
	s.Script("ssh", "echo ssh ran")
	claude, home := s.Claude("shop").Prompt("get help"), s.Tmux().Window("home")
	for _, args := range [][]string{{"--worktree", "helper"}, {"--remote", "lab"}} {
		if output := claude.Shell(shellquote.Line(newFrom(home, args...)...)); output.Code != 1 || !strings.Contains(output.Stderr, "an agent") || output.Stdout != "" {
			t.Errorf("%q gave %+v", args, output)
		}
	}
	if windows, branches := s.Tmux().Do("list-windows", "-a"), s.Git("shop", "branch"); strings.Contains(windows, "\n") || branches != "* main\n" {
		t.Errorf("there are windows and branches:\n%s\n%s", windows, branches)
	}
}

func TestNewStartsOnAnotherMachine(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	lab := s.Remote("lab")
	lab.StartBridge()
	// Off a terminal ssh must not ask for one, or it would add a warning.
	if output := s.Run("agenttui", "new", "--remote", "lab", "--dir", "/no/such folder"); output.Code != 1 || output.Stderr != "agenttui: /no/such folder is not a folder\n" {
		t.Errorf("off a terminal it gave %+v", output)
	}

	const prompt = "-it's \"$HOME\";\n`false`"
	terminal := s.Tmux().Window("home", "agenttui", "new", "--remote", "lab", "--dir", lab.Project("a shop"), "--", prompt)
	claude := lab.AwaitClaude("a shop").WantPrompts(prompt)
	claude.WantState(model.StateWorking)
	terminal.WantText("Claude Code stand-in")
}
