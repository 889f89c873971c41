package guard

import (
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agenttui/agenttui/internal/agent/claude/stream"
	"github.com/agenttui/agenttui/internal/sender/uplink"
)

// session is the conversation between one host and one CLI.
type session struct {
	link          *uplink.Link
	keepOpen      bool
	toCLI, toHost lineWriter
	closeInput    func()
	turn          *turn

	hostLost chan struct{}
	loseHost func()
	// inputClosed says that the CLI can be told nothing more, and ended that it has exited.
	inputClosed, ended chan struct{}
	// activity says that the CLI wrote something, or that a request ended.
	activity chan struct{}
	// hostTail is what the host wrote after its last line break.
	hostTail atomic.Pointer[[]byte]

	handlers sync.WaitGroup
	mu       sync.Mutex
	// open are the CLI's requests that have had no answer.
	open map[stream.RequestID]*request
	// answered are the requests that guard has answered, so that the host's late answer is dropped.
	answered map[stream.RequestID]bool
}

func newSession(link *uplink.Link, turn *turn, cli *child, keepOpen bool) *session {
	s := &session{
		link:        link,
		keepOpen:    keepOpen,
		toCLI:       lineWriter{dst: cli.input},
		closeInput:  cli.closeInput,
		turn:        turn,
		hostLost:    make(chan struct{}),
		inputClosed: make(chan struct{}),
		ended:       make(chan struct{}),
		activity:    make(chan struct{}, 1),
		open:        map[stream.RequestID]*request{},
		answered:    map[stream.RequestID]bool{},
	}
	s.loseHost = sync.OnceFunc(func() { close(s.hostLost) })
	return s
}

func (s *session) relayHost(host io.Reader) {
	// A host that died in mid-line must not garble the answers that follow.
	tail := s.toCLI.relay(host, s.fromHost)
	s.hostTail.Store(&tail)
	s.loseHost()
}

// fromHost notes a line from the host, and reports whether to pass it on.
func (s *session) fromHost(line []byte) bool {
	switch stream.Peek(line, stream.TypeUser, stream.TypeRequest, stream.TypeResponse) {
	case stream.TypeUser:
		s.turn.prompted(line)
	case stream.TypeRequest:
		if request, ok := stream.DecodeRequest(line); ok && request.Interrupt {
			s.turn.interrupt()
		}
	case stream.TypeResponse:
		return s.hostAnswers(stream.DecodeResponse(line))
	default:
	}
	return true
}

// fromCLI notes a line from the CLI. All of them are passed on.
func (s *session) fromCLI(line []byte) bool {
	switch stream.Peek(line, stream.TypeRequest, stream.TypeCancel, stream.TypeSystem, stream.TypeResult) {
	case stream.TypeRequest:
		if request, ok := stream.DecodeRequest(line); ok {
			s.cliAsks(request, line)
		}
	case stream.TypeCancel:
		if request, ok := stream.DecodeRequest(line); ok {
			s.cliCancels(request.ID)
		}
	case stream.TypeSystem:
		s.turn.applySystem(stream.DecodeSystem(line))
	case stream.TypeResult:
		s.turn.end(stream.DecodeResult(line))
	default:
	}
	return true
}

type readerFunc func([]byte) (int, error)

func (read readerFunc) Read(buffer []byte) (int, error) { return read(buffer) }

// notingActivity notes activity before each read, when all that the CLI wrote has been handled.
func (s *session) notingActivity(cli io.Reader) io.Reader {
	return readerFunc(func(buffer []byte) (int, error) {
		s.noteActivity()
		return cli.Read(buffer)
	})
}

func (s *session) noteActivity() {
	select {
	case s.activity <- struct{}{}:
	default:
	}
}

// closeInputWhenIdle passes on the host's end of input, which makes the CLI
// exit. It puts that off for as long as the CLI may still need an answer.
func (s *session) closeInputWhenIdle() {
	select {
	case <-s.hostLost:
	case <-s.ended:
		return
	}
	for idle := false; !idle; {
		idle = s.awaitIdle()
	}
	s.link.Flush() // or the bridge would see an agent die in mid-turn
	close(s.inputClosed)
	s.toCLI.mu.Lock()
	defer s.toCLI.mu.Unlock()
	if tail := s.hostTail.Load(); tail != nil {
		s.toCLI.writeLocked(*tail)
	}
	s.closeInput()
}

// awaitIdle waits until the CLI is idle or has exited. It returns false on any activity.
func (s *session) awaitIdle() bool {
	var silence <-chan time.Time
	if !s.hasOpen() {
		silence = time.After(s.turn.idleTimeout())
	}
	select {
	case <-s.activity:
		return false
	case <-silence:
		return !s.hasOpen()
	case <-s.ended:
		return true
	}
}

// end stops handling every request, once the CLI has exited.
func (s *session) end() {
	close(s.ended)
	s.handlers.Wait()
}
