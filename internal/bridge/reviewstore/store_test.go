package reviewstore

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/internal/workspace/git"
	"github.com/agenttui/agenttui/model"
)

type rig struct {
	*Store
	t   *testing.T
	dir string
	now time.Time
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, dir: filepath.Join(t.TempDir(), "reviews"), now: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)}
	return r.reopen()
}

func (r *rig) reopen() *rig {
	r.Store = Open(r.dir, func() time.Time { return r.now })
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) change(id string, change model.ReviewChange, look *git.Changes) {
	r.t.Helper()
	_, err := r.Change(session(id), change, look)
	r.must(err)
}

func (r *rig) saved(id string) Saved {
	r.t.Helper()
	saved, err := r.Review(session(id))
	r.must(err)
	return saved
}

func session(id string) model.SessionKey {
	return model.SessionKey{Agent: "claude", ID: model.SessionID(id)}
}

func comment(id, text string) model.Comment {
	return model.Comment{ID: model.CommentID(id), Path: "total.go", Line: 3, Text: text}
}

func saving(comments ...model.Comment) model.ReviewChange { return model.ReviewChange{Save: comments} }

func TestAReviewOutlivesItsStore(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	if _, err := r.Look(session("a")); !errors.Is(err, ErrNoLook) || len(r.saved("a").Comments) > 0 {
		t.Fatalf("at first: %v", err)
	}
	look := git.Changes{Root: "/src", Base: "abc", Files: []git.File{{Path: "caf\xe9", Patch: []byte("\xff\n"), Text: true}}}
	r.change("a", model.ReviewChange{Save: []model.Comment{comment("1", "one"), comment("2", "two"), comment("3", "three")}, Viewed: map[string]string{"x": "1", "y": "2"}}, &look)
	r.change("a", model.ReviewChange{Save: []model.Comment{comment("1", "first")}, Remove: []model.CommentID{"2", "unknown"}, Viewed: map[string]string{"x": ""}}, nil)

	want := model.Review{Comments: []model.Comment{comment("1", "first"), comment("3", "three")}, Viewed: map[string]string{"y": "2"}, Looked: r.now}
	stored, err := r.reopen().Look(session("a"))
	if d := cmp.Diff(want, r.saved("a").Review) + cmp.Diff(look, stored, cmp.AllowUnexported(git.File{})); d != "" || err != nil {
		t.Error(d, err)
	}
}

func TestAnySessionIDGetsAPrivateFileOfItsOwn(t *testing.T) {
	t.Parallel()
	r, ids := newRig(t), []string{"../outside", "/", "a", "A", "a\x00", "", strings.Repeat("x", 5000)}
	for _, id := range ids {
		r.change(id, saving(comment("1", "of "+id)), nil)
	}
	for _, id := range ids {
		if got := r.saved(id).Comments[0].Text; got != "of "+id {
			t.Errorf("%.20q has the comment %.20q", id, got)
		}
	}
	paths, _ := filepath.Glob(r.dir + "/*")
	for _, path := range append(paths, r.dir) {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 || len(paths) != len(ids) {
			t.Errorf("%s, one of %d: %v, %v", path, len(paths), info.Mode(), err)
		}
	}
}

func TestABadChangeChangesNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.change("a", saving(comment("kept", "text")), nil)
	before := r.saved("a")
	var many, large []model.Comment
	for i := range maxComments {
		many, large = append(many, comment(fmt.Sprint(i), "x")), append(large, comment(fmt.Sprint(i), strings.Repeat("x", maxCommentBytes)))
	}
	viewed := map[string]string{}
	for i := range maxViewed + 1 {
		viewed[fmt.Sprint(i)] = "x"
	}
	for want, change := range map[string]model.ReviewChange{
		"needs an id": saving(comment("good", "x"), comment("", "x")), "needs some text": saving(comment("kept", " \n")),
		"needs the path": saving(model.Comment{ID: "1", Text: "x"}), "line -1": saving(model.Comment{ID: "1", Path: "a", Line: -1, Text: "x"}),
		"64 KB": saving(comment("1", strings.Repeat("x", maxCommentBytes+1))), "at most 500 comments": saving(many...),
		"8 MB": saving(large[:130]...), "at most 20000 files": {Viewed: viewed},
	} {
		if _, err := r.Change(session("a"), change, nil); !errors.As(err, new(InvalidError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if d := cmp.Diff(before, r.saved("a")); d != "" {
		t.Error(d)
	}
}

func TestADamagedFileIsSetAsideAndToldOf(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.change("a", saving(comment("1", "text")), &git.Changes{})
	const damaged = `{"comments": [{"text": "half writ`
	for _, suffix := range []string{reviewSuffix, lookSuffix} {
		r.must(os.WriteFile(r.folder.path(session("a"), suffix), []byte(damaged), 0o600))
	}
	r.change("a", model.ReviewChange{Viewed: map[string]string{"x": "1"}}, nil)
	_, err := r.Look(session("a"))
	for _, message := range []string{r.reopen().saved("a").Damage, fmt.Sprint(err)} {
		_, aside, _ := strings.Cut(message, "is kept as ")
		if data, _ := os.ReadFile(aside); string(data) != damaged {
			t.Errorf("%q leads to %q", message, data)
		}
	}
	if r.change("a", saving(comment("2", "anew")), nil); r.saved("a").Damage != "" {
		t.Error("the damage is still told of")
	}
}

func TestAChangeThatCannotBeWrittenFails(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.must(os.Remove(filepath.Dir(r.dir)))
	if _, err := r.Change(session("a"), saving(comment("1", "x")), nil); err == nil || !strings.Contains(err.Error(), "save the review") {
		t.Errorf("got %v", err)
	}
}

func TestOldFilesAndTooManyLooksArePruned(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.change("old", saving(comment("1", "x")), nil)
	r.now = r.now.Add(keepFor)
	r.change("large", saving(comment("1", "x")), &git.Changes{})
	path := r.folder.path(session("large"), lookSuffix)
	r.must(errors.Join(os.Truncate(path, maxAllLooksBytes), os.Chtimes(path, r.now, r.now)))
	r.now = r.now.Add(time.Hour)
	r.change("new", model.ReviewChange{}, &git.Changes{})

	_, large := r.Look(session("large"))
	_, newest := r.Look(session("new"))
	if len(r.saved("old").Comments) != 0 || len(r.saved("large").Comments) != 1 || !errors.Is(large, ErrNoLook) || newest != nil {
		t.Errorf("old: %v; large: %v, %v; new: %v", r.saved("old"), r.saved("large"), large, newest)
	}
}

func TestAnOldLookGoesWithNoFurtherChange(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.change("old", model.ReviewChange{}, &git.Changes{})
	r.now = r.now.Add(keepFor + time.Hour)
	r.Prune()
	if _, err := r.Look(session("old")); !errors.Is(err, ErrNoLook) {
		t.Errorf("got %v, want no look", err)
	}
}

func TestTwoDashboardsDoNotUndoEachOther(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			if _, err := r.Change(session("a"), saving(comment(fmt.Sprint(i), "x")), nil); err != nil {
				t.Error(err)
			}
		})
	}
	if group.Wait(); len(r.saved("a").Comments) != 8 {
		t.Errorf("got %+v", r.saved("a"))
	}
}

func TestOnlyTheLatestDiffsAreHeld(t *testing.T) {
	t.Parallel()
	var shown Shown
	add := func(n, size int) model.LookID {
		return shown.Add(session("a"), git.Changes{Base: fmt.Sprint(n), Files: []git.File{{Patch: make([]byte, size)}}})
	}
	first, second := add(0, 1), add(1, 1)
	for i := range maxShown - 1 {
		add(2+i, 1)
		add(0, 1)
	}
	if shown.Find(session("a"), first) == nil || shown.Find(session("a"), second) != nil || shown.Find(session("b"), first) != nil {
		t.Error("the diff given least lately must go first, and each belongs to one session")
	}
	if large := add(99, maxShownBytes); shown.Find(session("a"), large) == nil || shown.Find(session("a"), first) != nil {
		t.Error("a large diff must push out the others")
	}
}

func TestALookThatCannotBeSavedLosesNoComment(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.must(os.MkdirAll(filepath.Join(r.folder.path(session("a"), lookSuffix), "in the way"), 0o700))
	_, err := r.Change(session("a"), model.ReviewChange{Save: []model.Comment{comment("1", "why?")}}, &git.Changes{})
	if saved := r.saved("a"); err == nil || len(saved.Comments) != 1 || !saved.Looked.IsZero() {
		t.Errorf("the error is %v, and the review %+v", err, saved)
	}
}
