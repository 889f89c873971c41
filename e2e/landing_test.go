package e2e_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// toLand is a session that has finished in the worktree "round" of the project "billing", and committed nothing.
type toLand struct {
	*scene.Claude
	t         *testing.T
	s         *scene.Scene
	id        string
	main, dir string
}

func finishInWorktree(t *testing.T, s *scene.Scene, start func() *scene.Claude) toLand {
	t.Helper()
	main := s.Repository("billing", scene.Files{"total.go": "round(each)\n", ".gitignore": ".env\n"})
	dir := s.WorktreeOf("billing", "round")
	s.WriteFile(filepath.Join(dir, ".env"), "KEY=1\n")
	claude := start().Prompt("round once")
	claude.Edits("total.go", "each", "sum").Stop("Rounded").WantRow("its changes", func(row model.Session) bool { return row.Changes != nil })
	return toLand{Claude: claude, t: t, s: s, id: string(claude.ID()), main: main, dir: dir}
}

func finishDetached(t *testing.T, s *scene.Scene) toLand {
	t.Helper()
	return finishInWorktree(t, s, func() *scene.Claude { return s.Claude("round") })
}

// wantTotal checks what a folder's total.go rounds.
func (w toLand) wantTotal(dir, rounds string) {
	w.t.Helper()
	if got := w.s.ReadFile(filepath.Join(dir, "total.go")); got != "round("+rounds+")\n" {
		w.t.Fatalf("%s has %q, want it to round %s", dir, got, rounds)
	}
}

func (w toLand) wantRemoved() {
	w.t.Helper()
	w.WantGone()
	if _, err := os.Stat(w.dir); !os.IsNotExist(err) {
		w.t.Errorf("the worktree is still there: %v", err)
	}
	kept, _ := filepath.Glob(filepath.Join(w.s.State, "set-aside", "*", ".env"))
	if len(kept) != 1 || w.s.ReadFile(kept[0]) != "KEY=1\n" {
		w.t.Errorf("the ignored file was set aside as %q", kept)
	}
}

func TestWorkIsReviewedThenLandedAndItsWorktreeRemoved(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	w := finishDetached(t, s)
	s.Commit("billing", "Others' work") // or the squash could be the very commit that the branch gets

	dashboard := s.Dashboard(100, 30).WantText("Rounded").Decide("v").WantText("round(sum)")
	dashboard.Decide("W").WantText("0 commits, 1 loose file", ".env", "Squash into main").Decide("s").WantText("Commit message")
	dashboard.Press("C-u").Paste("-Round once").WantText("-Round once").Decide("Enter").WantText("Squashed round into main", "Remove the worktree")
	w.wantTotal(w.main, "sum")
	wantPrinted(t, s.Git("billing", "log", "-1", "--format=%s"), "-Round once")
	w.WantRow("no changes", func(row model.Session) bool { return row.Changes != nil && row.Changes.Files == 0 })

	dashboard.Decide("x").WantText("Removed the worktree of round", "set-aside")
	w.wantRemoved()
	s.WantOnly()
}

func TestAConflictIsNamedAndTheAgentAskedToRebase(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	w := finishInWorktree(t, s, func() *scene.Claude { return s.Tmux().Window("round").Claude("claude") })
	s.WriteFile(filepath.Join(w.main, "total.go"), "round(never)\n")
	s.Commit("billing", "Never round")
	s.MustFail("conflicts with main in total.go", "agenttui", "land", w.id, "--yes")

	dashboard := s.Dashboard(100, 30).WantText("Rounded").Decide("W").WantText("Conflicts with main: total.go").WantNoText("Merge into")
	dashboard.Decide("r").WantText("Your work conflicts").Decide("Enter")
	w.WantPrompts("round once", model.Landing{Base: "main", Conflicts: []string{"total.go"}}.RebaseMessage())
	w.wantTotal(w.main, "never")
	w.wantTotal(w.dir, "sum")
}

