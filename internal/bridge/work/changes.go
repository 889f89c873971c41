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
}

// set keeps the counts and the first files of a diff, and nothing that would keep its patches in memory.
func (c *changes) set(diff model.Diff) {
	c.stat, c.files, c.notes = new(diff.Stat()), nil, diff.Notes
	for _, file := range diff.Files[:min(len(diff.Files), maxFiles)] {
		file.Path, file.OldPath, file.Patch, file.Digest = strings.Clone(file.Path), strings.Clone(file.OldPath), nil, ""
		c.files = append(c.files, file)
	}
}

// NoteDiff takes a session's whole diff that was made for a client, so that the row agrees with it.
func (t *Tracker) NoteDiff(key model.SessionKey, diff model.Diff) {
	t.mu.Lock()
	s := t.sessionLocked(key)
	before := s.changes
	s.changes.set(diff)
	isNews := !s.changes.equal(before)
	if isNews {
		t.reviseLocked(s)
	}
	t.mu.Unlock()
	if isNews {
		t.options.Changed([]model.SessionKey{key})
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
	if s.changes.current = true; s.cwd == "" {
		s.changes.notes = []string{"the session has not said which folder it works in"}
	} else if t.counter.count(s.cwd, func(diff model.Diff, err error) { t.counted(s, diff, err) }) {
		s.changes.pending++
	}
}

func (t *Tracker) counted(s *session, diff model.Diff, err error) {
	t.mu.Lock()
	before := s.changes
	if s.changes.pending--; err != nil {
		s.changes.stat, s.changes.files, s.changes.notes = nil, nil, []string{err.Error()}
	} else {
		s.changes.set(diff)
	}
	isNews := !s.changes.equal(before)
	if isNews {
		t.reviseLocked(s)
	}
	s.wakeWaiters()
	t.mu.Unlock()
	if isNews {
		t.options.Changed([]model.SessionKey{s.key})
	}
}

// equal reports whether two counts say the same.
func (c *changes) equal(other changes) bool {
	return reflect.DeepEqual(changes{stat: c.stat, files: c.files, notes: c.notes}, changes{stat: other.stat, files: other.files, notes: other.notes})
}
