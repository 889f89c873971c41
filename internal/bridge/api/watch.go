package api

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"nhooyr.io/websocket"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge"
)

func (a *api) watch(w http.ResponseWriter, r *http.Request) error {
	// One that may not decide is no reason to hide an agent's permission prompt.
	isDashboard := r.URL.Query().Get("dashboard") != "" && a.Service.CheckOperator(callerOf(r)) == nil
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return nil //nolint:nilerr // Accept has replied
	}
	defer conn.CloseNow()
	ctx, drop := context.WithCancel(conn.CloseRead(r.Context()))
	defer drop()

	watch, err := a.Service.Watch(isDashboard)
	if err != nil {
		return nil //nolint:nilerr // the dropped connection sends the client to the next bridge
	}
	defer watch.Close()
	if isDashboard {
		go func() {
			awaitSleep(ctx, conn)
			drop()
		}()
	}
	// A write has no time limit: what a paused reader has yet to be told waits for it, within the feed's bounds.
	for {
		message, err := nextMessage(ctx, watch)
		if err != nil || conn.Write(ctx, websocket.MessageText, message) != nil {
			return nil //nolint:nilerr // the connection is no longer HTTP
		}
	}
}

// nextMessage returns the next update, or an empty message after a heartbeat with none.
func nextMessage(ctx context.Context, watch *bridge.Watch) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, bridgeclient.Heartbeat)
	defer cancel()
	update, err := watch.Next(ctx)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, nil
	case err != nil:
		return nil, err
	default:
		return json.Marshal(update)
	}
}

// awaitSleep returns once a dashboard answers no ping. One that is suspended, or
// on a laptop that is shut, must not count as someone who can answer.
func awaitSleep(ctx context.Context, conn *websocket.Conn) {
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
