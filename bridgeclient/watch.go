package bridgeclient

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"net/http"
	"net/url"
	"time"

	"nhooyr.io/websocket"

	"github.com/agenttui/agenttui/internal/wire"
	"github.com/agenttui/agenttui/model"
)

// Heartbeat is how often a bridge with nothing to say sends a watcher an empty message.
const Heartbeat = 5 * time.Second

const (
	silenceTimeout = 2*Heartbeat + lastChance
	lastChance     = 2 * time.Second
	firstRetry     = 50 * time.Millisecond
	longestRetry   = 2 * time.Second
	maxUpdateBytes = 1 << 30
)

var errSilent = errors.New("it has gone silent")

// WatchOptions adjust a watch. The zero value suits a script.
type WatchOptions struct {
	// Dashboard says that a person sees the updates and can answer, so the
	// bridge may hold requests that hide the agent's permission prompt. A loop body
	// that then blocks for a [Heartbeat] or more may be taken for asleep, and dropped.
	Dashboard bool
	// Revive is called after each lost or failed connection, to start a bridge.
	Revive func(context.Context) error
	// Page is the URL of a phone page that shows these rows for as long as the watch lasts. With
	// Dashboard, the device of the client's [model.Operator] has it open. It needs [FeatureWeb],
	// and a caller that may decide. The loop body must not block, as with Dashboard.
	Page string
}

// Watch yields a snapshot and then every change, until ctx ends or the loop
// stops. Changes to one row merge while the loop body is slow. When the bridge
// is lost it yields the error, keeps trying with back-off, and begins again with
// a new snapshot; what ended in between is only in [Client.History].
func (c *Client) Watch(ctx context.Context, options WatchOptions) iter.Seq2[model.Update, error] {
	return func(yield func(model.Update, error) bool) {
		retry := firstRetry
		var reviveErr error
		for {
			err := c.follow(ctx, options, func(update model.Update) bool {
				retry, reviveErr = firstRetry, nil
				return yield(update, nil)
			})
			if err == nil || ctx.Err() != nil {
				return
			}
			if reviveErr != nil {
				err = wire.Unreachable(reviveErr) // why no bridge starts says more than a failed dial
			}
			if !yield(model.Update{}, err) || !wire.Pause(ctx, retry) {
				return
			}
			retry = min(2*retry, longestRetry)
			if options.Revive != nil {
				reviveErr = options.Revive(ctx)
			}
		}
	}
}

// follow reads one connection until it fails, or until emit returns false.
func (c *Client) follow(ctx context.Context, options WatchOptions, emit func(model.Update) bool) error {
	conn, err := c.dialWatch(ctx, options)
	if err != nil {
		return err
	}
	defer conn.CloseNow()
	conn.SetReadLimit(maxUpdateBytes)

	for {
		message, err := readMessage(ctx, conn)
		if err != nil {
			return wire.Unreachable(err)
		}
		if len(message) == 0 {
			continue
		}
		var update model.Update
		if err := json.Unmarshal(message, &update); err != nil {
			return wire.Unreachable(err)
		}
		if !emit(update) {
			return nil
		}
	}
}

// readMessage gives up on a silent bridge. It waits in two steps, so that a
// process that was itself suspended gets to read what came meanwhile.
func readMessage(ctx context.Context, conn *websocket.Conn) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silent := time.AfterFunc(silenceTimeout-lastChance, func() {
		if wire.Pause(ctx, lastChance) {
			cancel(errSilent)
		}
	})
	defer silent.Stop()
	_, message, err := conn.Read(ctx)
	switch {
	case err == nil:
		return message, nil
	case errors.Is(context.Cause(ctx), errSilent):
		return nil, errSilent
	default:
		return nil, errors.New("the connection closed")
	}
}

func (c *Client) dialWatch(ctx context.Context, options WatchOptions) (*websocket.Conn, error) {
	header, err := c.header()
	if err != nil {
		return nil, err
	}
	query := url.Values{}
	if options.Dashboard {
		query.Set("dashboard", "1")
	}
	if options.Page != "" {
		query.Set("page", options.Page)
	}
	address := baseURL + "/v1/watch"
	if len(query) > 0 {
		address += "?" + query.Encode()
	}
	ctx, cancel := context.WithTimeout(ctx, silenceTimeout)
	defer cancel()
	conn, response, err := websocket.Dial(ctx, address, &websocket.DialOptions{HTTPClient: c.http, HTTPHeader: header}) //nolint:bodyclose // Dial closes it
	switch {
	case err == nil:
		return conn, nil
	case response != nil && response.StatusCode != http.StatusSwitchingProtocols:
		return nil, readError(response)
	default:
		return nil, transportError(err)
	}
}
