// Package health counts what a bridge drops, refuses or does not understand,
// so that nothing is lost in silence.
package health

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agenttui/agenttui/model"
)

// The causes. docs/outcomes.md lists them for users, and a released one never changes.
const (
	Unauthorized   model.DropCause = "unauthorized"
	UnknownSession model.DropCause = "unknown_session"
	EndedSession   model.DropCause = "ended_session"
	SenderGone     model.DropCause = "sender_gone"
	NotUnderstood  model.DropCause = "not_understood"
	TooLarge       model.DropCause = "too_large"
	Limit          model.DropCause = "limit"
	Conflict       model.DropCause = "conflict"
	OpenFiles      model.DropCause = "open_files"
	Late           model.DropCause = "late"
	LateRefused    model.DropCause = "late_refused"
	Overflow       model.DropCause = "overflow"
	SlowWatcher    model.DropCause = "slow_watcher"
	Journal        model.DropCause = "journal"
)

// maxTextBytes bounds what a stray sender can make the bridge keep.
const maxTextBytes = 300

// Drops counts by cause, and keeps the latest of each. The zero value is ready, and safe for concurrent use.
type Drops struct {
	mu      sync.Mutex
	byCause map[model.DropCause]model.Drop
}

// Count notes one drop.
func (d *Drops) Count(cause model.DropCause, what string) { d.Add(cause, 1, what) }

// Add notes several drops of one cause.
func (d *Drops) Add(cause model.DropCause, count int, what string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.byCause == nil {
		d.byCause = map[model.DropCause]model.Drop{}
	}
	d.byCause[cause] = model.Drop{Cause: cause, Count: d.byCause[cause].Count + count, Latest: shortLine(what, maxTextBytes), At: time.Now()}
}

// List returns the counts, ordered by cause. It is never nil.
func (d *Drops) List() []model.Drop {
	d.mu.Lock()
	defer d.mu.Unlock()
	drops := slices.AppendSeq([]model.Drop{}, maps.Values(d.byCause))
	slices.SortFunc(drops, func(a, b model.Drop) int { return cmp.Compare(a.Cause, b.Cause) })
	return drops
}

func shortLine(text string, maxBytes int) string {
	if len(text) > maxBytes {
		text = strings.ToValidUTF8(text[:maxBytes], "") + "…"
	}
	return model.Line(text)
}
