package guard

import (
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/agent/claude/stream"
	"github.com/agenttui/agenttui/model"
)

type eventLog struct {
	session model.SessionID
	kinds   []string
}

func (l *eventLog) SetSession(id model.SessionID) (changed bool) {
	changed, l.session = id != l.session, id
	return changed
}

func (l *eventLog) Report(event model.Event) { l.kinds = append(l.kinds, string(event.Kind)) }

func TestTurn(t *testing.T) {
	t.Parallel()
	happenings := map[string]func(*turn){
		"prompt":    func(t *turn) { t.prompted([]byte("{}")) },
		"init":      func(t *turn) { t.applySystem(stream.System{Session: "first", BeginsTurn: true}) },
		"cleared":   func(t *turn) { t.applySystem(stream.System{Session: "second", BeginsTurn: true}) },
		"task":      func(t *turn) { t.applySystem(stream.System{Started: "a"}) },
		"task-ends": func(t *turn) { t.applySystem(stream.System{Finished: "a"}) },
		"ask":       (*turn).asked,
		"interrupt": (*turn).interrupt,
		"result":    func(t *turn) { t.end(model.Event{Kind: model.EventDone}) },
		"error":     func(t *turn) { t.end(model.Event{Kind: model.EventFailed}) },
	}
	for _, test := range []struct {
		story, events string
		idleTimeout   time.Duration
	}{
		{"", "", 0},
		{"prompt", "", startTimeout},
		{"prompt init", "start prompt", workTimeout},
		{"prompt ask", "", workTimeout},
		{"prompt init result", "start prompt done", 0},
		{"prompt init prompt result", "start prompt done", startTimeout},
		{"prompt init result prompt cleared", "start prompt done start prompt", workTimeout},
		{"prompt init interrupt error prompt init error", "start prompt interrupted prompt failed", 0},
		{"prompt init task result ask", "start prompt done", workTimeout},
		{"prompt init task result ask task-ends", "start prompt done", startTimeout},
		{"prompt init task result task-ends init result", "start prompt done working done", 0},
	} {
		log := &eventLog{}
		turn := newTurn(log, true)
		for name := range strings.FieldsSeq(test.story) {
			happenings[name](turn)
		}
		if events := strings.Join(log.kinds, " "); events != test.events || turn.idleTimeout() != test.idleTimeout {
			t.Errorf("%s: have %q and %v, want %q and %v", test.story, events, turn.idleTimeout(), test.events, test.idleTimeout)
		}
	}
}

func TestACLIThatCannotAskIsIdleAtOnce(t *testing.T) {
	t.Parallel()
	turn := newTurn(&eventLog{}, false)
	turn.prompted([]byte("{}"))
	if idleTimeout := turn.idleTimeout(); idleTimeout != 0 {
		t.Errorf("have %v", idleTimeout)
	}
}
