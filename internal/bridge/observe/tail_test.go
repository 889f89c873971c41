package observe

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/agent/claude"
	"github.com/agenttui/agenttui/model"
)

const transcript = "config/projects/p/s.jsonl"

func title(text string) string { return `{"type":"custom-title","customTitle":"` + text + "\"}\n" }

func result(id, output string, at time.Time) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":[{"type":"tool_result","content":"%s","tool_use_id":%q}]},"timestamp":%q}`+"\n",
		output, id, at.Format(time.RFC3339Nano))
}

func ran(id string) string { return result(id, "ok", time.Now()) }

func (r *rig) follow(session, name string) {
	r.Follow(model.SessionKey{ID: model.SessionID(session)}, claude.Adapter{}, r.at(name))
}

// wantEvents checks the very next events, by their titles and tool-use ids.
func (r *rig) wantEvents(names ...string) {
	r.tb.Helper()
	for _, want := range names {
		if event := receive(r.tb, r.events); cmp.Or(event.Facts.Name, string(event.Call.ID)) != want {
			r.tb.Fatalf("got %+v, want %s", event, want)
		}
	}
}

func TestHistoryGivesOnlyFacts(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	torn, old, misdated := ran("torn"), result("old", "ok", time.Now().Add(-time.Second)), result("misdated", "ok", time.Now().Add(time.Hour))
	r.write(transcript, old+misdated+title("named")+old+torn[:30])
	r.follow("s", transcript)
	r.wantEvents("named")
	r.append(transcript, torn[30:]+ran("new"))
	r.wantEvents("torn", "new")
}

func TestWhatIsWrittenWhileTheObserverIsBusyIsNotHistory(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.events = make(chan model.Event) // the sink blocks until the test takes each event
	r.write("busy", title("first")+title("second"))
	r.follow("busy", "busy")
	r.wantEvents("first")

	r.write(transcript, result("old", "ok", time.Now().Add(-time.Second)))
	r.follow("s", transcript)
	r.append(transcript, ran("new"))
	r.wantEvents("second", "new")
}

func TestATornLineWaitsForItsEnd(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.follow("s", transcript)
	torn := ran("second")
	r.append(transcript, ran("first")+"garbage\n"+torn[:30])
	r.wantEvents("first")
	r.append(transcript, torn[30:])
	r.wantEvents("second")
}

func TestAHugeTranscriptIsReadFromNearItsEnd(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write(transcript, title("early"))
	r.must(os.Truncate(r.at(transcript), 8<<30))
	r.append(transcript, "\n"+title("late"))
	r.follow("s", transcript)
	r.wantEvents("late")
	r.append(transcript, result("giant", strings.Repeat("x", 8*turnBytes), time.Now())+ran("after"))
	r.wantEvents("giant", "after")
}

func TestARewrittenTranscriptIsNotReplayed(t *testing.T) {
	t.Parallel()
	for name, rewrite := range map[string]func(*rig, string){
		"renamed over": func(r *rig, content string) { r.replace(transcript, content) },
		"truncated":    func(r *rig, content string) { r.write(transcript, content) },
		"made again":   func(r *rig, content string) { r.must(os.RemoveAll(r.at("config"))); r.write(transcript, content) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.follow("s", transcript)
			seen := ran("seen")
			r.append(transcript, seen)
			r.wantEvents("seen")
			rewrite(r, title("rewritten")+seen+ran("unseen"))
			r.wantEvents("rewritten", "unseen")
			r.append(transcript, ran("later"))
			r.wantEvents("later")
		})
	}
}

func TestAPipeInPlaceOfATranscriptBlocksNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.must(syscall.Mkfifo(r.at("pipe"), 0o600))
	r.write(transcript, title("other"))
	r.follow("piped", "pipe")
	r.follow("s", transcript)
	r.wantEvents("other")
	r.replace("pipe", ran("a file at last"))
	r.wantEvents("a file at last")
}

func TestFollowKeepsToTheFileThatExists(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write(transcript, title("named"))
	r.must(os.Symlink("config/projects/p", r.at("alias")))
	r.follow("s", "a/guess.jsonl")
	r.follow("s", transcript)
	r.wantEvents("named")
	r.follow("s", "a/guess.jsonl")
	r.follow("s", "alias/s.jsonl")
	r.append(transcript, ran("once"))
	r.wantEvents("once")
}

func TestUnfollowLeavesOthersOnTheSameFile(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write(transcript, "")
	r.must(os.Symlink("config/projects/p", r.at("alias")))
	r.follow("leaves", transcript)
	r.follow("stays", "alias/s.jsonl")
	r.append(transcript, ran("both"))
	r.wantEvents("both", "both")
	r.Unfollow(model.SessionKey{ID: "leaves"})
	for range 3 {
		r.append(transcript, ran("one"))
		if got := receive(t, r.events).Session.ID; got != "stays" {
			t.Fatalf("got an event for %s", got)
		}
	}
}

// followMany follows n transcripts, of which half are yet to be written.
func (r *rig) followMany(n int) {
	for i := range n {
		name := "projects/" + strconv.Itoa(i)
		if i%2 == 0 {
			r.write(name, "")
		}
		r.follow(name, name)
	}
}

func TestAThousandSessionsShareAFewGoroutines(t *testing.T) {
	r := newRig(t)
	before := runtime.NumGoroutine()
	r.followMany(1000)
	for i := range 1000 {
		r.append("projects/"+strconv.Itoa(i), ran("t"))
	}
	heard := map[model.SessionKey]bool{}
	for range 1000 {
		heard[receive(t, r.events).Session] = true
	}
	if added := runtime.NumGoroutine() - before; len(heard) != 1000 || added > 5 {
		t.Errorf("heard from %d sessions, with %d more goroutines", len(heard), added)
	}
}

// BenchmarkAppendToEvent is the delay from a write to its report, among 1,000 followed sessions.
func BenchmarkAppendToEvent(b *testing.B) {
	r := newRig(b)
	r.followMany(1000)
	line := ran("t")
	for b.Loop() {
		r.append("projects/0", line)
		<-r.events
	}
}
