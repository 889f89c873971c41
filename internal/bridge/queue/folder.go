package queue

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/model"
)

const (
	fileSuffix    = ".json"
	damagedSuffix = ".damaged"
	// maxFileBytes has room for the most text, each byte of which JSON may spell in six.
	maxFileBytes = 7 * MaxMessages * MaxTextBytes
)

// folder has a file for each session with messages. It is made when the first is.
type folder string

// file is a stored format: add fields freely, and rename none.
type file struct {
	Session  Session `json:"session"`
	Messages List    `json:"messages"`
}

// path is by a hash, since an id can be any text.
func (f folder) path(key model.SessionKey) string {
	sum := sha256.Sum256([]byte(key.Qualified()))
	return filepath.Join(string(f), fmt.Sprintf("%x", sum[:12])+fileSuffix)
}

// readAll sets damaged files aside. It tells of them at every start, until somebody deletes them.
func (f folder) readAll() (files []file, problem error) {
	entries, err := os.ReadDir(string(f))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the queued messages: %w", err)
	}
	var damaged []string
	for _, entry := range entries {
		switch path := filepath.Join(string(f), entry.Name()); filepath.Ext(path) {
		case damagedSuffix:
			damaged = append(damaged, path)
		case fileSuffix:
			if saved, ok := f.read(path); ok {
				files = append(files, saved)
			} else {
				damaged = append(damaged, setAside(path))
			}
		}
	}
	if len(damaged) > 0 {
		problem = fmt.Errorf("some queued messages could not be read, and will not be delivered; look in %s, delete it, then run `agenttui bridge stop`", strings.Join(damaged, " and "))
	}
	return files, problem
}

func (f folder) read(path string) (saved file, ok bool) {
	data, err := safefile.ReadFile(path, maxFileBytes)
	if err != nil || json.Unmarshal(data, &saved) != nil {
		return file{}, false
	}
	ids := map[model.MessageID]int{}
	isBroken := func(m Message) bool {
		ids[m.ID]++ // a second message with an id would not be marked as it goes, and so would go twice
		_, badTime := m.Sent.MarshalJSON()
		return badTime != nil || m.ID == "" || m.State == "" || m.Text == "" || ids[m.ID] > 1
	}
	return saved, f.path(saved.Session.Key) == path && len(saved.Messages) > 0 && !slices.ContainsFunc(saved.Messages, isBroken)
}

// setAside keeps the next write from replacing a file, and returns where it is now.
func setAside(path string) string {
	kept := fmt.Sprintf("%s.%d%s", path, time.Now().UnixMilli(), damagedSuffix)
	if os.Rename(path, kept) != nil {
		return path
	}
	return kept
}

// write costs one fsync. A power cut may bring back the file before, but it ends the agents too, so nothing is delivered twice.
func (f folder) write(saved file) error {
	path := f.path(saved.Session.Key)
	if len(saved.Messages) == 0 {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	data, err := json.Marshal(saved)
	if err != nil {
		return err
	}
	return safefile.Replace(path, append(data, '\n'))
}

// writeDurably also syncs the folder, so that the file keeps its name.
func (f folder) writeDurably(saved file) error {
	switch err := os.Mkdir(string(f), 0o700); {
	case err == nil:
		syncFolder(filepath.Dir(string(f)))
	case !errors.Is(err, fs.ErrExist):
		return err
	}
	if err := f.write(saved); err != nil {
		return err
	}
	syncFolder(string(f))
	return nil
}

// syncFolder ignores a failure, since some file systems cannot sync a folder, and the write has happened.
func syncFolder(dir string) { _ = safefile.Sync(dir) }
