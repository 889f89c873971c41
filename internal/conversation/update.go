package conversation

import (
	"cmp"
	"os"
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// updateBytes is how much one Update reads. It finishes the line that passes this.
const updateBytes = 1 << 20

// progress is how far a session's files have been read, and what they come to.
type progress struct {
	places   map[string]*place
	activity activity
	calls    callPairs
	tasks    taskList
	usage    usage
	limits   []model.PlanLimit
}

// place is how far one file has been read.
type place struct {
	cursor model.Cursor
	// searched is how far the next line is known to have no end, so that a huge one is not searched again as it grows.
	searched int64
	// size and modified are the file's when it was last read to its end.
	size     int64
	modified time.Time
	replies  openKeys
}

// update is one call of Update.
type update struct {
	*progress
	decoder   agent.ConversationDecoder
	budget    int
	changed   bool
	rewritten bool
}

// Update reads a bounded piece of what has been added, subagents' files included. changed
// says that the conversation has grown, and more that Update should be called again.
func (t *Transcript) Update() (changed, more bool, err error) {
	u := update{progress: &t.read, decoder: t.decoder, budget: updateBytes}
	if err := u.follow(t.path, false); err != nil {
		return u.changed, false, err
	}
	if lister, ok := t.decoder.(agent.SubagentLister); ok && u.budget > 0 {
		for _, path := range lister.SubagentTranscripts(t.path) {
			if u.budget > 0 {
				_ = u.follow(path, true) // one subagent's file is no reason to lose the rest, and its page says what is wrong
			}
		}
	}
	if u.rewritten {
		t.read = progress{}
		return true, true, nil
	}
	return u.changed, u.budget <= 0, nil
}

func (u *update) follow(path string, ofSubagent bool) error {
	at := u.placeOf(path)
	if info, err := os.Stat(path); err == nil && info.Size() == at.size && info.ModTime().Equal(at.modified) {
		return nil
	}
	f, err := openFile(path)
	if err != nil {
		return err
	}
	defer f.Close()
	offset, fits := f.offsetOf(at.cursor)
	if at.cursor != "" && (!fits || at.searched > f.size) {
		u.rewritten = true
		return nil
	}
	r := reader{file: f, decoder: u.decoder, detail: agent.Brief, ofSubagent: ofSubagent}
	for u.budget > 0 {
		end, found := f.endOfLine(max(offset, at.searched))
		if !found {
			if f.err == nil {
				at.size, at.modified = f.size, f.modified
			}
			if f.err == nil && (span{offset, f.size}).isHuge() {
				at.searched = f.size
			}
			break
		}
		l := r.read(span{offset, end})
		if f.err != nil {
			break
		}
		u.take(l, at, ofSubagent)
		offset, u.budget = end, u.budget-l.weight()
	}
	at.cursor = f.cursor(offset)
	return f.err
}

func (p *progress) placeOf(path string) *place {
	if p.places == nil {
		p.places = map[string]*place{}
	}
	if p.places[path] == nil {
		p.places[path] = &place{}
	}
	return p.places[path]
}

func (u *update) take(l line, at *place, ofSubagent bool) {
	u.changed = u.changed || len(l.Steps) > 0 || len(l.Results) > 0 || len(l.Limits) > 0 || l.Tokens != nil || l.problem != ""
	if l.Tokens != nil {
		u.usage.add(*l.Tokens, &at.replies, ofSubagent)
	}
	if ofSubagent {
		return
	}
	u.usage.model = cmp.Or(l.Model, u.usage.model)
	if len(l.Limits) > 0 {
		u.limits = l.Limits
		for i := range u.limits {
			u.limits[i].Reported = l.At
		}
	}
	if l.StartsTurn {
		u.activity.startTurn()
	}
	for _, step := range l.Steps {
		u.activity.add(step)
		if step.Tasks != nil && step.Tasks.AtOnce {
			u.tasks.apply(*step.Tasks, "")
		}
	}
	for _, pair := range u.calls.match(l.Entry) {
		call := withResult(pair.step, pair.result, true)
		u.activity.finish(call)
		if change := pair.step.Tasks; change != nil && !change.AtOnce && call.Result == model.ResultRan {
			u.tasks.apply(*change, pair.result.Task)
		}
	}
}

// Summary is as of the last Update, and must not be called during one. The caller may keep it.
func (t *Transcript) Summary() Summary {
	summary := t.read.activity.summary()
	summary.Tasks, summary.Usage, summary.Limits = t.read.tasks.list(), t.read.usage.total(), slices.Clone(t.read.limits)
	return summary
}
