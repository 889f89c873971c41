package timeline_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/timeline"
	"github.com/agenttui/agenttui/model"
)

func TestATurnsCallsFoldByHowTheyEnded(t *testing.T) {
	t.Parallel()
	r := newRig(t).prompt().allowed("ls").ends(model.Denied, model.ActorRule, "npm i").allowed("go test")
	r.ends(model.Approved, model.ActorUser, "by hand").ends(model.Denied, model.ActorUser, "by hand").ends(model.Denied, model.ActorReaper, "reaped")
	r.ends(model.Blocked, model.ActorAgent, "curl").ends(model.Expired, model.ActorBridge, "make").done("A").prompt().allowed("pwd")
	want := []string{"allowed_by_rule: pwd", "finished: A", "expired: make", "blocked: curl", "2 allowed_by_rule: go test", "denied_by_rule: npm i"}
	r.want(want...).wantUnseen(4).restart().want(want...).wantUnseen(4)

	id := r.list().Entries[0].ID
	for i := range 30 {
		r.allowed(fmt.Sprint("call ", i))
	}
	if got := r.list().Entries[0]; got.ID != id || got.Count != 31 || len(got.Calls) != 20 || got.Calls[19].Summary != "call 10" {
		t.Errorf("the entry %s has become %+v", id, got)
	}
}

func TestALookMarksOnlyWhatWasListed(t *testing.T) {
	t.Parallel()
	r := newRig(t).prompt().done("A").allowed("ls")
	shown := r.list()
	r.wait(-time.Hour).allowed("pwd").finishes("web", "B") // even with the clock set back
	must(t, r.Look(shown.Latest))
	r.want("(allowed_by_rule: ls)", "(finished: A)", "finished: B", "allowed_by_rule: pwd").wantUnseen(1)

	must(t, r.Look(shown.Seen)) // a slower dashboard's
	r.restart().wantUnseen(1)
	if again, _ := r.List(t.Context(), shown.Seen); !again.Entries[1].New || !again.Looked.Equal(r.now().Add(-time.Second)) {
		t.Errorf("since the first look: %+v", again)
	}
	must(t, r.Look(1<<60))
	r.wantUnseen(0).finishes("api", "C").wantUnseen(1)
	if err := r.Look(0); !errors.Is(err, model.ErrInvalid) {
		t.Errorf("a look at nothing gave %v", err)
	}
}

func TestWhatCameBeforeTheTimelineBeganIsNotNews(t *testing.T) {
	t.Parallel()
	r := newRig(t).prompt().ends(model.Blocked, model.ActorAgent, "curl").done("A")
	must(t, errors.Join(r.Close(), os.Remove(r.path)))
	r.restart().want("(finished: A)", "(blocked: curl)").wantUnseen(0)

	r = newRig(t).ends(model.Expired, model.ActorBridge, "make").restart().want("expired: make")
	r.look().restart().want("(expired: make)")
}

func TestMutedSessionsAreNotCountedAndCrowdNothingOut(t *testing.T) {
	t.Parallel()
	r := newRig(t).finishes("web", "mine").done("A").ends(model.Blocked, model.ActorAgent, "curl").ends(model.Expired, model.ActorBridge, "make").wantUnseen(4)
	r.mutedFolder = "/src/billing"
	r.FollowMutes()
	r.wantUnseen(2)
	for i := range 600 {
		r.done(fmt.Sprint(i))
	}
	if entries := r.restart().wantUnseen(2).list().Entries; len(entries) != 103 || entries[102].Message != "mine" || !entries[0].Muted {
		t.Errorf("%d entries are left, from %+v", len(entries), entries[len(entries)-1])
	}
	r.mutedFolder = ""
	r.FollowMutes()
	r.wantUnseen(103)
}

func TestTheTimelineIsBounded(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ turns, size, kept int }{"in count": {1200, 10, 500}, "in size": {200, 60_000, 69}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			for i := range c.turns {
				r.done(fmt.Sprintf("%-*d.", c.size, i))
			}
			must(t, r.Save())
			info, err := os.Stat(r.path)
			must(t, err)
			entries := r.restart().list().Entries
			if len(entries) != c.kept || !strings.HasPrefix(entries[0].Message, fmt.Sprint(c.turns-1)) || info.Size() > 7<<20 || info.Mode() != 0o600 {
				t.Errorf("%d entries are left, in a file of %d bytes with mode %v", len(entries), info.Size(), info.Mode())
			}
		})
	}
}

