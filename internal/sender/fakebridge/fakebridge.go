// Package fakebridge is a bridge for the senders' tests. It serves the senders'
// routes on a real socket, and lets a test stall it, restart it and end its requests.
package fakebridge

import (
	"crypto/rand"
	"encoding/json"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

const (
	patience = 30 * time.Second
	// backlog is more than any test leaves unread.
	backlog = 1000
)

// Bridge passes each call that it gets to one of its channels.
type Bridge struct {
	Home home.Home
	// Reports gets events and requests alike, in the order of their arrival.
	Reports  chan bridgeclient.Report
	Launches chan bridgeclient.Launch
	Receipts chan model.Receipt
	// Interrupts goes the other way, to a proxy that listens.
	Interrupts chan bridgeclient.InterruptOrder
	// MessageReceipts are for what [Bridge.HandOver] gives.
	MessageReceipts chan bridgeclient.MessageReceipt

	tb     testing.TB
	server *http.Server
	// awake is locked for writing while the bridge is stalled.
	awake sync.RWMutex

	mu       sync.Mutex
	requests map[model.RequestID]*request
	refusal  string
	handover bridgeclient.Handover
	synced   <-chan struct{}
}

type request struct {
	ending model.Ending
	ended  chan struct{}
}

// Start starts a bridge in a new folder. It stops when the test ends.
func Start(tb testing.TB) *Bridge {
	tb.Helper()
	dir, err := os.MkdirTemp("", "fakebridge") //nolint:usetesting // a test's own folder can be too long for a socket
	b := &Bridge{
		Home: home.At(dir), tb: tb, requests: map[model.RequestID]*request{},
		Reports:  make(chan bridgeclient.Report, backlog),
		Launches: make(chan bridgeclient.Launch, backlog),
		Receipts: make(chan model.Receipt, backlog),

		Interrupts:      make(chan bridgeclient.InterruptOrder, backlog),
		MessageReceipts: make(chan bridgeclient.MessageReceipt, backlog),
	}
	must(b.tb, err)
	must(tb, os.Mkdir(b.Home.Spool(), 0o700))
	b.Restart()
	tb.Cleanup(func() {
		b.Kill()
		must(b.tb, os.RemoveAll(dir))
	})
	return b
}

// Kill breaks every connection, and takes no more.
func (b *Bridge) Kill() { _ = b.server.Close() }

// Restart serves again after [Bridge.Kill], with a new secret.
func (b *Bridge) Restart() {
	b.tb.Helper()
	endpoint := bridgeclient.Endpoint{Socket: filepath.Join(b.Home.Dir, "bridge.sock"), Secret: rand.Text(), PID: os.Getpid()}
	encoded, err := json.Marshal(endpoint)
	must(b.tb, err)
	must(b.tb, os.WriteFile(b.Home.Endpoint(), encoded, 0o600))
	listener, err := new(net.ListenConfig).Listen(b.tb.Context(), "unix", endpoint.Socket)
	must(b.tb, err)

	mux := http.NewServeMux()
	mux.Handle("GET /v1/info", serve(b, func(w http.ResponseWriter, _ *http.Request, _ struct{}) { reply(w, bridgeclient.Info{}) }))
	var launched atomic.Bool
	mux.Handle("POST /v1/launches", serve(b, func(_ http.ResponseWriter, _ *http.Request, launch bridgeclient.Launch) {
		launched.Store(true)
		b.Launches <- launch
	}))
	mux.Handle("POST /v1/reports", serve(b, func(w http.ResponseWriter, r *http.Request, report bridgeclient.Report) {
		if report.Route == model.RouteGuard && !launched.Load() {
			refuse(w, "this agent was not launched")
			return
		}
		b.Reports <- report
		if report.Continuation != nil {
			b.endTurn(w, r)
		}
	}))
	mux.Handle("POST /v1/messages/receipt", serve(b, func(_ http.ResponseWriter, _ *http.Request, receipt bridgeclient.MessageReceipt) {
		b.MessageReceipts <- receipt
	}))
	mux.Handle("POST /v1/interrupts", serve(b, b.sendInterrupts))
	mux.Handle("POST /v1/requests", serve(b, b.hold))
	mux.Handle("POST /v1/requests/{id}/receipt", serve(b, b.takeReceipt))
	server := &http.Server{Handler: mux, ReadHeaderTimeout: patience}
	b.server = server
	go func() { _ = server.Serve(listener) }()
}

// Stall makes every call wait until wake is called, as a stopped process would.
func (b *Bridge) Stall() (wake func()) {
	b.awake.Lock()
	wake = sync.OnceFunc(b.awake.Unlock)
	b.tb.Cleanup(wake)
	return wake
}

// Refuse turns away every later request with this message.
func (b *Bridge) Refuse(message string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.refusal = message
}

// HandOver gives this text to every later hook that ends a turn. If synced is not nil, the text waits until that is closed.
func (b *Bridge) HandOver(text string, synced <-chan struct{}) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.handover.Text, b.synced = text, synced
}

