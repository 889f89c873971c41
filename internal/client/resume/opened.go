package resume

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/sys/flock"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/model"
)

const maxOpenedBytes = 1 << 20

// opened is the note of a process that was started to resume a session. It is all that tells
// of the session until its agent reports, which Codex does only at the next prompt.
type opened struct {
	Session model.SessionKey `json:"session"`
	Process model.Process    `json:"process"`
	Pane    *model.Pane      `json:"pane,omitempty"`
}

func openedFile(h home.Home) string { return filepath.Join(h.Dir, "resumed.json") }

// readOpened returns the notes of the processes that still run.
func readOpened(h home.Home) (notes []opened) {
	data, _ := safefile.ReadFile(openedFile(h), maxOpenedBytes)
	_ = json.Unmarshal(data, &notes) // without its notes, a session is still known by its row
	return slices.DeleteFunc(notes, func(note opened) bool { return !proc.Alive(note.Process) })
}

// noteOpened must be called under [lock].
func noteOpened(h home.Home, note opened) {
	others := slices.DeleteFunc(readOpened(h), func(other opened) bool { return other.Session == note.Session })
	data, _ := json.Marshal(append(others, note))
	_ = safefile.Replace(openedFile(h), data) // a full disk is no reason to fail a session that has started
}

// lock lets one caller at a time, in any process, look at what runs and then start a session.
func lock(ctx context.Context, h home.Home) (unlock func(), err error) {
	file, err := os.OpenFile(filepath.Join(h.Dir, "resumed.lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err = flock.Wait(ctx, file, nil); err != nil && ctx.Err() != nil {
		err = errors.New("another agenttui is resuming a session, and has not finished")
	}
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("lock %s: %w", file.Name(), err)
	}
	return func() { flock.Release(file) }, nil
}
