// Package proxy runs an agent for its host, an editor or an SDK, and passes their
// lines on. It races the host for each permission request, and answers in the
// host's place once that is lost. What the lines mean is left to a [Protocol].
package proxy

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// A Protocol reads the lines. Each is valid only during the call, and each direction has its own goroutine.
type Protocol interface {
	// FromHost notes a line from the host, and reports whether to pass it on.
	FromHost(line []byte) bool
	// FromAgent notes a line from the agent. All of them are passed on.
	FromAgent(line []byte)
	// IdleTimeout is how long an agent whose host is lost may now be silent before its input is closed.
	IdleTimeout() time.Duration
	// Flush is called before that, or the bridge would see an agent die in mid-turn.
	Flush()
}

// Options adjust a proxy.
type Options struct {
	// Env is the agent's environment, if that is not our own.
	Env []string
	// KeepOpen leaves requests to the dashboard once the host is lost.
	KeepOpen bool
	// AlwaysAnswered says that a request gets a response even if it is cancelled, as in JSON-RPC.
	AlwaysAnswered bool
}

// Proxy is the conversation between one host and one agent.
type Proxy struct {
	options         Options
	agent           *child
	toAgent, toHost lineWriter
	requests        requests

	hostLost chan struct{}
	loseHost func()
	// inputClosed says that the agent can be told nothing more, and ended that it has exited.
	inputClosed, ended chan struct{}
	// activity says that the agent wrote something, or that a request ended.
	activity chan struct{}
	// hostTail is what the host wrote after its last line break.
	hostTail atomic.Pointer[[]byte]
	handlers sync.WaitGroup
}

// Start starts the agent. Call [Proxy.Run] next.
func Start(path string, argv []string, options Options) (*Proxy, error) {
	agent, err := startChild(path, argv, options.Env)
	if err != nil {
		return nil, fmt.Errorf("run %s: %w", path, err)
	}
	p := &Proxy{
		options:     options,
		agent:       agent,
		toAgent:     lineWriter{dst: agent.input},
		requests:    newRequests(),
		hostLost:    make(chan struct{}),
		inputClosed: make(chan struct{}),
		ended:       make(chan struct{}),
		activity:    make(chan struct{}, 1),
	}
	p.loseHost = sync.OnceFunc(func() { close(p.hostLost) })
	return p, nil
}

// StepAside replaces this process with the agent, and returns only if that fails.
func StepAside(path string, argv []string) error {
	return fmt.Errorf("run %s: %w", path, syscall.Exec(path, argv, os.Environ()))
}

// PID returns the agent's.
func (p *Proxy) PID() int { return p.agent.cmd.Process.Pid }

// Run relays between this process's standard streams and the agent's, until
// the agent has exited and its output is passed on.
func (p *Proxy) Run(protocol Protocol) syscall.WaitStatus {
	toHost := newHostWriter(os.Stdout, p.loseHost)
	p.toHost.dst = toHost

	defer onHostExit(func() {
		p.loseHost()
		toHost.abandonOnStall()
	})()
	go func() {
		if awaitHangup(os.Stdout) {
			p.loseHost()
		}
	}()
	go p.relayHost(protocol)
	go p.closeInputWhenIdle(protocol)

	relayed := make(chan []byte)
	go func() {
		relayed <- p.toHost.relay(p.notingActivity(p.agent), func(line []byte) bool {
			protocol.FromAgent(line)
			return true
		})
	}()
	status := p.agent.wait()
	tail := <-relayed
	close(p.ended)
	p.handlers.Wait()
	p.toHost.inject(tail)
	toHost.finish()
	return status
}

// TellAgent writes a line of our own to the agent. It must not be called from [Protocol.FromHost].
func (p *Proxy) TellAgent(line []byte) { p.toAgent.inject(line) }

func (p *Proxy) relayHost(protocol Protocol) {
	// A host that died in mid-line must not garble the answers that follow.
	tail := p.toAgent.relay(os.Stdin, protocol.FromHost)
	p.hostTail.Store(&tail)
	p.loseHost()
}

type readerFunc func([]byte) (int, error)

func (read readerFunc) Read(buffer []byte) (int, error) { return read(buffer) }

// notingActivity notes activity before each read, when all that the agent wrote has been handled.
func (p *Proxy) notingActivity(agent io.Reader) io.Reader {
	return readerFunc(func(buffer []byte) (int, error) {
		p.noteActivity()
		return agent.Read(buffer)
	})
}

func (p *Proxy) noteActivity() {
	select {
	case p.activity <- struct{}{}:
	default:
	}
}

// closeInputWhenIdle passes on the host's end of input, which makes the agent
// exit. It puts that off for as long as the agent may still need an answer.
func (p *Proxy) closeInputWhenIdle(protocol Protocol) {
	select {
	case <-p.hostLost:
	case <-p.ended:
		return
	}
	for idle := false; !idle; {
		idle = p.awaitIdle(protocol)
	}
	protocol.Flush()
	close(p.inputClosed)
	p.toAgent.mu.Lock()
	defer p.toAgent.mu.Unlock()
	if tail := p.hostTail.Load(); tail != nil && protocol.FromHost(*tail) { // it may answer a request that has since been failed
		p.toAgent.writeLocked(*tail)
	}
	p.agent.closeInput()
}

// awaitIdle waits until the agent is idle or has exited. It returns false on any activity.
func (p *Proxy) awaitIdle(protocol Protocol) bool {
	var silence <-chan time.Time
	if !p.requests.anyHandled() {
		silence = time.After(protocol.IdleTimeout())
	}
	select {
	case <-p.activity:
		return false
	case <-silence:
		return !p.requests.anyHandled()
	case <-p.ended:
		return true
	}
}