func (b *Bridge) endTurn(w http.ResponseWriter, r *http.Request) {
	b.mu.Lock()
	handover, synced := b.handover, b.synced
	b.mu.Unlock()
	if handover.Text == "" {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	if synced != nil {
		_ = http.NewResponseController(w).Flush()
		select {
		case <-synced:
		case <-r.Context().Done():
		}
	}
	reply(w, handover)
}

func (b *Bridge) sendInterrupts(w http.ResponseWriter, r *http.Request, _ bridgeclient.InterruptTaker) {
	for {
		select {
		case order := <-b.Interrupts:
			reply(w, order)
		case <-r.Context().Done():
			return
		}
	}
}

// NextRequest waits for a request, skipping events.
func (b *Bridge) NextRequest() bridgeclient.Report {
	b.tb.Helper()
	for {
		if report := Next(b.tb, b.Reports); report.Event.Kind == model.EventAsk {
			return report
		}
	}
}

// End ends a request unless it has ended, and returns the ending that stands.
func (b *Bridge) End(id model.RequestID, ending model.Ending) model.Ending {
	r := b.request(id)
	b.mu.Lock()
	defer b.mu.Unlock()
	if r.ending.Outcome == "" && ending.Outcome != "" {
		r.ending = ending
		close(r.ended)
	}
	return r.ending
}

// Next waits for a value, and fails the test if none comes.
func Next[T any](tb testing.TB, from <-chan T) (value T) {
	tb.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		tb.Fatalf("no %T came", value)
	}
	return value
}

func (b *Bridge) request(id model.RequestID) *request {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.requests[id] == nil {
		b.requests[id] = &request{ended: make(chan struct{})}
	}
	return b.requests[id]
}

func (b *Bridge) hold(w http.ResponseWriter, r *http.Request, report bridgeclient.Report) {
	b.mu.Lock()
	refusal := b.refusal
	b.mu.Unlock()
	if refusal != "" {
		refuse(w, refusal)
		return
	}
	held := b.request(report.Resumes)
	reply(w, bridgeclient.Bulletin{Request: report.Resumes, Patience: time.Hour})
	b.Reports <- report
	select {
	case <-held.ended:
		b.awake.RLock()
		defer b.awake.RUnlock()
		reply(w, bridgeclient.Bulletin{Request: report.Resumes, Ending: &held.ending})
	case <-r.Context().Done():
	}
}

func (b *Bridge) takeReceipt(w http.ResponseWriter, r *http.Request, conclusion bridgeclient.Conclusion) {
	ending := b.End(model.RequestID(r.PathValue("id")), conclusion.Receipt.Ending())
	b.Receipts <- conclusion.Receipt
	reply(w, model.Record{Ending: ending})
}

// serve decodes a call. One whose caller gave up during a stall has no effect.
func serve[In any](b *Bridge, handle func(http.ResponseWriter, *http.Request, In)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var in In
		if r.Method == http.MethodPost && json.NewDecoder(r.Body).Decode(&in) != nil {
			panic(http.ErrAbortHandler)
		}
		b.awake.RLock()
		gone := r.Context().Err() != nil
		b.awake.RUnlock()
		if !gone {
			handle(w, r, in)
		}
	}
}

func refuse(w http.ResponseWriter, message string) {
	w.WriteHeader(http.StatusForbidden)
	reply(w, bridgeclient.Error{Code: bridgeclient.CodeUnknownSession, Message: message})
}

// reply ignores errors, which mean that the sender has hung up.
func reply[Out any](w http.ResponseWriter, out Out) {
	_ = json.NewEncoder(w).Encode(out)
	_ = http.NewResponseController(w).Flush()
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
