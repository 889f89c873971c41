package detail

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/browser/selection"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

const (
	retryInterval = time.Second
	// largeBytes is the size from which a request's memory is given back at once.
	// Left to itself, the collector lets the heap grow to twice what decoding took.
	largeBytes = 1 << 20
)

// version identifies a request, as far as its row can tell us when it has changed.
type version struct {
	row          rowset.ID
	id           model.RequestID
	summary, cwd string
	warnings     model.Warnings
}

// loaded is a request as the bridge gave it, ready to lay out.
type loaded struct {
	model.Detail
	payload string
}

func (l *loaded) large() bool { return len(l.payload)+len(l.Diff) >= largeBytes }

// reader gets the whole of the request that the panel is about.
type reader struct {
	version version
	// answerable says that it was asked for after a sender had said what it is.
	answerable bool
	loaded     *loaded
	err        error
	retryAt    time.Time
	// warned is set by the first press on a request that has a warning. It is here so that a new reading drops it.
	warned string
	// cancel ends the call that is under way, so that large replies do not pile up.
	cancel context.CancelFunc
}

// shownVersion returns the request that a row is shown with: an open one, one
// from history, or the one that explains the row's state.
func shownVersion(selected *selection.Selection, before version) version {
	row, request := selected.Row(), selected.Request()
	switch at := selected.At; {
	case row == nil:
		return version{}
	case row.Record != nil:
		return version{row: at.Row, id: row.Record.Request}
	case request != nil:
		return version{at.Row, request.ID, request.Summary, request.Cwd, request.Warnings}
	case at.Request != "":
		return before // it has ended under a dialog
	case row.Last != nil:
		return version{at.Row, row.Last.ID, row.Last.Summary, row.Last.Cwd, row.Last.Warnings}
	default:
		return version{}
	}
}

func (r *reader) drop() {
	if r.cancel != nil {
		r.cancel()
	}
	large := r.loaded != nil && r.loaded.large()
	if *r = (reader{}); large {
		go debug.FreeOSMemory()
	}
}

// sync starts a call if the request is another, has changed, or is due to be tried again.
func (r *reader) sync(env *screen.Env, selected *selection.Selection) tea.Cmd {
	env.Loop.WakeAt(r.retryAt)
	wanted, request := shownVersion(selected, r.version), selected.Request()
	retry := !r.retryAt.IsZero() && !env.Loop.Now().Before(r.retryAt)
	// A permission prompt that was only shown gains its whole content when a sender comes to wait on it.
	answerable := request != nil && request.Answerable
	if wanted == r.version && !retry && (r.answerable || !answerable) {
		return nil
	}
	if r.drop(); wanted.id == "" || !env.Store.Live(wanted.row.Machine) {
		return nil
	}
	current, cancel := context.WithCancel(context.Background())
	r.version, r.answerable, r.cancel = wanted, answerable, cancel
	client := env.Store.Machine(wanted.row.Machine).Client
	return loop.Call(env.Loop, func(ctx context.Context) (*loaded, error) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		defer context.AfterFunc(current, stop)()
		return read(ctx, client, wanted)
	}, func(got *loaded, err error) tea.Cmd {
		if current.Err() != nil {
			return nil
		}
		r.loaded, r.err = got, err
		if err != nil && (errors.Is(err, bridgeclient.ErrUnreachable) || selected.Request() != nil) {
			r.retryAt = env.Loop.Now().Add(retryInterval)
		}
		return nil
	})
}

// read keeps one copy of what is drawn, and none of what is not.
func read(ctx context.Context, client *bridgeclient.Client, wanted version) (*loaded, error) {
	got, err := client.Detail(ctx, wanted.id)
	if err != nil {
		return nil, err
	}
	if len(got.Payload) >= largeBytes {
		runtime.GC() // so that the copy below reuses what decoding took
	}
	request := &loaded{Detail: got, payload: page.PayloadText(got.Payload)}
	request.Content, request.Payload = request.Content.Readable(), nil
	request.Warnings = allWarnings(wanted.warnings, got.Warnings)
	if request.large() {
		debug.FreeOSMemory()
	}
	return request, nil
}
