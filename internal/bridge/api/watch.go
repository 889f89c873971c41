package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"time"

	"nhooyr.io/websocket"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge"
	"github.com/agenttui/agenttui/internal/bridge/audience"
)

const maxPageBytes = 2048

func (a *api) watch(w http.ResponseWriter, r *http.Request) error {
	member, err := a.memberOf(r)
	if err != nil {
		return err
	}
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return nil //nolint:nilerr // Accept has replied
	}
	defer conn.CloseNow()
	ctx, drop := context.WithCancel(conn.CloseRead(r.Context()))
	defer drop()

	watch, err := a.Service.Rows.Watch(member)
	if err != nil {
		return nil //nolint:nilerr // the dropped connection sends the client to the next bridge
	}
	defer watch.Close()
	if member.CanAnswer || member.Page != "" {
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

// memberOf returns what a watch says of itself, as far as its caller may say it.
func (a *api) memberOf(r *http.Request) (audience.Member, error) {
	query := r.URL.Query()
	member := audience.Member{CanAnswer: query.Get("dashboard") != "", Page: query.Get("page"), Device: operatorOf(r).Device}
	if !member.CanAnswer && member.Page == "" {
		return member, nil
	}
	readOnly := a.Service.CheckOperator(callerOf(r))
	if member.Page != "" {
		// Alerts send the user to this address.
		return member, cmp.Or(readOnly, checkPage(member.Page))
	}
	member.CanAnswer = readOnly == nil // one that may not decide is no reason to hide an agent's permission prompt
	return member, nil
}

func checkPage(address string) error {
	page, err := url.Parse(address)
	if err != nil || len(address) > maxPageBytes || (page.Scheme != "http" && page.Scheme != "https") || page.Hostname() == "" || page.User != nil {
		return bridge.Refuse(bridgeclient.CodeBadRequest, "a page must be an http or https URL of at most %d bytes, with no user or password", maxPageBytes)
	}
	return nil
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

// awaitSleep returns once a watcher answers no ping. One that is suspended, or on a
// laptop that is shut, must not count as someone who can answer, or as serving a page.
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
