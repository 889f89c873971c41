package faults

import (
	"bufio"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// order is a command that lands or discards the work.
type order struct {
	args []string
	// calls is about how many runs of git [landingRound.followGit] sees of it.
	calls int
	// commits are the subjects of those that it adds to the base, sorted.
	commits []string
	removes bool
}

var orders = []order{
	{[]string{"land", "-m", "Land"}, 64, []string{"First", "Land", "Land"}, false},
	{[]string{"land", "-m", "Land", "--squash"}, 62, []string{"Land"}, false},
	{[]string{"land", "-m", "Land", "--remove"}, 116, []string{"First", "Land", "Land"}, true},
	{[]string{"discard"}, 63, nil, true},
}

// The work has a file in each state that git knows: committed, changed, staged and new. secret is ignored.
var (
	work   = scene.Files{"committed.go": "first\n", "total.go": "round(sum)\n", "staged.go": "staged\n", "notes/new.go": "new\n"}
	secret = "KEY=1\n"
)

// landingRound strikes an order at a random call of git, and then gives it again as the docs say to.
type landingRound struct {
	*round
	order
	session   string
	main, dir string
}

func playLanding(base *round) []string {
	r := &landingRound{round: base, order: oneOf(&base.plan, orders...)}
	p := &r.plan
	// The first runs only read, so the later ones are favoured.
	calls := 1 + max(p.random.IntN(r.calls), p.random.IntN(r.calls), p.random.IntN(r.calls))
	r.t.Logf("%q, at call %d", r.args, calls)
	p.add(0, aim, "")
	p.chooseVictim(bridge, operator, bridge, operator, nobody)
	p.addFaults(p.moment(span / 10))

	r.finishInWorktree()
	gitRuns := r.followGit()
	first := r.give()
	r.actions[aim] = func(string) { awaitCalls(gitRuns, calls, first) }
	r.takeSteps()
	acknowledged := first.Wait().Code == 0
	r.scene.Eventually(r.bridgeIsUp)
	r.leaveFailingDisk()

	stage := r.checkNothingIsLost()
	if !acknowledged {
		r.scene.Eventually(r.giveAgain) // a git that the killed bridge left may have a lock for a moment
	}
	r.checkDone()
	return []string{fmt.Sprintf("%s (%s, acknowledged %v)", r.args[0], stage, acknowledged)}
}

func (r *landingRound) finishInWorktree() {
	s := r.scene
	r.main = s.Repository("billing", scene.Files{"total.go": "round(each)\n", ".gitignore": ".env\n"})
	r.dir = s.WorktreeOf("billing", "round")
	s.WriteFile(filepath.Join(r.main, "others.go"), "others\n")
	s.Commit("billing", "Others")
	s.WriteFile(filepath.Join(r.dir, "committed.go"), work["committed.go"])
	s.Commit("round", "First")
	for name, content := range work {
		s.WriteFile(filepath.Join(r.dir, name), content)
	}
	s.WriteFile(filepath.Join(r.dir, ".env"), secret)
	s.Git("round", "add", "staged.go")
	s.Install()
	r.startBridge()
	claude := s.Claude("round").Prompt("round once").Stop("Rounded.")
	claude.WantRow("its changes", func(row model.Session) bool { return row.State == model.StateDone && row.Changes != nil })
	r.session = string(claude.ID())
}

// followGit returns a channel that is told of each run of git that may change something.
// Counting those finds the same moments on a machine of any speed.
func (r *landingRound) followGit() <-chan struct{} {
	path, runs := filepath.Join(r.scene.Dir, "git-runs"), make(chan struct{}, 1<<12)
	err := syscall.Mkfifo(path, 0o600) // unlike a file, it takes writes while the disk is full
	fifo, openErr := os.OpenFile(path, os.O_RDWR, 0)
	if err := errors.Join(err, openErr); err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { fifo.Close() })
	go func() {
		for lines := bufio.NewScanner(fifo); lines.Scan() && len(runs) < cap(runs); {
			runs <- struct{}{}
		}
	}()
	// With the signal ignored, a write past the limit fails as on a full disk, and does not kill git.
	r.scene.Script("git", `trap '' XFSZ; [ -n "$GIT_OBJECT_DIRECTORY" ] || echo >`+path+`; exec `+scene.Tool(r.t, "git")+` "$@"`)
	return runs
}

