package review_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/review"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

// rig has one finished session, and a bridge that keeps its review. Calls run in line, so its fields need no lock.
type rig struct {
	*screentest.Rig
	whole, narrowed model.Diff
	review          model.Review
	looks           []model.LookID
	replies         []string
	// refusals are the reasons for which calls fail, by the end of their path.
	refusals map[string]string
}

func newRig(t *testing.T, files ...model.FileDiff) *rig {
	t.Helper()
	r := &rig{
		Rig: screentest.New(t, sessions.New), whole: model.Diff{Base: "main", Files: files, Look: "first"},
		review: model.Review{Viewed: map[string]string{}}, refusals: map[string]string{},
	}
	serve(r, "POST", "diff", func(query model.DiffQuery) model.Diff {
		if query.SinceLook {
			return r.narrowed
		}
		return r.whole
	})
	serve(r, "GET", "review", func(struct{}) model.Review { return r.review })
	serve(r, "POST", "review", r.change)
	serve(r, "POST", "reply", func(reply bridgeclient.Reply) struct{} {
		r.replies = append(r.replies, reply.Text)
		return struct{}{}
	})
	r.Put(r.session(model.StateDone))
	return r
}

func serve[In, Out any](r *rig, method, name string, answer func(In) Out) {
	r.Bridge.Routes.HandleFunc(method+" /v1/sessions/{id}/"+name, func(w http.ResponseWriter, call *http.Request) {
		if why := r.refusals[name]; why != "" {
			w.WriteHeader(http.StatusConflict)
			_ = json.NewEncoder(w).Encode(bridgeclient.Error{Code: bridgeclient.CodeConflict, Message: why})
			return
		}
		var in In
		_ = json.NewDecoder(call.Body).Decode(&in)
		_ = json.NewEncoder(w).Encode(answer(in))
	})
}

func (r *rig) change(change model.ReviewChange) model.Review {
	for _, c := range change.Save {
		change.Remove = append(change.Remove, c.ID)
	}
	r.review.Comments = slices.DeleteFunc(r.review.Comments, func(c model.Comment) bool { return slices.Contains(change.Remove, c.ID) })
	r.review.Comments = append(r.review.Comments, change.Save...)
	maps.Copy(r.review.Viewed, change.Viewed)
	if change.Look != "" {
		r.looks, r.review.Looked = append(r.looks, change.Look), r.Now
	}
	return r.review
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
