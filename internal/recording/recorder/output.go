package recorder

import (
	"fmt"
	"os"
	"time"

	"github.com/agenttui/agenttui/internal/recording"
	"github.com/agenttui/agenttui/internal/recording/mask"
	"github.com/agenttui/agenttui/model"
)

// output is the one way to the file, so that nothing gets there unmasked.
type output struct {
	file *recording.Writer
	// masker is nil for a full recording.
	masker *mask.Masker
	since  time.Time
	saved  func(recording.Entry)
	// err is the first failure, after which nothing is written.
	err error
}

func (o *output) write(entry recording.Entry) {
	if o.err != nil {
		return
	}
	if entry.At.Before(o.since) {
		entry.At = o.since
	}
	if m := o.masker; m != nil {
		entry = entry.With(m.Data(entry.Data()))
		entry.Args, entry.Session, entry.Subagent = m.Args(entry.Args), model.SessionID(m.Text(string(entry.Session))), m.Text(entry.Subagent)
		if entry.Ending != nil {
			entry.Ending = new(m.Ending(*entry.Ending))
		}
	}
	if err := o.file.Write(entry); err != nil {
		o.err = fmt.Errorf("the recording is whole up to here, and cannot go on: %w", err)
		return
	}
	o.saved(entry)
}

// writtenAt returns when a file last changed, which puts the change in order
// with the hooks however late it is read. A file's time can trail the clock by a tick.
func writtenAt(path string) time.Time {
	const tick = 10 * time.Millisecond
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > tick {
		return info.ModTime().Add(tick)
	}
	return time.Now()
}