func awaitCalls(runs <-chan struct{}, count int, command *scene.Process) {
	for giveUp := time.Now().Add(scene.Patience); count > 0 && command.Alive() && time.Now().Before(giveUp); {
		select {
		case <-runs:
			count--
		case <-time.After(span):
		}
	}
}

func (r *landingRound) give() *scene.Process {
	return r.start(append(slices.Clone(r.args), r.session, "--yes")...)
}

func (r *landingRound) giveAgain() error {
	if left, _ := os.ReadDir(r.dir); len(left) == 0 && r.removes {
		return nil // a kill between the last two steps leaves the empty folder
	}
	output := r.give().Wait()
	if strings.Contains(output.Stderr, "discard it again to finish") {
		output = r.start("discard", r.session, "--yes").Wait()
	}
	return scene.Unless(output.Code == 0, "the order cannot be given again: %+v", output)
}

// hasWork reports whether a commit has every file of the work.
func (r *landingRound) hasWork(commit string) bool {
	args, want := []string{"git", "-C", r.main, "show"}, ""
	for _, name := range slices.Sorted(maps.Keys(work)) {
		args, want = append(args, commit+":"+name), want+work[name]
	}
	return r.scene.Run(args...).Stdout == want
}

func (r *landingRound) workIsIn(dir string) bool {
	for name, content := range work {
		if r.scene.ReadFile(filepath.Join(dir, name)) != content {
			return false
		}
	}
	return true
}

// checkNothingIsLost finds the whole work somewhere, and says where. It looks in
// the order in which the work moves, since a cancelled order may still be going on.
func (r *landingRound) checkNothingIsLost() (where string) {
	if r.scene.ReadFile(filepath.Join(r.dir, ".env")) != secret {
		r.checkSecretIsAside()
	}
	inWorktree := r.workIsIn(r.dir)
	switch refs := strings.Fields(r.scene.Git("billing", "for-each-ref", "--format=%(refname)", "refs/agenttui/discarded")); {
	case r.hasWork("main"):
		return "in the base"
	case slices.ContainsFunc(refs, r.hasWork):
		return "in a ref"
	case !inWorktree:
		r.t.Errorf("lost: the work is not whole in the worktree, in the base or in any of %q", refs)
	}
	return "in the worktree"
}

func (r *landingRound) checkSecretIsAside() {
	aside, _ := filepath.Glob(filepath.Join(r.scene.State, "set-aside", "*", ".env"))
	if len(aside) != 1 || r.scene.ReadFile(aside[0]) != secret {
		r.t.Errorf("lost or doubled: the ignored file was set aside as %q", aside)
	}
}

// checkDone finds a base or a worktree that is not as an order with no fault would have left it.
func (r *landingRound) checkDone() {
	s, lands := r.scene, r.commits != nil
	want := slices.Sorted(slices.Values(append([]string{"Others", "Start"}, r.commits...)))
	if have := slices.Sorted(slices.Values(strings.Fields(s.Git("billing", "log", "--format=%s")))); !slices.Equal(have, want) {
		r.t.Errorf("invented, lost or doubled: the base has the commits %q, want %q", have, want)
	}
	if status := s.Git("billing", "status", "--porcelain"); status != "" || r.workIsIn(r.main) != lands || s.ReadFile(filepath.Join(r.main, "others.go")) == "" {
		r.t.Errorf("the base's checkout has the wrong files; its status is %q", status)
	}
	if r.removes {
		r.checkSecretIsAside()
		if left, _ := os.ReadDir(r.dir); len(left) > 0 {
			r.t.Errorf("the worktree still has %v", left)
		}
		if lands {
			return
		}
		s.Must("agenttui", "discard", "--undo", "round", "--dir", r.main)
	}
	wantStatus := "A  staged.go\n M total.go\n?? notes/\n"
	if lands {
		wantStatus = ""
	}
	if status := s.Git("round", "status", "--porcelain"); status != wantStatus || !r.workIsIn(r.dir) || s.ReadFile(filepath.Join(r.dir, ".env")) != secret {
		r.t.Errorf("the worktree has the wrong files; its status is %q, want %q", status, wantStatus)
	}
}
