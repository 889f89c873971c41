package journal

import (
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/agenttui/agenttui/model"
)

// health keeps what the person should be told about the journal.
type health struct {
	log     *slog.Logger
	now     func() time.Time
	changed func()

	mu       sync.Mutex
	problems []model.Problem
}

func (h *health) list() []model.Problem {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.problems)
}

// set replaces the problem of a kind, or with no text clears it.
func (h *health) set(kind model.ProblemKind, text string) {
	if !h.replace(kind, text) {
		return
	}
	if text == "" {
		h.log.Info("a problem with the journal is over", "kind", kind)
	} else {
		h.log.Error("there is a problem with the journal", "kind", kind, "text", text)
	}
	h.changed()
}

func (h *health) replace(kind model.ProblemKind, text string) (changed bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch i := slices.IndexFunc(h.problems, func(p model.Problem) bool { return p.Kind == kind }); {
	case i < 0 && text == "", i >= 0 && h.problems[i].Text == text:
		return false
	case i < 0:
		h.problems = append(h.problems, model.Problem{Kind: kind, Text: text, Since: h.now()})
	case text == "":
		h.problems = slices.Delete(h.problems, i, i+1)
	default:
		h.problems[i].Text = text
	}
	return true
}