func TestWhatIsPastRetentionLeavesTheFile(t *testing.T) {
	t.Parallel()
	r := newRig(t).done("old secret").allowed("ls").wait(time.Hour).finishes("web", "B")
	if next := r.Expire(0, r.now()); !next.IsZero() {
		t.Errorf("with no retention, something expires at %v", next)
	}
	if next := r.Expire(time.Hour, r.now()); !next.Equal(r.list().Entries[0].Time.Add(time.Hour)) {
		t.Errorf("the next expires at %v", next)
	}
	must(t, r.want("finished: B").wantUnseen(1).Save())
	if data, err := os.ReadFile(r.path); err != nil || strings.Contains(string(data), "secret") {
		t.Errorf("the file has %s, %v", data, err)
	}
}

func TestDamageCostsOnlyWhatIsDamaged(t *testing.T) {
	t.Parallel()
	r := newRig(t).finishes("a", "A").finishes("b", "B").finishes("c", "C").finishes("d", "D")
	must(t, r.Close())
	data, err := os.ReadFile(r.path)
	must(t, err)
	damaged := strings.Replace(string(data), `"message":"B"`, "\x00\xff", 1)
	must(t, os.WriteFile(r.path, []byte("{\"turn\":{}}\n"+damaged[:len(damaged)-9]), 0o600))

	notes := r.restart().want("finished: C", "finished: A").list().Notes
	if len(notes) != 1 || !strings.Contains(notes[0], "3 of its lines") || len(r.dropped) != 1 {
		t.Errorf("the notes are %q, and the drops %q", notes, r.dropped)
	}
	if notes := r.finishes("e", "E").restart().want("finished: E", "finished: C", "finished: A").list().Notes; notes != nil {
		t.Errorf("once mended, the notes are %q", notes)
	}
}

func TestAFileThatGoesOrCannotBeWrittenLosesNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t).finishes("a", "A")
	must(t, errors.Join(r.Save(), os.Remove(r.path), os.MkdirAll(r.path+"/in the way", 0o700)))
	err := r.finishes("b", "B").Save()
	if notes := r.list().Notes; err == nil || len(notes) != 1 || !strings.Contains(notes[0], "will not outlast") {
		t.Errorf("saving gave %v, and the notes are %q", err, notes)
	}
	must(t, os.RemoveAll(r.path))
	r.restart().want("finished: B", "finished: A")

	must(t, errors.Join(r.Close(), os.Remove(r.path), os.Mkdir(r.path, 0o700)))
	if notes := r.restart().list().Notes; len(notes) != 1 || !strings.Contains(notes[0], "kept as "+r.path+".unreadable") {
		t.Errorf("the notes are %q", notes)
	}
	r.finishes("c", "C").restart().want("finished: C")
}

func TestFindCompletesAKey(t *testing.T) {
	t.Parallel()
	r := newRig(t).finishes("ab", "").finishes("abc", "").finishes("abd", "").finishes("xyz", "1").finishes("xyz", "2")
	r.report(model.SessionKey{Agent: "codex", ID: "abd"}, model.Event{Kind: model.EventDone}).restart()
	for key, want := range map[model.SessionKey]string{
		{ID: "x"}: "claude:xyz", {ID: "ab"}: "claude:ab", {ID: "codex:abd"}: "codex:abd", {Agent: "claude", ID: "abd"}: "claude:abd",
		{Agent: "claude", ID: "x"}: "", {ID: "q"}: "", {}: "",
		{ID: "a"}: `invalid: "a" is the start of 4 sessions on the timeline; give more of the id`, {ID: "abd"}: `invalid: 2 agents had a session "abd"; write it as AGENT:ID`,
	} {
		var got string
		switch past, found, err := r.Find(key); {
		case err != nil:
			got = err.Error()
		case found && past == timeline.Past{Key: past.Key, Cwd: "/src/" + string(past.Key.ID), Transcript: "/logs/" + want}:
			got = past.Key.Qualified()
		case found:
			got = fmt.Sprint(past)
		}
		if got != want {
			t.Errorf("%v gave %q, want %q", key, got, want)
		}
	}
}
