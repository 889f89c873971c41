package server

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/sys/stress"
	"github.com/agenttui/agenttui/model"
)

func TestAClockJumpReapsAndDeniesNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.configure(`request_timeout = "2s"`)
	r.start()
	working, waiting := r.session("working"), r.session("waiting")
	_, ended := waiting.hold(waiting.asking("make"))

	r.skew.Store(int64(8 * time.Hour))
	if ending := <-ended; ending.Outcome != model.Expired || ending.Actor != model.ActorBridge {
		t.Errorf("the request ended as %+v", ending)
	}
	for update, err := range r.client.Watch(t.Context(), bridgeclient.WatchOptions{}) {
		must(t, err)
		if silent := update.Now.Sub(working.row().Heard); silent < 8*time.Hour {
			t.Errorf("the session shows as silent for %v", silent)
		}
		break
	}
	if a, b := working.row().State, waiting.row().State; a != model.StateWorking || b != model.StateWaiting {
		t.Errorf("the states are %s and %s", a, b)
	}
}

func TestATimeLimitThatPassedDuringSleepHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	r := newRig(t).start()
	s := r.session("billing")
	s.hold(s.asking("make"))

	r.skew.Store(int64(8 * time.Hour))
	s.hold(s.asking("make test"))
	eventually(t, "the first request has expired", func() bool { return len(s.row().Requests) == 1 })
}

func TestASenderWithOtherContentGetsARequestOfItsOwn(t *testing.T) {
	t.Parallel()
	s := newRig(t).start().session("billing")
	put := func(route model.Route, command, description string) model.RequestID {
		report := s.asking(command)
		report.Route, report.Event.Call.Fingerprint, report.Event.Ask.Content.Description = route, "claimed", description
		held, _ := s.hold(report)
		return held.ID()
	}
	first := put(model.RouteHook, "make purge", "first")
	if other, same := put(model.RouteGuard, "ls", ""), put(model.RouteGuard, "make purge", "second"); other == first || same != first {
		t.Errorf("beside %s, other content got %s and the same got %s", first, other, same)
	}
	detail, err := s.client.Detail(t.Context(), first)
	must(t, err)
	if detail.Content.Description != "first" {
		t.Errorf("the request now shows %+v", detail.Content)
	}
}

func TestARequestIsResumedOnlyWithItsOwnContent(t *testing.T) {
	t.Parallel()
	s := newRig(t).start().session("billing")
	report := s.asking("make")
	report.Nonce = "n1"
	held, _ := s.hold(report)
	if again, _ := s.hold(report); again.ID() != held.ID() {
		t.Errorf("the same ask opened %s beside %s", again.ID(), held.ID())
	}
	swapped := s.asking("make purge")
	swapped.Nonce = report.Nonce
	if _, err := s.client.Ask(t.Context(), swapped); !bridgeclient.HasCode(err, bridgeclient.CodeConflict) {
		t.Errorf("other content returned %v", err)
	}
}

func TestOverlappingAttemptsOfOneSenderAreOneRequest(t *testing.T) {
	t.Parallel()
	s := newRig(t).start().session("billing")
	const rounds, attempts = 20, 8
	for round := range rounds {
		report := s.asking(fmt.Sprint("make ", round))
		report.Nonce, report.Event.Facts.Cwd = fmt.Sprint("n", round), strings.Repeat("/slow", 500) // to look for its project
		var asking sync.WaitGroup
		for range attempts {
			asking.Go(func() { s.hold(report) })
		}
		asking.Wait()
	}
	if open := len(s.row().Requests); open != rounds {
		t.Errorf("%d asks opened %d requests", rounds, open)
	}
}

func TestASenderIsGoneOnlyWithItsLastConnection(t *testing.T) {
	t.Parallel()
	s := newRig(t).start().session("billing")
	drop := func(report bridgeclient.Report) {
		held, err := s.client.Ask(t.Context(), report)
		must(t, err)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, _ = held.Wait(ctx)
	}
	report := s.asking("make")
	report.Nonce = "n1"
	kept, _ := s.hold(report)
	drop(report)
	drop(s.asking("make test")) // once this has ended, the first has had as long to
	eventually(t, "the other request has ended", func() bool {
		return !slices.ContainsFunc(s.row().Requests, func(r model.Request) bool { return r.ID != kept.ID() })
	})
	if open := s.row().Requests; len(open) != 1 || !open[0].Answerable {
		t.Errorf("the open requests are %+v", open)
	}
}

func TestAFloodingSessionLeavesRoomForOthers(t *testing.T) {
	stress.Test(t)
	t.Parallel()
	r := newRig(t).start()
	flood, quiet := r.session("flood"), r.session("quiet")
	for i := range model.MaxOpenRequests {
		flood.hold(flood.asking(fmt.Sprint("make ", i)))
	}
	for range 4 * model.MaxOpenRequests {
		if _, err := r.client.Ask(t.Context(), flood.asking("more")); !bridgeclient.HasCode(err, bridgeclient.CodeLimit) || !strings.Contains(err.Error(), "256") {
			t.Fatalf("past the limit, Ask returned %v", err)
		}
	}
	quiet.hold(quiet.asking("make"))
	if a, b := len(flood.row().Requests), len(quiet.row().Requests); a != model.MaxOpenRequests || b != 1 {
		t.Errorf("the sessions have %d and %d requests", a, b)
	}
	info, err := r.client.Info(t.Context())
	must(t, err)
	state, err := r.client.Health(t.Context())
	must(t, err)
	if dropped := state.Dropped; !info.Features.Has(bridgeclient.FeatureHealth) || len(dropped) != 1 ||
		dropped[0].Cause != "limit" || dropped[0].Count != 4*model.MaxOpenRequests || !strings.Contains(dropped[0].Latest, "256") {
		t.Errorf("the features are %v, and the drops %+v", info.Features, dropped)
	}
}

