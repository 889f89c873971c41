// Package uplink is the bridge as guard and the MCP tool see it: something that
// may be slow, missing or restarted, and that must never hold up the agent.
package uplink

import (
	"cmp"
	"context"
	"io"
	"os"
	"sync"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/setup/daemon"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

const (
	// Promptly is the longest that the agent is ever kept waiting for the bridge.
	Promptly = 200 * time.Millisecond
	// callTimeout bounds a call that nobody waits for.
	callTimeout = 5 * time.Second
	// closeTimeout bounds what is left to say when the process is about to exit.
	closeTimeout = time.Second
	queueLength  = 256
)

// Options say who sends.
type Options struct {
	Home  home.Home
	Route model.Route
	// Session may have no ID until [Link.SetSession] gives one.
	Session model.SessionKey
	// Launch registers the sender's child as the agent, with each new bridge.
	// It is nil for a sender that runs below its agent.
	Launch *bridgeclient.Launch
	// Warnings is told of an outcome that could be recorded nowhere.
	Warnings io.Writer
}

// Link sends one agent process's events and requests, in order.
type Link struct {
	options Options
	client  *bridgeclient.Client
	cwd     string
	ctx     context.Context //nolint:containedctx // it is the link's lifetime
	cancel  context.CancelFunc
	queue   chan func()
	// registered is the secret of the bridge that knows of Launch. Only the queue uses it.
	registered string

	mu      sync.Mutex
	session model.SessionKey
	// said is closed once no last word on a request is still on its way.
	said chan struct{}
}

// Open returns at once, and starts a bridge in the background if none runs.
func Open(options Options) *Link {
	l := &Link{
		options: options,
		client:  bridgeclient.New(options.Home.Dir),
		queue:   make(chan func(), queueLength),
		session: options.Session,
		said:    make(chan struct{}),
	}
	close(l.said)
	l.cwd, _ = os.Getwd() // the agent shares it, and a row can do without
	l.ctx, l.cancel = context.WithCancel(context.Background())
	l.enqueue(func() {
		// On failure the agent goes on without a dashboard, and `doctor` says why.
		_ = daemon.Ensure(l.ctx, options.Home)
		l.register()
	})
	go l.work()
	return l
}

// SetSession names the session from now on, and reports whether that is news.
func (l *Link) SetSession(id model.SessionID) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	changed := id != l.session.ID
	l.session.ID = id
	return changed
}

// Report sends an event if it can, and never blocks.
func (l *Link) Report(event model.Event) {
	report := l.report(event)
	l.enqueue(func() {
		l.register()
		ctx, cancel := context.WithTimeout(l.ctx, callTimeout)
		defer cancel()
		_ = l.client.Report(ctx, report) // the next event makes up for a lost one
	})
}

// Flush gives the last words and the events so far a moment to arrive.
func (l *Link) Flush() {
	select {
	case <-l.allSaid():
	case <-time.After(closeTimeout):
	}
	ctx, cancel := context.WithTimeout(l.ctx, Promptly)
	defer cancel()
	l.catchUp(ctx)
}

// Close returns once every closed request is on record.
func (l *Link) Close() {
	defer time.AfterFunc(closeTimeout, l.cancel).Stop()
	<-l.allSaid()
	l.Flush()
	l.cancel()
	l.client.Close()
}

// say gives a last word in the background.
func (l *Link) say(lastWord func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	earlier, said := l.said, make(chan struct{})
	l.said = said
	go func() {
		defer close(said)
		lastWord()
		<-earlier
	}()
}

func (l *Link) allSaid() <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.said
}

func (l *Link) currentSession() model.SessionKey {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.session
}

func (l *Link) report(event model.Event) bridgeclient.Report {
	event.Session, event.At = l.currentSession(), time.Now()
	event.Facts.Cwd = cmp.Or(event.Facts.Cwd, l.cwd)
	report := bridgeclient.Report{Event: event, Route: l.options.Route}
	if launch := l.options.Launch; launch != nil {
		report.Child = launch.Child
	}
	return report
}

func (l *Link) enqueue(call func()) bool {
	select {
	case l.queue <- call:
		return true
	default:
		return false
	}
}

func (l *Link) work() {
	for {
		select {
		case call := <-l.queue:
			call()
		case <-l.ctx.Done():
			return
		}
	}
}

// catchUp waits for the queue, so that the end of one turn cannot arrive after
// a request of the next and withdraw it.
func (l *Link) catchUp(ctx context.Context) {
	reached := make(chan struct{})
	if l.enqueue(func() { l.register(); close(reached) }) {
		select {
		case <-reached:
		case <-ctx.Done():
		}
	}
}

// register tells a bridge of the agent, unless that bridge has been told.
func (l *Link) register() {
	if l.options.Launch == nil {
		return
	}
	endpoint, err := bridgeclient.ReadEndpoint(l.options.Home.Dir)
	if err != nil || endpoint.Secret == l.registered {
		return
	}
	launch := *l.options.Launch
	launch.Cwd = l.cwd
	if session := l.currentSession(); session.ID != "" {
		launch.Session, launch.Pinned = session, true
	}
	ctx, cancel := context.WithTimeout(l.ctx, callTimeout)
	defer cancel()
	if l.client.Launch(ctx, launch) == nil {
		l.registered = endpoint.Secret
	}
}
