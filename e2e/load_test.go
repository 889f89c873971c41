package e2e_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/internal/sys/stress"
	"github.com/agenttui/agenttui/model"
)

const (
	loadSessions = 1000
	loadHeld     = 200
	loadWatchers = 20
	loadRate     = 2000 // events a second
	loadRounds   = 10   // events for each session
	loadSenders  = 8
)

// crowd is a thousand real processes, for which the test reports as guard would.
type crowd struct {
	t    *testing.T
	s    *scene.Scene
	pids []int
}

func newCrowd(t *testing.T, s *scene.Scene) *crowd {
	t.Helper()
	s.Need("cat")
	lifeline, keepAlive, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer lifeline.Close()
	c := &crowd{t: t, s: s}
	for range loadSessions {
		cmd := s.Command("cat")
		cmd.Stdin = lifeline
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		c.pids = append(c.pids, cmd.Process.Pid)
		t.Cleanup(func() {
			keepAlive.Close()
			_ = cmd.Wait()
		})
	}
	return c
}

func (c *crowd) report(i int, event model.Event) bridgeclient.Report {
	event.Session = model.SessionKey{Agent: "shim", ID: model.SessionID(fmt.Sprint("s", i))}
	return bridgeclient.Report{Event: event, Route: model.RouteGuard, Child: c.pids[i]}
}

// hold opens a request for each of the first sessions, and sends the endings that come.
func (c *crowd) hold() <-chan model.Ending {
	endings, client := make(chan model.Ending, loadHeld), c.s.Client()
	for i := range loadHeld {
		ask := &model.Ask{Content: model.Content{Tool: "Bash", Command: fmt.Sprint("make part", i)}, Prompt: model.PromptShown}
		held, err := client.Ask(c.t.Context(), c.report(i, model.Event{Kind: model.EventAsk, Ask: ask}))
		if err != nil {
			c.t.Fatal(err)
		}
		go func() {
			ending, _ := held.Wait(c.t.Context())
			endings <- ending
		}()
	}
	return endings
}

// flood has every session count up to loadRounds, in its context tokens.
func (c *crowd) flood() {
	var senders sync.WaitGroup
	began := time.Now()
	for sender := range loadSenders {
		client := c.s.Client()
		senders.Go(func() {
			for n := sender; n < loadSessions*loadRounds; n += loadSenders {
				time.Sleep(time.Until(began.Add(time.Duration(n) * time.Second / loadRate)))
				event := model.Event{Kind: model.EventWorking, Facts: model.Facts{ContextTokens: n/loadSessions + 1}}
				if err := client.Report(c.t.Context(), c.report(n%loadSessions, event)); err != nil {
					c.t.Error(err)
					return
				}
			}
		})
	}
	senders.Wait()
	c.t.Logf("%.0f events a second", loadSessions*loadRounds/time.Since(began).Seconds())
}

// watchUntilCounted returns once a watcher has seen every session's last event.
func (c *crowd) watchUntilCounted(client *bridgeclient.Client) {
	counted := map[model.SessionID]bool{}
	for update, err := range client.Watch(c.t.Context(), bridgeclient.WatchOptions{}) {
		if err != nil {
			continue // one that fell behind gets a new snapshot
		}
		for _, row := range update.Sessions {
			if row.ContextTokens == loadRounds {
				counted[row.ID] = true
			}
		}
		if len(counted) == loadSessions {
			return
		}
	}
}

// freezeWatcher opens a watch and never reads it.
func (c *crowd) freezeWatcher() {
	endpoint := c.s.Endpoint()
	conn, err := new(net.Dialer).DialContext(c.t.Context(), "unix", endpoint.Socket)
	if err == nil {
		c.t.Cleanup(func() { conn.Close() })
		_, err = io.WriteString(conn, "GET /v1/watch HTTP/1.1\r\nHost: b\r\nAuthorization: Bearer "+endpoint.Secret+
			"\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n")
	}
	if err != nil {
		c.t.Fatal(err)
	}
}

// This test is not parallel: it takes the whole machine, and would starve the others' hooks.
func TestUnderLoadNothingIsLostAndKeysStillAnswer(t *testing.T) {
	stress.Test(t)
	s := scene.Ready(t)
	c := newCrowd(t, s)
	endings := c.hold()
	dashboard := s.Dashboard(120, 40).WantText(fmt.Sprintf("Needs attention (%d)", loadHeld))
	c.freezeWatcher()
	const readers = loadWatchers - 2 // beside the dashboard and the frozen one
	finished := make(chan struct{}, readers+1)
	for range readers {
		client := s.Client()
		go func() {
			c.watchUntilCounted(client)
			finished <- struct{}{}
		}()
	}
	go func() {
		c.flood()
		finished <- struct{}{}
	}()

	dashboard.Decide("a")
	for pending := readers + 2; pending > 0; pending-- {
		select {
		case <-finished:
		case ending := <-endings:
			if ending.Outcome != model.Approved || ending.Actor != model.ActorUser {
				t.Fatalf("a held request ended as %+v", ending)
			}
		case <-time.After(6 * scene.Patience):
			t.Fatal("a watcher missed an event, or the key did nothing")
		}
	}
	dashboard.WantText(fmt.Sprintf("Needs attention (%d)", loadHeld-1), fmt.Sprintf("Working (%d)", loadSessions-loadHeld+1))
	if records := s.Log(); len(records) != 1 {
		t.Errorf("%d requests ended, want 1", len(records))
	}
}