func TestARequestAtTheSizeLimitIsKeptWhole(t *testing.T) {
	stress.Test(t)
	t.Parallel()
	s := newRig(t).start().session("billing")
	largest := strings.Repeat("x", model.MaxReportBytes)
	held, _ := s.hold(s.asking(largest))
	if detail, err := s.client.Detail(t.Context(), held.ID()); err != nil || detail.Content.Command != largest {
		t.Errorf("the detail has %d bytes, %v", len(detail.Content.Command), err)
	}
	if _, ended := s.hold(s.asking(largest + largest + largest + largest)); (<-ended).Outcome != model.HandedBack {
		t.Error("a request far over the limit was not handed back")
	}
}

func TestSlowConnectionsAreClosed(t *testing.T) {
	stress.Test(t)
	t.Parallel()
	r := newRig(t).start()
	endpoint, err := bridgeclient.ReadEndpoint(r.home.Dir)
	must(t, err)
	const post = "POST /agent-state HTTP/1.1\r\nHost: b\r\nContent-Length: 99\r\n"
	conns := map[string]net.Conn{}
	for name, sent := range map[string]string{
		"silent":                 "",
		"half a header":          post,
		"half a body":            post + "Authorization: Bearer " + endpoint.Secret + "\r\n\r\n{",
		"half a body, no secret": post + "\r\n{",
		"an unread body":         "GET /v1/info HTTP/1.1\r\nHost: b\r\nContent-Length: 99\r\nAuthorization: Bearer " + endpoint.Secret + "\r\n\r\n{",
	} {
		conn, err := new(net.Dialer).DialContext(t.Context(), "unix", endpoint.Socket)
		must(t, err)
		defer conn.Close()
		_, err = io.WriteString(conn, sent)
		must(t, errors.Join(err, conn.SetDeadline(time.Now().Add(time.Minute))))
		conns[name] = conn
	}
	for name, conn := range conns {
		if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("%s: the connection was left open", name)
		}
	}
}

func TestADamagedJournalIsSetAside(t *testing.T) {
	t.Parallel()
	r := newRig(t).start()
	s := r.session("billing")
	held, ended := s.hold(s.asking("make"))
	_, err := held.Conclude(t.Context(), model.Receipt{Outcome: model.Withdrawn})
	must(t, err)
	<-ended
	r.stop()

	damaged, err := os.ReadFile(r.home.Journal())
	must(t, err)
	const page = 4096
	copy(damaged[len(damaged)-2*page:], bytes.Repeat([]byte{0xa5}, 2*page))
	must(t, os.WriteFile(r.home.Journal(), damaged, 0o600))
	r.start()

	aside, _ := filepath.Glob(r.home.Journal() + ".damaged-*[0-9]")
	if len(aside) != 1 {
		t.Fatalf("the files set aside are %q", aside)
	}
	if kept, _ := os.ReadFile(aside[0]); !bytes.Equal(kept, damaged) {
		t.Error("the damaged file was changed")
	}
	r.session("docs")
}

func TestRetentionBoundsHistory(t *testing.T) {
	t.Parallel()
	r := newRig(t).start()
	s := r.session("billing")
	held, _ := s.hold(s.asking("make"))
	_, err := held.Conclude(t.Context(), model.Receipt{Outcome: model.Withdrawn})
	must(t, err)
	r.stop()
	r.start()
	if _, err := r.client.Record(t.Context(), held.ID()); err != nil {
		t.Fatalf("the record is gone too soon: %v", err)
	}
	r.configure(`retention = "1s"`)
	eventually(t, "the record is pruned", func() bool {
		_, err := r.client.Record(t.Context(), held.ID())
		return bridgeclient.HasCode(err, bridgeclient.CodeNotFound)
	})
}

// TestNothingLeaks is not parallel, since it counts what the whole process holds.
func TestNothingLeaks(t *testing.T) {
	r := newRig(t).start()
	round := func(i int) {
		s := r.session(model.SessionID(fmt.Sprint("s", i)))
		held, ended := s.hold(s.asking("make"))
		for _, err := range r.client.Watch(t.Context(), bridgeclient.WatchOptions{}) {
			must(t, err)
			break
		}
		_, err := held.Conclude(t.Context(), model.Receipt{Outcome: model.Withdrawn})
		must(t, errors.Join(err, s.cmd.Process.Kill()))
		<-ended
		_ = s.cmd.Wait()
	}
	held := func() (descriptors, goroutines int) {
		r.client.Close()
		open, err := os.ReadDir("/dev/fd")
		must(t, err)
		return len(open), runtime.NumGoroutine()
	}
	round(0)
	descriptors, goroutines := held()
	for i := range 100 {
		round(i + 1)
	}
	eventually(t, "descriptors and goroutines are back to where they were", func() bool {
		const pooled = 4 // connections to the database
		d, g := held()
		return d <= descriptors+pooled && g <= goroutines+pooled
	})
}
