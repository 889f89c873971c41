// Package uplink connects the proxies and the MCP tool to the bridge. The bridge may
// be slow, missing or restarted, and none of that may delay the agent.
package uplink

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"os"
	"sync"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/sender/spool"
	"github.com/agenttui/agenttui/internal/setup/daemon"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

const (
	// MaxDelay is the longest that an agent which has its answer waits for the bridge.
	MaxDelay = 200 * time.Millisecond
	// openTimeout is how long a bridge that is slow or stopped gets to open a request.
	openTimeout = 20 * time.Second
	// receiptTimeout is how long a bridge gets to take a receipt.
	receiptTimeout = 5 * time.Second
	// closeTimeout is how long receipts get when the process is about to exit.
	closeTimeout = time.Second

	firstRetry   = 50 * time.Millisecond
	longestRetry = 500 * time.Millisecond
)

// Options describe the sender.
type Options struct {
	Home  home.Home
	Route model.Route
	// Session may have no ID until [Link.SetSession] gives one.
	// An event that names a session goes to that one instead.
	Session model.SessionKey
	// Child is the agent's pid. It is zero for a sender that runs below its agent.
	Child int
	// Launch, if set, gives that child a session before it has named one, with each new bridge.
	Launch *bridgeclient.Launch
	// KeepsLatest keeps a session's latest events for however long no bridge runs, since its agent has no files that would tell the next one.
	KeepsLatest bool
	// Edits, if set, says which requests the sender applies an edit to.
	Edits agent.EditTaker
	// Warnings is told of an outcome that could be recorded nowhere.
	Warnings io.Writer
}

// Link sends one agent process's events and requests, in order.
type Link struct {
	options Options
	client  *bridgeclient.Client
	ctx     context.Context //nolint:containedctx // it is the link's lifetime
	cancel  context.CancelFunc
	outbox  *outbox
	// stopped is closed once the outbox has finished.
	stopped chan struct{}
	// child is the launched agent, which has exited by the time that its last events are left in the spool.
	child model.Process
	// registered is the secret of the bridge that has been sent Launch. Only the outbox's goroutine uses it.
	registered string

	mu      sync.Mutex
	session model.SessionKey
	// cwd is the folder that the agent last reported, and at first our own.
	cwd string
	// receiptsSent is closed once every receipt so far has been sent or given up.
	receiptsSent chan struct{}
}

// Open returns at once, and starts a bridge in the background if none runs.
func Open(options Options) *Link {
	l := &Link{
		options:      options,
		client:       bridgeclient.New(options.Home.Dir),
		session:      options.Session,
		receiptsSent: make(chan struct{}),
		stopped:      make(chan struct{}),
	}
	if options.Child != 0 {
		info, _ := proc.Read(options.Child) // one that has gone already has no session
		l.child = info.Process
	}
	close(l.receiptsSent)
	l.cwd, _ = os.Getwd() // a row can do without a folder
	l.ctx, l.cancel = context.WithCancel(context.Background())
	l.outbox = newOutbox(l.send, l.leave, options.KeepsLatest)
	l.outbox.add(step{run: func() {
		// On failure the agent goes on without a dashboard, and `doctor` says why.
		_ = daemon.Ensure(l.ctx, options.Home)
		l.register()
	}})
	go func() {
		defer close(l.stopped)
		l.outbox.run(l.ctx)
	}()
	return l
}

// SetSession names the session from now on, and reports whether that is a change.
func (l *Link) SetSession(id model.SessionID) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	changed := id != l.session.ID
	l.session.ID = id
	return changed
}

// Report sends an event in the background.
func (l *Link) Report(event model.Event) { l.enqueue(l.newReport(event)) }

// ReportWork is [Link.Report] with what only a transcript would otherwise tell.
func (l *Link) ReportWork(event model.Event, work bridgeclient.WorkReport) {
	report := l.newReport(event)
	report.Work = &work
	l.enqueue(report)
}

