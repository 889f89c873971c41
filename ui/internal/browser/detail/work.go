package detail

import (
	"context"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

const (
	// restFor is how long a moving cursor must stay on a row, and the least time between two calls for one row.
	restFor = 150 * time.Millisecond
	// maxKept bounds the sessions whose work is kept, so that going back to one shows it at once.
	maxKept = 32

	olderBridge = "This bridge is an older release, which tells nothing of calls, tasks or changes."
)

// keptWork is a session's work as it was last read.
type keptWork struct {
	row rowset.ID
	model.Work
	// failure says why the latest reading failed, if it did.
	failure string
}

// workReader follows the work of the selected session, one call at a time.
type workReader struct {
	// kept is oldest first. A reading replaces its entry, so a pointer to one can key a cache.
	kept []*keptWork
	// refused says why a machine's bridge gives this dashboard no work at all.
	refused map[string]string

	row   rowset.ID
	moved time.Time
	// revision is the row's as it was last asked for, if asked.
	revision    int
	asked, busy bool
	notBefore   time.Time
}

// of returns what was last read of a row, or nil.
func (w *workReader) of(row rowset.ID) *keptWork {
	if at := slices.IndexFunc(w.kept, func(k *keptWork) bool { return k.row == row }); at >= 0 {
		return w.kept[at]
	}
	return nil
}

// whyNone says why a machine's rows are all that there is to show, if they are.
func (w *workReader) whyNone(env *screen.Env, machine string) string {
	if env.Store.Lacks(machine, bridgeclient.FeatureWork) {
		return olderBridge
	}
	return w.refused[machine]
}

// sync starts a call if the row, which may be nil, is another or has a new revision.
func (w *workReader) sync(env *screen.Env, row *rowset.Row) tea.Cmd {
	if row == nil || row.Record != nil || row.Refused {
		w.row = rowset.ID{}
		return nil
	}
	now := env.Loop.Now()
	if id := row.Ref(); id != w.row {
		w.row, w.asked, w.notBefore = id, false, now
		if now.Sub(w.moved) < restFor {
			w.notBefore = now.Add(restFor)
		}
		w.moved = now
	}
	switch {
	case !env.Store.Live(row.Machine): // the next bridge may be another release, and counts revisions afresh
		w.asked = false
		delete(w.refused, row.Machine)
	case w.busy, w.asked && w.revision == row.Revision, w.whyNone(env, row.Machine) != "":
	case now.Before(w.notBefore):
		env.Loop.WakeAt(w.notBefore)
	default:
		w.revision, w.asked, w.busy, w.notBefore = row.Revision, true, true, now.Add(restFor)
		return w.read(env, w.row)
	}
	return nil
}

func (w *workReader) read(env *screen.Env, row rowset.ID) tea.Cmd {
	client := env.Store.Machine(row.Machine).Client
	return loop.Call(env.Loop, func(ctx context.Context) (model.Work, error) {
		return client.Work(ctx, row.Session)
	}, func(work model.Work, err error) tea.Cmd {
		w.busy = false
		switch {
		case err == nil:
			w.keep(&keptWork{row: row, Work: work})
		case bridgeclient.HasCode(err, bridgeclient.CodeUnknownRoute):
			w.refused[row.Machine] = olderBridge
		case bridgeclient.HasCode(err, bridgeclient.CodeForbidden):
			w.refused[row.Machine] = "Calls, tasks and changes are not shown: " + err.Error()
		default:
			w.fail(env, row, err)
		}
		return nil
	})
}

// fail keeps what was read before, and tries again if the failure may pass by itself.
func (w *workReader) fail(env *screen.Env, row rowset.ID, err error) {
	failed := &keptWork{row: row, failure: "Cannot read its work: " + err.Error()}
	if before := w.of(row); before != nil {
		failed.Work = before.Work
	}
	w.keep(failed)
	if row == w.row && bridgeclient.IsTransient(err) {
		w.asked, w.notBefore = false, env.Loop.Now().Add(retryInterval)
	}
}

func (w *workReader) keep(work *keptWork) {
	w.kept = append(slices.DeleteFunc(w.kept, func(k *keptWork) bool { return k.row == work.row }), work)
	if len(w.kept) > maxKept {
		w.kept = slices.Delete(w.kept, 0, 1)
	}
}
