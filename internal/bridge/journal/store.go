package journal

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
)

// A journal up to this size is checked before it opens. A larger one is checked
// a little later, so that a long history does not delay the first frame.
const quickCheckBytes = 1 << 20

var errNotOpen = errors.New("the journal is not open")

// store keeps a sound journal open at a path, whatever happens to its files.
// Anyone may call read. The rest is for the writer alone.
type store struct {
	path string
	// folder is kept open to tell it from a new one of the same name, which belongs to another bridge.
	folder *os.File
	// rebuilt is told what to say to the person about each recovery.
	rebuilt func(text string)

	// mu is taken for writing only to change the attachment.
	mu      sync.RWMutex
	current *attachment // nil while the file cannot be opened
}

func (s *store) read(kind readKind, query func(*sql.Conn) error) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.current == nil {
		return errNotOpen
	}
	return s.current.read(kind, query)
}

// open creates the journal if there is none, and recovers it if it is damaged.
func (s *store) open(ctx context.Context) error {
	if err := resumeRebuild(s.path); err != nil {
		return err
	}
	err := inspect(ctx, s.path)
	if err == nil {
		err = s.reopen(func() error { return createPrivate(s.path) })
	}
	if !errors.Is(err, ErrDamaged) {
		return err
	}
	files, openErr := openRaw(s.path)
	if openErr != nil {
		return errors.Join(err, openErr)
	}
	defer files.close()
	return s.rebuild(ctx, files, damaged)
}

// inspect looks for a newer format and for damage, and changes nothing.
func inspect(ctx context.Context, path string) error {
	size := sizeOf(path)
	if size == 0 && !isMissing(path) && sizeOf(path+logSuffix) > 0 { // SQLite would delete the log
		return fmt.Errorf("%w: it is empty", ErrDamaged)
	}
	if size <= quickCheckBytes {
		return Check(ctx, path)
	}
	db, err := openReadOnly(path)
	if db != nil {
		db.Close()
	}
	return err
}

// reopen runs prepare and opens the journal again, while look-ups wait. The old
// attachment is closed after prepare, so that SQLite finds its file moved and leaves it alone.
func (s *store) reopen(prepare func() error) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := prepare(); err != nil {
		return err
	}
	_ = s.detachLocked() // all that it had is in the file that is opened next
	s.current, err = attach(s.path)
	return describe("open "+s.path, err)
}

func (s *store) detachLocked() error {
	old := s.current
	if s.current = nil; old == nil {
		return nil
	}
	return old.close()
}

func (s *store) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.folder.Close()
	return s.detachLocked()
}

// isSound reports whether the journal is open with nothing to repair.
func (s *store) isSound() bool { return s.current != nil && s.current.fault() == noFault }

// isDisplaced reports whether the open file is no longer the one at the path.
func (s *store) isDisplaced() bool { return s.current != nil && !isAt(s.path, s.current.files.main) }

// repair makes the journal sound, and keeps all that was committed to it and can be read.
func (s *store) repair(ctx context.Context) error {
	if folder := filepath.Dir(s.path); !isAt(folder, s.folder) {
		return fmt.Errorf("%s has been removed", folder)
	}
	if s.current == nil {
		return s.open(ctx)
	}
	found := s.current.fault()
	if found == noFault {
		return nil
	}
	if found == sideFilesGone {
		if err := s.reopen(s.saveLog); err == nil || s.current == nil {
			return err
		}
	}
	return s.rebuild(ctx, s.current.files, found)
}

// saveLog copies a deleted log into the main file, and clears the way for a new log.
func (s *store) saveLog() error {
	// A log that another program began meanwhile was written without ours, and must not be applied.
	if log := s.path + logSuffix; sizeOf(log) > 0 && !isAt(log, s.current.files.log) {
		if err := os.Rename(log, asidePath(s.path)+logSuffix); err != nil {
			return err
		}
	}
	if err := s.current.copyLog(copyAll); err != nil {
		return err
	}
	return removeSideFiles(s.path)
}

// rebuild copies what can be read to a new file, and puts that in the old one's place.
func (s *store) rebuild(ctx context.Context, old openFiles, cause fault) error {
	kept, err := writeDraft(ctx, old)
	if err != nil {
		return fmt.Errorf("%s, and could not be rebuilt: %w", cause.describe(s.path), err)
	}
	var aside string
	err = s.reopen(func() (err error) {
		aside, err = installDraft(old, cause)
		_ = s.folder.Sync() // some file systems cannot sync a folder
		return err
	})
	if err == nil || aside != "" {
		s.rebuilt(recoveryText(cause, kept, aside))
	}
	return err
}
