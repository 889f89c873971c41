package bridge

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"nhooyr.io/websocket"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

const (
	// publishInterval merges a flood of routine events. The first after a lull,
	// and any request, go out at once.
	publishInterval = 25 * time.Millisecond
	// A watcher is dropped when this far behind, and comes back for a snapshot.
	maxWatcherLag = 512
)

// feed is the watchers, and what they have yet to be told.
type feed struct {
	watchers   map[*watcher]struct{}
	dashboards int

	touched map[model.SessionKey]struct{}
	records []model.Record
	alert   *model.Alert
	// urgent says that a request has opened or ended.
	urgent bool

	lastAt      time.Time
	lastRefused int
}

type watcher struct {
	queue chan []byte
	drop  context.CancelFunc
}

func newFeed() feed {
	return feed{watchers: map[*watcher]struct{}{}, touched: map[model.SessionKey]struct{}{}}
}

func (b *bridge) schedulePublishLocked(now time.Time) {
	f := &b.feed
	if !f.urgent && len(f.touched)+len(f.records) == 0 && f.lastRefused == b.refused {
		return
	}
	if next := f.lastAt.Add(publishInterval); f.urgent || !now.Before(next) {
		b.publishLocked(now)
	} else {
		b.publishAlarm.set(next, now)
	}
}

func (b *bridge) publishLocked(now time.Time) {
	f := &b.feed
	isNews := len(f.touched)+len(f.records) > 0 || f.alert != nil || f.lastRefused != b.refused
	if len(f.watchers) > 0 && isNews {
		update := model.Update{Now: now, Refused: b.refused, Records: f.records, Alert: f.alert}
		for key := range f.touched {
			if row, ok := b.board.Row(key); ok {
				update.Sessions = append(update.Sessions, row)
			} else {
				update.Removed = append(update.Removed, key)
			}
		}
		b.broadcastLocked(update)
	}
	clear(f.touched)
	f.records, f.alert, f.urgent, f.lastAt, f.lastRefused = nil, nil, false, now, b.refused
}

func (b *bridge) broadcastLocked(update model.Update) {
	message, err := json.Marshal(update)
	for w := range b.feed.watchers {
		if err != nil || len(w.queue) == cap(w.queue) {
			w.drop()
		} else {
			w.queue <- message
		}
	}
}

func (b *bridge) publishAlert(alert model.Alert) {
	b.update(func(time.Time) { b.feed.alert, b.feed.urgent = &alert, true })
}

func (b *bridge) serveWatch(w http.ResponseWriter, r *http.Request) error {
	// One that may not decide is no reason to hide an agent's own prompt.
	_, readOnly := b.operator(r)
	isDashboard := r.URL.Query().Get("dashboard") != "" && readOnly == nil

	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return nil //nolint:nilerr // Accept has replied
	}
	defer conn.CloseNow()
	ctx, drop := context.WithCancel(conn.CloseRead(r.Context()))
	defer drop()

	me := &watcher{queue: make(chan []byte, maxWatcherLag), drop: drop}
	var snapshot model.Update
	// The snapshot is taken as the watcher joins, so that nothing falls between them.
	joined := b.try(func(now time.Time) error {
		snapshot = model.Update{Reset: true, Now: now, Refused: b.refused, Sessions: b.board.Rows()}
		b.feed.watchers[me] = struct{}{}
		b.countDashboardLocked(isDashboard, +1, now)
		return nil
	}) == nil
	if !joined {
		return nil
	}
	defer b.update(func(now time.Time) {
		delete(b.feed.watchers, me)
		b.countDashboardLocked(isDashboard, -1, now)
	})
	if isDashboard {
		go me.dropOnceAsleep(ctx, conn)
	}
	if message, err := json.Marshal(snapshot); err == nil {
		me.stream(ctx, conn, message)
	}
	return nil
}

func (b *bridge) countDashboardLocked(isDashboard bool, change int, now time.Time) {
	if isDashboard {
		b.feed.dashboards += change
		b.board.SetWatched(b.feed.dashboards > 0, now)
	}
}

// dropOnceAsleep keeps a dashboard that is suspended, or on a laptop that is
// shut, from counting as someone who can answer.
func (w *watcher) dropOnceAsleep(ctx context.Context, conn *websocket.Conn) {
	defer w.drop()
	for {
		select {
		case <-time.After(bridgeclient.Heartbeat):
		case <-ctx.Done():
			return
		}
		pingCtx, cancel := context.WithTimeout(ctx, bridgeclient.Heartbeat)
		err := conn.Ping(pingCtx)
		cancel()
		if err != nil {
			return
		}
	}
}

// stream writes the first message and then the queue, until the watcher goes.
func (w *watcher) stream(ctx context.Context, conn *websocket.Conn, message []byte) {
	for {
		writeCtx, cancel := context.WithTimeout(ctx, writeTimeout)
		err := conn.Write(writeCtx, websocket.MessageText, message)
		cancel()
		if err != nil {
			return
		}
		select {
		case message = <-w.queue:
		case <-time.After(bridgeclient.Heartbeat):
			message = nil
		case <-ctx.Done():
			return
		}
	}
}
