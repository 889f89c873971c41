package work

import (
	"reflect"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// maxFiles is how many changed files a session's work lists.
const maxFiles = 50

// changes are what git last said of a session's folder.
type changes struct {
	// stat is nil if git has not been asked, or could tell nothing.
	stat  *model.DiffStat
	files []model.FileDiff
	notes []string
	// current says that no edit or turn has ended since the last count began.
	current bool
	// pending is how many counts have yet to come.
	pending int
	// order is that of the count that they come from.
	order int64
}

// count is what came of one run of git.
type count struct {
	// order says when it began, among all counts. One that began later misses no change that an earlier one saw.
	order int64
	diff  model.Diff
	err   error
}

// set keeps the figures and the first files of a count, and nothing that would keep its patches in memory.
func (c *changes) set(got count) {
	if c.order, c.stat, c.files = got.order, nil, nil; got.err != nil {
		c.notes = []string{got.err.Error()}
		return
	}
	diff := got.diff
	c.stat, c.notes = new(diff.Stat()), diff.Notes
	for _, file := range diff.Files[:min(len(diff.Files), maxFiles)] {
		file.Path, file.OldPath, file.Patch, file.Digest = strings.Clone(file.Path), strings.Clone(file.OldPath), nil, ""
		c.files = append(c.files, file)
	}
}

// BeginDiff is called before git makes a session's whole diff for a client. Give that to note, so that the row agrees with it.
func (t *Tracker) BeginDiff(key model.SessionKey) (note func(model.Diff)) {
	order := t.counter.begun.Add(1)
	return func(diff model.Diff) {
		t.takeCount(count{order: order, diff: diff}, func() *session { return t.sessionLocked(key) })
	}
}

// Recount has a session's changes counted again, after something other than its agent has changed them. It never waits.
func (t *Tracker) Recount(key model.SessionKey) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.sessions[key]; s != nil && s.listed {
		t.countLocked(s)
	}
}

func (t *Tracker) endTurnLocked(s *session) {
	if s.inTurn {
		s.inTurn = false
		t.countLocked(s)
	}
}

// countLocked has git count a session's changes as they are from now on.
func (t *Tracker) countLocked(s *session) {
	arrived := func() *session {
		s.changes.pending--
		s.wakeWaiters()
		return s
	}
	if s.changes.current = true; s.cwd == "" {
		s.changes.notes = []string{"the session has not said which folder it works in"}
	} else if t.counter.count(s.cwd, func(got count) { t.takeCount(got, arrived) }) {
		s.changes.pending++
	}
}

// takeCount gives a count to the session that whose returns under the lock, unless that has a newer one.
func (t *Tracker) takeCount(got count, whose func() *session) {
	t.mu.Lock()
	s := whose()
	before := s.changes
	if got.order > before.order {
		s.changes.set(got)
	}
	isNews := !s.changes.equal(before)
	if isNews {
		t.reviseLocked(s)
	}
	t.mu.Unlock()
	if isNews {
		t.options.Changed([]model.SessionKey{s.key})
	}
}

// equal reports whether two counts say the same.
func (c *changes) equal(other changes) bool {
	return reflect.DeepEqual(changes{stat: c.stat, files: c.files, notes: c.notes}, changes{stat: other.stat, files: other.files, notes: other.notes})
}
