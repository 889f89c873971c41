package web

import (
	"context"
	"time"

	"github.com/agenttui/agenttui/internal/client/web/devices"
	"github.com/agenttui/agenttui/internal/client/web/view"
	"github.com/agenttui/agenttui/model"
)

const (
	// refreshInterval is how long routine changes wait, which spares a phone's battery. A revoke also shows within it.
	refreshInterval = time.Second
	callTimeout     = 15 * time.Second
)

// tab is the page as one device has it open. One goroutine runs it, so taps are taken one at a time and in order.
type tab struct {
	link   socket
	device devices.Device
	rows   *rows

	place string
	sent  screen
	// request is the one at the place, once it has been read, and record how it ended.
	request *view.Request
	record  *model.Record
	// replies counts those that were tried, so that each needs a screen of its own.
	replies int
}

// run returns an error only if the device is no longer admitted.
func (t *tab) run(ctx context.Context) error {
	messages, refresh := t.link.messages(ctx), time.Tick(refreshInterval)
	for {
		var message fromTab
		open := true
		select {
		case <-t.rows.urgent:
		case <-refresh:
		case message, open = <-messages:
		}
		if !open {
			return nil
		}
		if err := t.device.Check(); err != nil {
			return err
		}
		if message.Place != nil {
			t.place, t.sent, t.request, t.record = *message.Place, screen{}, nil, nil
		}
		if message.Tap != nil {
			t.link.send(ctx, toTab{Result: new(t.take(ctx, *message.Tap))})
		}
		board := t.rows.board()
		next := screen{Place: t.place, HTML: t.draw(ctx, board), Waiting: board.Waiting()}
		if next.HTML != "" && next != t.sent && t.device.Check() == nil { // a slow machine leaves time for a revoke
			t.sent = next
			t.link.send(ctx, toTab{Screen: &next})
		}
	}
}

func (t *tab) draw(ctx context.Context, board view.Board) string {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	place := view.ParsePlace(t.place)
	switch row, request, found := board.Find(place); {
	case place.IsList():
		return board.List(time.Now())
	case !found:
		t.findRecord(ctx, board, place)
		return board.Missing(place, t.record)
	case place.Request == "":
		return view.NewSession(row, t.replies).HTML()
	case t.request == nil || t.request.Request != request || t.request.Row.Machine.Name != row.Machine.Name:
		if err := t.read(ctx, row, request); err != nil {
			return view.Failure(sentence(err))
		}
		return t.request.HTML()
	default:
		t.request.Row = row
		return t.request.HTML()
	}
}

// read gets the whole of a request, and compares it with the disk as that is now.
func (t *tab) read(ctx context.Context, row view.Row, request model.Request) error {
	t.request = nil
	detail, err := t.rows.client(row.Machine).Detail(ctx, request.ID)
	if err == nil {
		t.request = view.NewRequest(row, request, detail)
	}
	return err
}

// findRecord looks for how a request ended. An alert's link does not say on which machine.
func (t *tab) findRecord(ctx context.Context, board view.Board, place view.Place) {
	for _, machine := range board.Machines {
		if t.record == nil && place.Request != "" && place.MayBeOn(machine) && machine.Live() {
			if record, err := t.rows.client(machine).Record(ctx, place.Request); err == nil {
				t.record = &record
			}
		}
	}
}
