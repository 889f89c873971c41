package e2e_test

import (
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/internal/workspace/git/gittest"
	"github.com/agenttui/agenttui/model"
)

func TestASessionsDiffFromGitToAPatchAndASecondLook(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Need("git")
	s.Install()
	bridge := s.StartBridge()
	origin := gittest.New(t).Commit("total.go", "a\nb\n", "logo.png", "\x00old")
	origin.Git("clone", "-q", origin.Dir, s.Project("billing"))
	claude, repo := s.Claude("billing").Prompt("round once"), origin.At(s.Project("billing"))
	repo.Branch("fix").Commit("total.go", "a\nc\n").Write("logo.png", "\x00new", "new\x1b[2J", "caf\xe9\r\n\x1b]0;title\a")

	piped := s.Run("agenttui", "diff", claude.Short())
	if out, err := origin.Try([]byte(piped.Stdout), "apply", "--index"); err != nil || piped.Code != 0 {
		t.Fatalf("git apply says %q of %+v", out, piped)
	}
	if repo.Git("add", "-A"); origin.Git("write-tree") != repo.Git("write-tree") {
		t.Errorf("the patch leads to other files:\n%s", piped.Stdout)
	}
	claude.WantRow("the diff's counts", func(row model.Session) bool {
		return row.Changes != nil && *row.Changes == model.DiffStat{Files: 3, Added: 3, Removed: 1}
	})
	s.Terminal(nil, "agenttui", "diff", claude.Short()).WantWritten("+caf<0xE9>", "+<U+001B>]0;title", "Binary files", "logo.png: binary file")

	s.Claude("billing")
	stat := s.Run("agenttui", "diff", "--stat", claude.Short())
	wantPrinted(t, stat.Stdout, "total.go", "3 files changed, +3 -1, compared with main")
	wantPrinted(t, stat.Stderr, "shares this folder")
	wantPrinted(t, s.Must("agenttui", "diff", "--json", claude.Short()), `"path":"total.go"`)
	s.MustFail("not in a git repository", "agenttui", "diff", s.Claude("notes").Short())
	if output := claude.Shell("agenttui diff " + claude.Short()); output.Code != 1 || output.Stdout != "" || !strings.Contains(output.Stderr, "agent") {
		t.Errorf("below an agent: %+v", output)
	}

	sinceLook := model.DiffQuery{SinceLook: true}
	first, err := s.Client().Diff(t.Context(), claude.Key(), sinceLook)
	if err != nil || first.SinceLook || len(first.Files) != 3 || !strings.Contains(first.Notes[0], "no look yet") {
		t.Fatalf("with no look: %+v, %v", first, err)
	}
	repo.Commit("total.go", "a\nc\nd\n") // after the diff was shown, and before it is marked
	draft := []model.Comment{{ID: "1", Path: "total.go", Line: 2, Text: "why c?"}}
	_, err = s.Client().ChangeReview(t.Context(), claude.Key(), model.ReviewChange{Look: first.Look})
	repo.Must(err)
	if _, err = s.Client().ChangeReview(t.Context(), claude.Key(), model.ReviewChange{Look: "unknown", Save: draft}); err == nil {
		t.Error("a look that no diff gave was taken")
	}
	bridge.Kill()
	s.StartBridge()

	second, err := s.Client().Diff(t.Context(), claude.Key(), sinceLook)
	if err != nil || !second.SinceLook || len(second.Files) != 1 || !strings.HasSuffix(string(second.Files[0].Patch), "\n a\n c\n+d\n") {
		t.Errorf("since the look: %+v, %v", second, err)
	}
	if review, err := s.Client().Review(t.Context(), claude.Key()); err != nil || len(review.Comments) != 1 || review.Looked.IsZero() {
		t.Errorf("after a restart: %+v, %v", review, err)
	}
}
