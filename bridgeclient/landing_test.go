package bridgeclient_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

// landWith gives an order to a bridge that replies with these lines, and then does what after says.
func landWith(ctx context.Context, t *testing.T, progress func(string), after func(*http.Request), lines ...string) (model.LandingResult, error) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprintln(w, strings.Join(lines, "\n"))
		_ = http.NewResponseController(w).Flush()
		after(r)
	}))
	defer server.Close()
	client := bridgeclient.NewWithDialer(func(ctx context.Context) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "tcp", server.Listener.Addr().String())
	})
	defer client.Close()
	return client.Land(ctx, model.SessionKey{ID: "one"}, model.LandingOrder{Action: model.LandingMerge}, progress)
}

func endReply(*http.Request) {}

func TestALandingsStepsComeBeforeItsResult(t *testing.T) {
	t.Parallel()
	var steps []string
	result, err := landWith(t.Context(), t, func(step string) { steps = append(steps, step) }, endReply,
		`{"step":"Committing"}`, `{"of_a_later_release":1}`, `{"step":"Merging"}`, `{"result":{"commit":"abc"}}`)
	if err != nil || result.Commit != "abc" || !slices.Equal(steps, []string{"Committing", "Merging"}) {
		t.Errorf("got %+v, %v, after the steps %q", result, err, steps)
	}
}

func TestALandingThatFailsNamesItsConflicts(t *testing.T) {
	t.Parallel()
	_, err := landWith(t.Context(), t, nil, endReply, `{"step":"Merging"}`, `{"failure":{"message":"no","conflicts":["a.go"]}}`)
	if failure, ok := errors.AsType[*bridgeclient.LandingError](err); !ok || !slices.Equal(failure.Conflicts, []string{"a.go"}) {
		t.Errorf("got %#v", err)
	}
}

func TestAReplyThatEndsEarlyIsNoResult(t *testing.T) {
	t.Parallel()
	_, err := landWith(t.Context(), t, nil, endReply, `{"step":"Merging"}`)
	if !errors.Is(err, bridgeclient.ErrUnreachable) || !strings.Contains(err.Error(), "unknown") {
		t.Errorf("got %v", err)
	}
}

func TestCancellingALandingHangsUp(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := landWith(ctx, t, func(string) { cancel() }, func(r *http.Request) { <-r.Context().Done() }, `{"step":"Merging"}`)
	if !errors.Is(err, context.Canceled) || errors.Is(err, bridgeclient.ErrUnreachable) {
		t.Errorf("got %v", err)
	}
}
