package guard

import (
	"sync"
	"time"

	"github.com/agenttui/agenttui/internal/agent/claude/stream"
	"github.com/agenttui/agenttui/model"
)

// How long a CLI whose host is lost may be silent before its input is closed.
const (
	// workTimeout is for a turn under way. It outlasts the longest shell command.
	workTimeout = 15 * time.Minute
	// startTimeout is for a turn that may never begin: the CLI can fold several prompts into one.
	startTimeout = 5 * time.Second
)

// reporter is where the turn's events go.
type reporter interface {
	SetSession(model.SessionID) (changed bool)
	Report(model.Event)
}

// turn follows what the CLI is doing, so that a session with no hooks has a
// correct row, and so that guard knows whether more requests may come.
type turn struct {
	link reporter

	mu sync.Mutex
	// mayAsk says that this CLI puts its permission requests to the host.
	mayAsk bool
	// prompt is the host's last prompt, which is decoded only if a turn begins.
	prompt []byte
	// waiting counts the prompts that have had no result.
	waiting     int
	running     bool
	interrupted bool
	tasks       map[stream.TaskID]bool
	// waking says that a task has finished, which makes the CLI begin a turn by itself.
	waking bool
}

func newTurn(link reporter, mayAsk bool) *turn {
	return &turn{link: link, mayAsk: mayAsk, tasks: map[stream.TaskID]bool{}}
}

func (t *turn) prompted(line []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.prompt = append(t.prompt[:0], line...)
	t.waiting++
}

func (t *turn) asked() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.mayAsk = true
	if len(t.tasks) == 0 {
		t.running = true
	}
}

func (t *turn) interrupt() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.interrupted = true
}

// wasInterrupted reports whether the host has interrupted the latest turn.
func (t *turn) wasInterrupted() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.interrupted
}

func (t *turn) applySystem(system stream.System) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if system.Session != "" && t.link.SetSession(system.Session) {
		t.link.Report(model.Event{Kind: model.EventStart})
	}
	if system.Started != "" {
		t.tasks[system.Started] = true
	}
	if t.tasks[system.Finished] {
		delete(t.tasks, system.Finished)
		t.waking = true
	}
	if !system.BeginsTurn {
		return
	}
	t.running, t.interrupted, t.waking = true, false, false
	event := model.Event{Kind: model.EventWorking}
	if t.waiting > 0 {
		event = stream.DecodePrompt(t.prompt)
	}
	event.Facts = system.Facts
	t.link.Report(event)
}

func (t *turn) end(event model.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.running, t.waiting = false, max(0, t.waiting-1)
	if t.interrupted && event.Kind == model.EventFailed {
		event = model.Event{Kind: model.EventInterrupted}
	}
	event.Background = len(t.tasks) > 0
	t.link.Report(event)
}

// idleTimeout is how long to wait for the CLI's next line before taking it to be idle.
func (t *turn) idleTimeout() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case !t.mayAsk:
		return 0
	case len(t.tasks) > 0, t.running && t.prompt != nil:
		return workTimeout
	case t.running, t.waiting > 0, t.waking:
		return startTimeout
	default:
		return 0
	}
}
