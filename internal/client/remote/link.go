package remote

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/hashicorp/yamux"

	"github.com/agenttui/agenttui/internal/setup/config"
)

const (
	// dialTimeout is how long a caller waits for a login. The login goes on.
	dialTimeout  = 10 * time.Second
	firstRetry   = time.Second
	longestRetry = 30 * time.Second
	// steadyAfter is how long a connection must last to reset the back-off.
	steadyAfter = 5 * time.Second
	// closesToRefusal is how many logins in a row a server may close before that counts as a refusal. fail2ban allows four.
	closesToRefusal = 3
)

var errLinkLost = errors.New("the ssh connection was lost")

// Link is the connection to one machine. It logs in when first dialled, and again
// after a loss, with back-off. After a refused login, or a host key that is not
// trusted, it waits until the error's Retry method is called. It is safe for concurrent use.
type Link struct {
	remote   config.Remote
	role     func(context.Context) (Role, error)
	lifetime context.Context //nolint:containedctx // a login outlives the dial that began it
	stop     context.CancelFunc
	running  sync.WaitGroup
	// closes counts the logins in a row that ended in errClosed. Only the one attempt that runs uses it.
	closes int

	mu      sync.Mutex
	current *attempt // nil once it is time for another
	retry   time.Duration
}

// attempt is one login. Its result is set before done closes.
type attempt struct {
	done    chan struct{}
	session *yamux.Session
	err     error
}

// NewLink returns a link that the caller must close. It calls role before each login.
func NewLink(ctx context.Context, remote config.Remote, role func(context.Context) (Role, error)) *Link {
	lifetime, stop := context.WithCancel(ctx)
	return &Link{remote: remote, role: role, lifetime: lifetime, stop: stop, retry: firstRetry}
}

// Dial opens a connection to the machine's bridge. While the link backs off, it
// fails at once with the last cause.
func (l *Link) Dial(ctx context.Context) (net.Conn, error) {
	current, err := l.attempt()
	if err != nil {
		return nil, err
	}
	select {
	case <-current.done:
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(dialTimeout):
		return nil, fmt.Errorf("no answer over ssh within %s", dialTimeout)
	}
	if current.err != nil {
		return nil, current.err
	}
	conn, err := current.session.Open()
	if err != nil {
		return nil, errLinkLost
	}
	return conn, nil
}

// Close ends ssh and waits for it.
func (l *Link) Close() {
	l.mu.Lock()
	l.stop()
	l.mu.Unlock()
	l.running.Wait()
}

func (l *Link) attempt() (*attempt, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.lifetime.Err() != nil {
		return nil, net.ErrClosed
	}
	if l.current == nil {
		next := &attempt{done: make(chan struct{})}
		l.current = next
		l.running.Go(func() { l.backOff(next, l.run(next)) })
	}
	return l.current, nil
}

// run logs in and stays until the connection ends. It returns how long that lasted.
func (l *Link) run(current *attempt) time.Duration {
	role, err := l.role(l.lifetime)
	if err == nil {
		current.session, err = connect(l.lifetime, l.remote, role)
	}
	if !errors.Is(err, errClosed) {
		l.closes = 0
	} else if l.closes++; l.closes >= closesToRefusal {
		err = loginErrorf("the login was refused: the server keeps closing the connection; run `ssh %s` to see why", l.remote.Host)
	}
	current.err = err
	close(current.done)
	if err != nil {
		return 0
	}
	defer current.session.Close()
	began := time.Now()
	select {
	case <-current.session.CloseChan():
	case <-l.lifetime.Done():
	}
	return time.Since(began)
}

func (l *Link) backOff(ended *attempt, lasted time.Duration) {
	l.mu.Lock()
	if lasted >= steadyAfter {
		l.retry = firstRetry
	}
	wait := l.retry
	l.retry = min(2*l.retry, longestRetry)
	l.mu.Unlock()

	timeUp, asked := time.After(wait), chan struct{}(nil)
	if refused, ok := errors.AsType[*loginError](ended.err); ok {
		timeUp, asked = nil, refused.retry
	}
	select {
	case <-timeUp:
	case <-asked:
	case <-l.lifetime.Done():
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.current = nil
}
