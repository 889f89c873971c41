package review_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/review"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

// rig has one finished session, and a bridge that keeps its review.
type rig struct {
	*screentest.Rig
	*screentest.Reviews
}

func newRig(t *testing.T, files ...model.FileDiff) *rig {
	t.Helper()
	r := &rig{Rig: screentest.New(t, sessions.New)}
	r.Reviews = r.Bridge.ServeReviews(files...)
	r.Put(r.session(model.StateDone))
	return r
}

func (r *rig) session(state model.State) model.Session {
	return screentest.Session("billing", state, "Done", r.Now)
}

func (r *rig) open() *screentest.Rig { return r.Open(review.New) }

// changed returns a file's diff, with git's header.
func changed(path, before, after string) model.FileDiff {
	patch := udiff.Unified("a/"+path, "b/"+path, before, after)
	return model.FileDiff{
		Path: path, Status: model.FileModified, Digest: after, Patch: []byte("diff --git a b\nindex 1..2 100644\n" + patch),
		Added: strings.Count(patch, "\n+") - 1, Removed: strings.Count(patch, "\n-"),
	}
}

const (
	totalBefore = "package invoice\n\nfunc Total() {\n\tround(each)\n}\n"
	totalAfter  = "package invoice\n\nfunc Total() {\n\tround(sum)\n}\n"
)

func twoFiles() []model.FileDiff {
	return []model.FileDiff{changed("invoice/total.go", totalBefore, totalAfter), changed("notes.txt", "one\n", "one\ntwo\n")}
}

// down is the keys that go so many lines down.
func down(lines int) []string { return slices.Repeat([]string{"j"}, lines) }
