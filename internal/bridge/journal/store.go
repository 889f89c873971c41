package journal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
)

var errNotOpen = errors.New("the journal is not open")

// store keeps a sound journal open at a path, whatever happens to its files.
// Anyone may call read. The rest is for the writer alone.
type store struct {
	path string
	// folder is kept open to tell it from a new one of the same name, which belongs to another bridge.
	folder *os.File
	// rebuilt is told what to say to the person about each recovery.
	rebuilt func(text string)
	// progress is told how far a migration has come.
	progress func(text string)
	// spare are handles on the open file that cannot be closed before it is, or its locks would go with them.
	spare []*os.File

	// mu is taken for writing only to change the connections.
	mu      sync.RWMutex
	current *connections // nil while the file cannot be opened
}

func (s *store) read(kind readKind, query func(*connection) error) error {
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
		err = createPrivate(s.path)
	}
	if err == nil {
		err = s.reopen()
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

// reopen changes to the files that are now at the path. Look-ups wait for it, so
// whatever needs a sync must be done before. If the old file is to be kept as it is,
// it must have been moved: SQLite then leaves it alone as it closes.
func (s *store) reopen() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = s.closeCurrentLocked() // all that it had is in the file that is opened next
	s.current, err = openConnections(s.path, s.progress)
	return describe("open "+s.path, err)
}

// reopenMainFile is reopen for a main file that has everything, and whose side files
// have just been removed. It tries twice, since other programs can get in between:
// one may delete a new side file, and a reader that still has the old log open
// builds an index of it, which makes the new log read as damaged.
func (s *store) reopenMainFile() error {
	err := s.reopen()
	if err == nil || isMissing(s.path) {
		return err
	}
	if errors.Is(err, ErrDamaged) {
		if err := removeSideFiles(s.path); err != nil {
			return err
		}
	}
	return s.reopen()
}

func (s *store) closeCurrentLocked() error {
	old := s.current
	if s.current = nil; old == nil {
		return nil
	}
	return old.close()
}

func (s *store) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.closeCurrentLocked()
	for _, file := range append(s.spare, s.folder) {
		file.Close()
	}
	return err
}

// isSound reports whether the journal is open with nothing to repair.
func (s *store) isSound() bool { return s.current != nil && s.current.fault() == noFault }

// isAbandoned reports whether someone has cleared the open journal out of its folder.
func (s *store) isAbandoned() bool { return s.current != nil && s.current.files.areBothGone() }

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
	if found == sideFilesGone && s.saveLog() == nil {
		return s.reopenWithNewLog(ctx)
	}
	return s.rebuild(ctx, s.current.files.openFiles, found)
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

// reopenWithNewLog keeps the main file readable while it is closed, since whoever
// deleted the log may be about to delete that too.
func (s *store) reopenWithNewLog(ctx context.Context) error {
	old := s.current.files.openFiles
	s.current.files = nil
	err := s.reopenMainFile()
	if err == nil {
		s.spare = append(s.spare, old.main)
		old.log.Close()
		return nil
	}
	defer old.close()
	if isMissing(s.path) {
		return s.rebuild(ctx, old, removed)
	}
	return err
}

// rebuild copies what can be read to a new file, and puts that in the old one's place.
func (s *store) rebuild(ctx context.Context, old openFiles, cause fault) error {
	kept, err := writeDraft(ctx, old)
	if err != nil {
		return fmt.Errorf("%s, and could not be rebuilt: %w", cause.describe(s.path), err)
	}
	aside, err := installDraft(old, cause)
	_ = s.folder.Sync() // some file systems cannot sync a folder
	if err == nil {
		err = s.reopenMainFile()
	}
	if err == nil || aside != "" {
		s.rebuilt(recoveryText(cause, kept, aside))
	}
	return err
}
