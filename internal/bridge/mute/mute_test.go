package mute_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/bridge/mute"
	"github.com/agenttui/agenttui/model"
)

func open(t *testing.T, configured ...model.Mute) (list *mute.List, path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "mutes.json")
	list = mute.Open(path)
	list.Configure(configured)
	return list, path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWhatAMuteCovers(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	src, link := filepath.Join(dir, "src"), filepath.Join(dir, "link")
	must(t, errors.Join(os.Mkdir(src, 0o700), os.Symlink(src, link)))
	for _, c := range []struct {
		mute model.Mute
		cwd  string
		want bool
	}{
		{model.Mute{Folder: src}, src, true},
		{model.Mute{Folder: src}, src + "/shop/", true},
		{model.Mute{Folder: src}, src + "-old", false},
		{model.Mute{Folder: src}, src + "/../other", false},
		{model.Mute{Folder: src}, dir, false},
		{model.Mute{Folder: src}, link + "/shop", true},
		{model.Mute{Folder: link}, src, true},
		{model.Mute{Folder: link + "/unborn"}, src + "/unborn/shop", true},
		{model.Mute{Folder: "/"}, src, true},
		{model.Mute{Folder: "/"}, "", false},
		{model.Mute{Agent: "Claude"}, "", true},
		{model.Mute{Agent: "codex"}, src, false},
		{model.Mute{Folder: src, Entrypoint: "SDK-TS"}, src, true},
		{model.Mute{Folder: src, Entrypoint: "cli"}, src, false},
	} {
		list, _ := open(t, c.mute)
		list.FollowLinks(c.cwd)
		if got := list.Mark(model.Session{Agent: "claude", Entrypoint: "sdk-ts", Cwd: c.cwd}).MutedBy != nil; got != c.want {
			t.Errorf("a mute of %s covers a session in %q: %t, want %t", c.mute, c.cwd, got, c.want)
		}
	}
}

func TestAMutedSessionNeedsAttentionOnlyWhileItAsks(t *testing.T) {
	t.Parallel()
	list, _ := open(t, model.Mute{Agent: "claude"})
	for _, c := range []struct {
		state    model.State
		requests int
		want     model.Section
	}{
		{model.StateDone, 0, model.SectionIdle},
		{model.StateBlocked, 0, model.SectionIdle},
		{model.StateFailed, 0, model.SectionIdle},
		{model.StateOrphan, 0, model.SectionIdle},
		{model.StateOrphan, 1, model.SectionAttention},
		{model.StateApproval, 1, model.SectionAttention},
		{model.StateWaiting, 0, model.SectionAttention},
		{model.StateWorking, 0, model.SectionWorking},
		{model.StateQuarantined, 0, model.SectionQuarantine},
	} {
		got := list.Mark(model.Session{Agent: "claude", State: c.state, Section: c.state.Section(), Requests: make([]model.Request, c.requests)})
		if got.Section != c.want || got.State != c.state {
			t.Errorf("%s with %d requests became %s in %s, want it in %s", c.state, c.requests, got.State, got.Section, c.want)
		}
	}
}

func TestMutesAreStoredOnceAndTheConfigsNever(t *testing.T) {
	t.Parallel()
	list, path := open(t, model.Mute{Agent: "codex", InConfig: true})
	for _, added := range []model.Mute{{Folder: "/src/shop/"}, {Agent: "gemini"}, {Folder: "/src/shop", InConfig: true}} {
		must(t, list.Add(added))
	}
	must(t, list.Remove(model.Mute{Agent: "Gemini"}))
	for removed, want := range map[model.Mute]error{{Agent: "codex"}: model.ErrConflict, {Agent: "gemini"}: model.ErrNotFound, {}: model.ErrInvalid} {
		if err := list.Remove(removed); !errors.Is(err, want) {
			t.Errorf("removing %s: %v, want %v", removed, err, want)
		}
	}
	if got, want := mute.Open(path).All(), []model.Mute{{Folder: "/src/shop"}}; !slices.Equal(got, want) {
		t.Errorf("after a restart the mutes are %v, want %v", got, want)
	}
}

func TestABrokenFileMutesNothingAndIsKept(t *testing.T) {
	t.Parallel()
	for _, text := range []string{`[{"agent":`, `[{}]`, `[{"agent":"claude","branch":"main"}]`, `[],{"agent":"claude"}`} {
		path := filepath.Join(t.TempDir(), "mutes.json")
		must(t, os.WriteFile(path, []byte(text), 0o600))
		list := mute.Open(path)
		if problem := list.Problem(); len(list.All()) > 0 || problem == nil || !strings.Contains(problem.Text, path) {
			t.Errorf("%s gives the mutes %v and the problem %v", text, list.All(), problem)
		}
		err := list.Add(model.Mute{Agent: "codex"})
		if kept, _ := os.ReadFile(path); err == nil || string(kept) != text {
			t.Errorf("adding to %s: error %v, and the file has %s", text, err, kept)
		}
		must(t, errors.Join(os.Remove(path), list.Add(model.Mute{Agent: "codex"})))
		if problem := list.Problem(); problem != nil {
			t.Errorf("once the file is deleted, the problem is still %v", problem)
		}
	}
}

func TestAnEmptiedFileHasNoMutes(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "mutes.json")
	must(t, os.WriteFile(path, []byte("\n"), 0o600))
	list := mute.Open(path)
	if problem := list.Problem(); problem != nil {
		t.Errorf("the problem is %v", problem)
	}
	must(t, list.Add(model.Mute{Agent: "codex"}))
}
