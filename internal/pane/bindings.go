package pane

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

const savedVersion = 1

// paneRef identifies a pane for all time. Its id alone is reused, by other servers
// and by a later server on the same socket.
type paneRef struct {
	Socket  tmux.Server  `json:"socket"`
	Started int64        `json:"started"`
	Pane    model.PaneID `json:"pane"`
}

// place is a pane, and the reason to believe that a session is there.
type place struct {
	paneRef
	Source model.PaneSource `json:"source"`
	// Owner is the process whose exit ends this place: the pane's first process,
	// or the client in it that shows the session.
	Owner model.Process `json:"holder"`
}

// binding is a verified place. It is stored, and outlives its session.
type binding struct {
	Session model.SessionKey `json:"session"`
	place
	// Agent is the process that had the pane's terminal, if one had.
	Agent model.Process `json:"agent,omitzero"`
}

// bindings has at most one binding for each session, oldest first.
type bindings struct {
	list    []binding
	unsaved bool
}

type savedBindings struct {
	Version  int       `json:"version"`
	Bindings []binding `json:"bindings"`
}

func (b *bindings) load(data []byte) error {
	if len(data) == 0 {
		return nil
	}
	var saved savedBindings
	if err := json.Unmarshal(data, &saved); err != nil {
		return fmt.Errorf("read saved bindings: %w", err)
	}
	if saved.Version != savedVersion {
		return fmt.Errorf("saved bindings are of version %d, and this agenttui reads %d", saved.Version, savedVersion)
	}
	for _, binding := range saved.Bindings {
		if tmux.IsPaneID(binding.Pane) && proc.Alive(binding.Owner) {
			b.add(binding)
		}
	}
	b.unsaved = false
	return nil
}

func (b *bindings) encode() []byte {
	b.unsaved = false
	data, _ := json.Marshal(savedBindings{Version: savedVersion, Bindings: b.list}) // plain data cannot fail
	return data
}

func (b *bindings) index(key model.SessionKey) int {
	return slices.IndexFunc(b.list, func(other binding) bool { return other.Session == key })
}

func (b *bindings) find(key model.SessionKey) (binding, bool) {
	if i := b.index(key); i >= 0 {
		return b.list[i], true
	}
	return binding{}, false
}

func (b *bindings) add(added binding) {
	b.remove(added.Session)
	b.list = append(b.list, added)
	b.list = slices.Delete(b.list, 0, max(0, len(b.list)-model.MaxBindings))
	b.unsaved = true
}

func (b *bindings) remove(key model.SessionKey) {
	b.drop(func(other binding) bool { return other.Session == key })
}

// drop removes the bindings that match, oldest first, and reports whether any did.
func (b *bindings) drop(match func(binding) bool) bool {
	before := len(b.list)
	b.list = slices.DeleteFunc(b.list, match)
	dropped := len(b.list) < before
	b.unsaved = b.unsaved || dropped
	return dropped
}

// take removes the earlier bindings to this session's pane, and reports whether there were any.
func (b *bindings) take(key model.SessionKey) bool {
	i := b.index(key)
	if i < 0 {
		return false
	}
	taken, earlier := b.list[i].paneRef, true
	return b.drop(func(other binding) bool {
		earlier = earlier && other.Session != key
		return earlier && other.paneRef == taken
	})
}
