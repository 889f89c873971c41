// Package names keeps what operators call sessions, in a file in the bridge's folder.
package names

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/model"
)

const (
	// MaxLength is the most characters in a name.
	MaxLength = 80
	// maxNames is how many are kept. A name outlasts its row, since the session may be resumed.
	maxNames     = 1000
	maxFileBytes = 4 << 20
)

// entry is one element of the file's list, which is oldest first.
type entry struct {
	model.SessionKey
	Name string `json:"name"`
}

// List is the names in one folder. It is safe for concurrent use. Only [Open] and [List.Set] wait for the disk.
type List struct {
	path   string
	saving sync.Mutex
	names  atomic.Pointer[map[model.SessionKey]string]
}

// Open reads a folder's names, and changes nothing. With an error the list is empty, and still usable.
func Open(folder string) (*List, error) {
	l := &List{path: filepath.Join(folder, "names.json")}
	entries, err := l.read()
	l.keep(entries)
	return l, err
}

// Of returns a session's name, or "".
func (l *List) Of(key model.SessionKey) string { return (*l.names.Load())[key] }

// Set names a session, or with a blank name takes its name back, and returns once that is on
// disk. Past the limit the oldest name gives way, unless hasRow says that it is on show.
func (l *List) Set(key model.SessionKey, name string, hasRow func(model.SessionKey) bool) error {
	name = strings.TrimSpace(name)
	if err := check(name); err != nil {
		return fmt.Errorf("%w: %w", model.ErrInvalid, err)
	}
	l.saving.Lock()
	defer l.saving.Unlock()
	entries, err := l.read() // so that a damaged file is not written over, and a mended one is taken up
	if err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, func(e entry) bool { return e.SessionKey == key })
	if name != "" {
		entries = append(entries, entry{key, name})
	}
	excess := len(entries) - maxNames
	entries = slices.DeleteFunc(entries, func(e entry) bool {
		drop := excess > 0 && !hasRow(e.SessionKey)
		if drop {
			excess--
		}
		return drop
	})
	data, _ := json.MarshalIndent(entries, "", "  ") // it has only text
	if err := safefile.Replace(l.path, append(data, '\n')); err != nil {
		return fmt.Errorf("save the name: %w", err)
	}
	l.keep(entries)
	return nil
}

func (l *List) read() ([]entry, error) {
	entries := []entry{}
	data, err := safefile.ReadFile(l.path, maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0 {
		return entries, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &entries)
	}
	for i := 0; i < len(entries) && err == nil; i++ {
		err = check(entries[i].Name)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the names in %s (%s); mend or delete the file", l.path, err.Error())
	}
	return entries, nil
}

func (l *List) keep(entries []entry) {
	names := make(map[model.SessionKey]string, len(entries))
	for _, e := range entries {
		names[e.SessionKey] = e.Name
	}
	l.names.Store(&names)
}

// check refuses what would not show as it was written, so that a name is safe wherever a title goes.
func check(name string) error {
	switch length := utf8.RuneCountInString(name); {
	case length > MaxLength:
		return fmt.Errorf("a name has at most %d characters, and this has %d", MaxLength, length)
	case model.Line(name) != name:
		return fmt.Errorf("a name is one line of visible characters, and %+q is not", name)
	case model.IsEnvelope(name):
		return errors.New("a name cannot be JSON")
	default:
		return nil
	}
}
