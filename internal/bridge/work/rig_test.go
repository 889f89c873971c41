package work_test

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/work"
	"github.com/agenttui/agenttui/internal/conversation"
	"github.com/agenttui/agenttui/model"
)

// These are how long the fakes take, by the clock of a synctest bubble.
const (
	pieceTime = 10 * time.Millisecond
	gitTime   = 100 * time.Millisecond
)

// rig is a tracker whose transcripts and git are fakes that count their calls.
type rig struct {
	*work.Tracker

	mu          sync.Mutex
	transcripts map[string]*transcript
	diff        model.Diff
	gitError    error
	// counted are the folders that git was run in, and mostAtOnce how many it ran in together.
	counted             []string
	running, mostAtOnce int
	told                map[model.SessionKey]int
}

// transcript has pieces left to read, and then comes to summary. The rig's lock guards it.
type transcript struct {
	rig           *rig
	pieces, reads int
	summary       conversation.Summary
	err           error
}

func withRig(t *testing.T, test func(*testing.T, *rig)) {
	t.Helper()
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{transcripts: map[string]*transcript{}, told: map[model.SessionKey]int{}}
		r.Tracker = work.New(work.Options{Open: r.open, Stat: r.stat, Changed: r.changed})
		defer r.Close()
		test(t, r)
	})
}

func (r *rig) locked(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do()
}

func (r *rig) open(_ model.Agent, path string) (found work.Transcript, ok bool) {
	r.locked(func() { found, ok = r.transcripts[path] })
	return found, ok
}

func (r *rig) stat(ctx context.Context, folder string) (diff model.Diff, err error) {
	r.locked(func() {
		r.counted, r.running = append(r.counted, folder), r.running+1
		diff, err, r.mostAtOnce = r.diff, r.gitError, max(r.mostAtOnce, r.running)
	})
	defer r.locked(func() { r.running-- })
	select {
	case <-time.After(gitTime):
		return diff, err
	case <-ctx.Done():
		return model.Diff{}, ctx.Err()
	}
}

func (r *rig) changed(keys []model.SessionKey) {
	r.locked(func() {
		for _, key := range keys {
			r.told[key]++
		}
	})
}

func (f *transcript) Update() (changed, more bool, err error) {
	time.Sleep(pieceTime)
	f.rig.locked(func() {
		changed, f.pieces, f.reads = f.pieces > 0, max(f.pieces-1, 0), f.reads+1
		more, err = f.pieces > 0, f.err
	})
	return changed, more, err
}

func (f *transcript) Summary() (summary conversation.Summary) {
	f.rig.locked(func() { summary = f.summary })
	return summary
}

func (f *transcript) Page(model.ConversationQuery) (page model.Conversation, err error) {
	f.rig.locked(func() { page.Items, err = []model.Item{{Kind: model.ItemReply, Text: f.summary.Reply}}, f.err })
	return page, err
}

func keyOf(id string) model.SessionKey {
	return model.SessionKey{Agent: "claude", ID: model.SessionID(id)}
}

// subjectOf gives each session a folder that does not exist, and so is a working tree of its own.
func subjectOf(id string) work.Subject {
	return work.Subject{Key: keyOf(id), Cwd: "/nonexistent/" + id, Transcript: id}
}

// write gives a session's transcript more pieces, and a new summary.
func (r *rig) write(id string, pieces int, summary conversation.Summary) (f *transcript) {
	r.locked(func() {
		if r.transcripts[id] == nil {
			r.transcripts[id] = &transcript{rig: r}
		}
		f = r.transcripts[id]
		f.pieces, f.summary = f.pieces+pieces, summary
	})
	return f
}

func (r *rig) observe(id string, states ...model.State) {
	for _, state := range states {
		r.Observe(model.Session{Agent: "claude", ID: model.SessionID(id), State: state, Cwd: subjectOf(id).Cwd}, id)
	}
}

func (r *rig) hear(id string, event model.Event) {
	event.Session = keyOf(id)
	r.Hear(event)
}

func (r *rig) row(id string) model.Session {
	return r.Complete(model.Session{Agent: "claude", ID: model.SessionID(id)})
}

func (r *rig) setLines(added int) {
	r.locked(func() {
		r.diff, r.gitError = model.Diff{Files: []model.FileDiff{{Path: "total.go", Added: added}}}, nil
	})
}

// settle lets an hour pass on the bubble's clock.
func settle() {
	time.Sleep(time.Hour)
	synctest.Wait()
}

func (r *rig) wantCounts(t *testing.T, when string, want int) {
	t.Helper()
	settle()
	r.locked(func() {
		if len(r.counted) != want {
			t.Errorf("%s, git has run in %q, want %d runs", when, r.counted, want)
		}
	})
}