func (l *Link) enqueue(report bridgeclient.Report) {
	report.Nonce = rand.Text() // so that the bridge can tell it from its copy in the spool
	l.outbox.add(step{report: &report})
}

// AfterEvents calls run, which must not wait, once the events so far have been tried.
func (l *Link) AfterEvents(run func()) { l.outbox.add(step{run: run}) }

// Flush gives the receipts and the events so far a moment to arrive.
func (l *Link) Flush() {
	select {
	case <-l.allReceiptsSent():
	case <-time.After(closeTimeout):
	}
	l.AwaitEvents()
}

// AwaitEvents waits for the events so far to arrive, for no longer than [MaxDelay].
func (l *Link) AwaitEvents() {
	ctx, cancel := context.WithTimeout(l.ctx, MaxDelay)
	defer cancel()
	l.catchUp(ctx)
}

// Close returns once every closed request is on record. Events that the bridge
// has not taken by then are left in the spool.
func (l *Link) Close() {
	defer time.AfterFunc(closeTimeout, l.cancel).Stop()
	<-l.allReceiptsSent()
	l.Flush()
	l.cancel()
	select {
	case <-l.stopped:
	case <-time.After(closeTimeout):
	}
	l.client.Close()
}

// goSendReceipt runs send in the background, where Flush and Close wait for it.
func (l *Link) goSendReceipt(send func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	earlier, sent := l.receiptsSent, make(chan struct{})
	l.receiptsSent = sent
	go func() {
		defer close(sent)
		send()
		<-earlier
	}()
}

func (l *Link) allReceiptsSent() <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.receiptsSent
}

func (l *Link) current() (session model.SessionKey, cwd string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.session, l.cwd
}

func (l *Link) newReport(event model.Event) bridgeclient.Report {
	l.mu.Lock()
	defer l.mu.Unlock()
	if event.At = time.Now(); event.Session.ID == "" {
		l.cwd = cmp.Or(event.Facts.Cwd, l.cwd)
		event.Session, event.Facts.Cwd = l.session, l.cwd
	}
	report := bridgeclient.Report{Event: event, Route: l.options.Route, Child: l.options.Child}
	if edits := l.options.Edits; edits != nil && event.Ask != nil {
		report.TakesEdit = edits.TakesEdit(event.Ask.Content)
	}
	return report
}

// catchUp waits for the events so far, so that the end of one turn cannot
// arrive after a request of the next and withdraw it.
func (l *Link) catchUp(ctx context.Context) {
	reached := make(chan struct{})
	l.outbox.add(step{run: func() {
		l.register()
		close(reached)
	}})
	select {
	case <-reached:
	case <-ctx.Done():
	}
}

func (l *Link) send(ctx context.Context, report bridgeclient.Report) error {
	l.register()
	err := l.client.Report(ctx, report)
	// A bridge that started between the two calls does not know the agent yet.
	if err != nil && l.register() {
		return l.client.Report(ctx, report)
	}
	return err
}

// leave puts an entry in the spool, for the bridge to find when it wakes.
func (l *Link) leave(entry spool.Entry) {
	if entry.Report != nil && l.child.PID != 0 {
		entry.Chain = []model.Process{l.child} // the spool adds our ancestors, and the agent is not one of them
	}
	_ = spool.Put(l.options.Home, entry) // it fails when no bridge runs, and then nothing is kept
}

// register tells a bridge of the agent, unless that bridge has been told. It
// reports whether this call did so.
func (l *Link) register() bool {
	if l.options.Launch == nil {
		return false
	}
	endpoint, err := bridgeclient.ReadEndpoint(l.options.Home.Dir)
	if err != nil || endpoint.Secret == l.registered {
		return false
	}
	launch := *l.options.Launch
	session, cwd := l.current()
	launch.Child, launch.Cwd = l.options.Child, cwd
	if session.ID != "" {
		launch.Session, launch.Pinned = session, true
	}
	if l.client.Launch(l.ctx, launch) != nil {
		return false
	}
	l.registered = endpoint.Secret
	return true
}
