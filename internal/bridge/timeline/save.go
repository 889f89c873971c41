package timeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
)

// backlog is what the file has yet to be given.
type backlog struct {
	lines []line
	// rewrite says that the file must be written afresh, and isNew that there is none yet.
	rewrite, isNew bool
	// failure is why the last write failed, if it did.
	failure error
}

// load takes up the file. With none, the timeline begins now, and what the journal has is not news.
func (l *Log) load() {
	damaged, err := l.file.read(func(stored line) {
		if stored.Look != nil {
			l.look = *stored.Look
		}
		if turn := stored.Turn; turn != nil {
			turn.Muted = l.isMuted(turn)
			l.entries.putTurn(turn)
			l.latest = max(l.latest, turn.Cursor)
		}
	})
	switch {
	case errors.Is(err, fs.ErrNotExist):
		l.look, l.backlog.isNew = look{At: l.opened, Through: cursorAt(l.opened)}, true
	case err != nil:
		l.noteLoss(fmt.Sprintf("Earlier turns are missing, as %s cannot be read (%v). %s", l.file.path, err, l.file.setAside()))
	case damaged > 0:
		l.noteLoss(fmt.Sprintf("Some turns may be missing: %s was damaged, and %d of its lines could not be read.", l.file.path, damaged))
	}
	// No cursor is zero, which a client gives to mean the last look.
	l.look.Through = max(l.look.Through, 1)
	l.latest = max(l.latest, l.look.Through)
	if len(l.entries.turns) > 0 {
		l.recountLocked()
	}
}

func (l *Log) noteLoss(note string) {
	l.notes = append(l.notes, note)
	l.options.Dropped(note)
	l.rewriteLocked()
}

func (l *Log) stageLocked(next line) {
	if l.backlog.lines = append(l.backlog.lines, next); len(l.backlog.lines) > maxTurns {
		l.backlog.lines, l.backlog.rewrite = nil, true // the disk is stuck, and memory must not grow with that
	}
	l.wakeSaver()
}

func (l *Log) rewriteLocked() {
	l.backlog.rewrite = true
	l.wakeSaver()
}

func (l *Log) wakeSaver() {
	select {
	case l.unsaved <- struct{}{}:
	default:
	}
}

func (l *Log) keepSaved(ctx context.Context) {
	for {
		select {
		case <-l.unsaved:
			_ = l.Save() // each listing tells of a failure, and the next change tries again
		case <-ctx.Done():
			return
		}
	}
}

// Save writes whatever the file has yet to be given.
func (l *Log) Save() error {
	l.saving.Lock()
	defer l.saving.Unlock()
	l.mu.Lock()
	due := l.backlog
	l.backlog.lines, l.backlog.rewrite = nil, false
	whole := []line{{Look: new(l.look)}}
	for _, turn := range l.entries.turns {
		whole = append(whole, line{Turn: turn})
	}
	l.mu.Unlock()

	rewrite := due.rewrite || due.failure != nil
	if !rewrite && len(due.lines) == 0 {
		return nil
	}
	var err error
	if rewrite || l.file.add(due.lines) != nil {
		err = l.file.replace(whole)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.backlog.failure, l.backlog.isNew = err, false
	return err
}
