package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// SQLite keeps a write-ahead log, and an index of it, beside the database.
const (
	logSuffix   = "-wal"
	indexSuffix = "-shm"
	// draftSuffix names the new file while a journal is being rebuilt.
	draftSuffix = ".new"
	asideInfix  = ".damaged-"
)

// openFiles are our own handles on a database and its log, through which both
// can still be read once they are deleted. Close them only after SQLite has closed its
// own, since closing any handle drops all of this process's locks on the file.
type openFiles struct {
	path      string
	main, log *os.File // log is nil if there was none
}

func openRaw(path string) (openFiles, error) {
	main, err := os.Open(path)
	if err != nil {
		return openFiles{}, err
	}
	log, err := os.Open(path + logSuffix)
	if ignoreMissing(err) != nil {
		main.Close()
		return openFiles{}, err
	}
	return openFiles{path: path, main: main, log: log}, nil
}

func (f openFiles) close() {
	f.main.Close()
	f.log.Close()
}

// isAt reports whether a path still leads to an open file.
func isAt(path string, file *os.File) bool {
	info, err := file.Stat()
	return err == nil && isSame(path, info)
}

func isSame(path string, info fs.FileInfo) bool {
	present, err := os.Stat(path)
	return err == nil && os.SameFile(present, info)
}

// sizeOf is 0 for a missing file.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// createPrivate makes an empty file unless there is one. SQLite gives its side files the same mode.
func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

func removeSideFiles(path string) error {
	return errors.Join(ignoreMissing(os.Remove(path+logSuffix)), ignoreMissing(os.Remove(path+indexSuffix)))
}

// asidePath returns a free name under which to keep a file that is in the journal's place.
func asidePath(path string) string {
	for at := time.Now().UTC(); ; at = at.Add(time.Millisecond) {
		aside := path + asideInfix + at.Format("20060102T150405.000")
		if _, err := os.Lstat(aside); err != nil {
			return aside
		}
	}
}

// KeptAside lists the files that were set aside from the journal at path, oldest first.
func KeptAside(path string) ([]string, error) {
	entries, err := os.ReadDir(filepath.Dir(path))
	if ignoreMissing(err) != nil {
		return nil, fmt.Errorf("list the journals that were set aside: %w", err)
	}
	var kept []string
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, filepath.Base(path)+asideInfix) && !strings.HasSuffix(name, logSuffix) && !strings.HasSuffix(name, indexSuffix) {
			kept = append(kept, filepath.Join(filepath.Dir(path), name))
		}
	}
	return kept, nil
}