func TestAnExitedSessionsWorkIsDiscardedAndBroughtBack(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	w := finishDetached(t, s)
	w.Exit()

	dashboard := s.Dashboard(100, 30).Decide("4").WantText("Rounded", "session ended").Decide("W").WantText("Discard the work")
	dashboard.Decide("d").WantText("Discard the work on round?").Decide("Enter").WantText("Discarded the work on round", "To get it back", "--undo round")
	w.wantRemoved()
	w.wantTotal(w.main, "each")
	s.MustFail("discard --undo", "agenttui", "land", w.id, "--yes")

	undo := func(args ...string) string {
		t.Helper()
		done := s.Launch(scene.Spec{Argv: append([]string{"agenttui", "discard", "--undo"}, args...), Dir: w.main}).Wait()
		if done.Code != 0 {
			t.Fatalf("discard --undo %q: %+v", args, done)
		}
		return done.Stdout
	}
	wantPrinted(t, undo(), "round")
	wantPrinted(t, undo("round"), w.dir)
	w.wantTotal(w.dir, "sum")
	wantPrinted(t, s.ReadFile(filepath.Join(w.dir, ".env")), "KEY=1")
	wantPrinted(t, undo("--json"), `{"discarded":[]}`)

	wantPrinted(t, s.Must("agenttui", "land", w.id, "--yes"), "Merged 1 commit")
	w.wantTotal(w.dir, "sum")
	wantPrinted(t, s.Must("agenttui", "land", w.id, "--yes", "--remove"), "main has all the work", "Removed")
	w.wantRemoved()
}

func TestKeysAnswerWhileAGitHookRunsAndTheResultIsNotMissed(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	w := finishDetached(t, s)
	hook := s.HoldGitHook("billing", "pre-commit")

	dashboard := s.Dashboard(100, 30).WantText("Rounded").Decide("W").WantText("Merge into main")
	merge := func() *scene.Process {
		dashboard.Decide("m").WantText("Commit message").Decide("Enter").WantText("Merging round into main", "committing 1 file")
		return hook.WantRunning()
	}
	first := merge()
	dashboard.Decide("c").WantText("was cancelled", "1 loose file", "Merge into main")
	first.WantGone()

	merge()
	s.MustFail("another order", "agenttui", "discard", w.id, "--yes")
	dashboard.Press("Escape").WantNoText("Land billing").Decide("c").WantText("› round once")
	hook.Release()
	dashboard.WantText("Land billing", "Merged round into main")
	w.wantTotal(w.main, "sum")
}

func TestALandingThatIsCutShortLosesNothing(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	w := finishDetached(t, s)
	hook := s.HoldGitHook("billing", "pre-commit")
	cutShort := func(by func(command, hook *scene.Process), says ...string) {
		t.Helper()
		command := s.Start("agenttui", "land", w.id, "--yes")
		by(command, hook.WantRunning())
		ended := command.Wait()
		if wantPrinted(t, ended.Stderr, says...); ended.Code != 1 {
			t.Errorf("the status is %d, want 1", ended.Code)
		}
		w.wantTotal(w.main, "each")
		w.wantTotal(w.dir, "sum")
	}
	cutShort(func(command, hook *scene.Process) {
		command.Signal(syscall.SIGINT)
		hook.WantGone()
	}, "cancelled", "1 loose file")
	cutShort(func(_, hook *scene.Process) {
		s.Must("agenttui", "bridge", "stop")
		hook.WantGone()
	}, "unknown")
	s.StartBridge()
	cutShort(func(_, _ *scene.Process) { s.Bridge().Kill() }, "unknown", "the work is in "+w.dir, "Run this again")

	hook.Release()
	s.StartBridge()
	s.Eventually(func() error { // the killed bridge's git may still be committing
		landed := s.Run("agenttui", "land", w.id, "--yes")
		return scene.Unless(landed.Code == 0, "%+v", landed)
	})
	w.wantTotal(w.main, "sum")
}

func TestLandingIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	w := finishDetached(t, s)
	refused := func(why string) {
		t.Helper()
		s.MustFail(why, "agenttui", "land", w.id, "--yes")
		s.MustFail(why, "agenttui", "discard", w.id, "--yes")
		order := `{"action":"discard"}`
		s.Curl(scene.Request{Path: "/v1/sessions/" + w.id + "/landing", Body: &order}).WantStatus(409).WantBody(why)
	}

	for _, line := range []string{"land " + w.id + " --yes", "discard " + w.id + " --yes", "discard --undo round"} {
		if below := w.Shell("agenttui " + line); below.Code != 1 || !strings.Contains(below.Stderr, "under an agent") {
			t.Errorf("%s, below an agent: %+v", line, below)
		}
	}
	for _, command := range []string{"land", "discard"} {
		if unasked := s.Run("agenttui", command, w.id); unasked.Code != 64 || !strings.Contains(unasked.Stderr, "--yes") {
			t.Errorf("%s, off a terminal: %+v", command, unasked)
		}
	}
	for order, status := range map[string]int{`{"action":"push"}`: 400, `{"action":"merge","force":true}`: 400} {
		s.Curl(scene.Request{Path: "/v1/sessions/" + w.id + "/landing", Body: &order}).WantStatus(status)
	}
	outdated := `{"action":"discard","digest":"of other work"}`
	s.Curl(scene.Request{Path: "/v1/sessions/" + w.id + "/landing", Body: &outdated}).WantBody(`"failure"`)

	s.WriteFile(filepath.Join(w.main, "total.go"), "round(mine)\n")
	s.MustFail("commit or stash them first\nThe work is still in "+w.dir, "agenttui", "land", w.id, "--yes")
	w.wantTotal(w.main, "mine")
	s.Git("billing", "checkout", ".")
	s.Git("round", "worktree", "lock", ".")
	s.MustFail("is locked", "agenttui", "land", w.id, "--yes", "--remove")
	s.MustFail("is locked", "agenttui", "discard", w.id, "--yes")
	s.Git("round", "worktree", "unlock", ".")

	w.Prompt("and the tax").WantState(model.StateWorking)
	refused("is working")
	call := w.Asks("make")
	refused("waiting for you")
	call.Approve().WantDecision()
	w.Stop("Done").WantState(model.StateDone)
	s.Claude("round").Prompt("look").Stop("Looked").WantState(model.StateDone)
	refused("shares this worktree")

	inMain := s.Claude("billing").Prompt("look").Stop("Looked")
	inMain.WantState(model.StateDone)
	s.MustFail("worktree", "agenttui", "discard", string(inMain.ID()), "--yes")
	w.wantTotal(w.main, "each")
	w.wantTotal(w.dir, "sum")
}

func TestLandAsksOnATerminalAndThenOffersTheRemoval(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	w := finishDetached(t, s)
	shell := s.Tmux().Window("billing")

	shell.Enter("agenttui discard "+w.id).WantText("1 loose file", "Discard the work on round").Enter("").WantText("nothing was done")
	shell.Enter("agenttui land " + w.id).WantText("Merge round into main? [y/N]").Enter("y").WantText("its branch, and end the session? [y/N]")
	w.wantTotal(w.main, "sum")
	shell.Enter("y").WantText("set-aside")
	w.wantRemoved()
}

func TestWorkLandsOnAnotherMachine(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	lab := s.Remote("lab")
	lab.StartBridge()
	w := finishDetached(t, lab.Scene)
	hook := lab.HoldGitHook("billing", "pre-commit")

	cancelled := s.Start("agenttui", "land", w.id, "--yes", "--remote", "lab")
	held := hook.WantRunning()
	cancelled.Signal(syscall.SIGINT)
	held.WantGone()
	wantPrinted(t, cancelled.Wait().Stderr, "lab: cancelled")
	hook.Release()

	_, undo, _ := strings.Cut(s.Must("agenttui", "discard", w.id, "--yes", "--remote", "lab"), "To get it back: ")
	w.wantRemoved()
	wantPrinted(t, s.Must("sh", "-c", undo), "Brought back round")

	var result model.LandingResult
	printed := s.Must("agenttui", "land", w.id, "--squash", "-m", "Round once", "--remove", "--yes", "--json", "--remote", "lab")
	if err := json.Unmarshal([]byte(printed), &result); err != nil || result.SetAside == "" {
		t.Fatalf("printed %s: %v", printed, err)
	}
	wantPrinted(t, lab.Git("billing", "log", "-1", "--format=%H %s"), result.Commit+" Round once")
	w.wantRemoved()
}
