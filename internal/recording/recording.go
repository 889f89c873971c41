// Package recording is the file that `agenttui record` writes and `agenttui
// replay` reads: a header, and then one JSON line for each thing that happened.
// docs/recording.md describes it.
package recording

import (
	"encoding/json"
	"time"
	"unicode/utf8"

	"github.com/agenttui/agenttui/model"
)

// Format changes with anything that an older reader would not understand.
const Format = 1

// StandInVariable makes this program stand in for a recorded process, whatever its arguments are.
const StandInVariable = "AGENTTUI_STAND_IN"

// Header is the first line of a recording.
type Header struct {
	Format int `json:"agenttui_recording"`
	// Version is that of the agenttui which recorded.
	Version string    `json:"version"`
	System  string    `json:"system"`
	Masked  bool      `json:"masked"`
	At      time.Time `json:"at"`
	// Note is for a person to add, to say what the recording shows.
	Note string `json:"note,omitempty"`
}

// Kind says what an entry tells of.
type Kind string

// The kinds of entry.
const (
	// KindProcess introduces a process, with its Agent and Args. Agent is empty for one that is no agent.
	KindProcess Kind = "process"
	// KindHook is a hook that a process ran, with its Agent, Args and payload.
	KindHook Kind = "hook"
	// KindEnding says that a hook has stopped waiting, with the Ending that it was told, if any.
	KindEnding Kind = "ending"
	// KindRegistry is a process's registry entry as it now is. With no data, it has been removed.
	KindRegistry Kind = "registry"
	// KindTranscript is a new line in the transcript of a Session, or of its Subagent.
	KindTranscript Kind = "transcript"
	// KindExit says that a process has gone.
	KindExit Kind = "exit"
	// KindStop is the last entry of a recording that was stopped in good order.
	KindStop Kind = "stop"
)

// Entry is one line after the header.
type Entry struct {
	Kind Kind      `json:"kind"`
	At   time.Time `json:"at"`
	// Process and Hook are numbers that count from 1 within a recording.
	Process  int             `json:"process,omitempty"`
	Hook     int             `json:"hook,omitempty"`
	Agent    model.Agent     `json:"agent,omitempty"`
	Args     []string        `json:"args,omitempty"`
	Session  model.SessionID `json:"session,omitempty"`
	Subagent string          `json:"subagent,omitempty"`
	Ending   *model.Ending   `json:"ending,omitempty"`
	// Missed, with stop, counts the hooks that could not be recorded.
	Missed int `json:"missed,omitempty"`

	// What the agent wrote is in JSON if it is that, and otherwise in Bytes.
	JSON  json.RawMessage `json:"json,omitempty"`
	Bytes []byte          `json:"bytes,omitempty"`

	// Line is where [Read] found the entry.
	Line int `json:"-"`
}

// With returns the entry with what an agent wrote.
func (e Entry) With(data []byte) Entry {
	if e.JSON, e.Bytes = nil, data; json.Valid(data) && utf8.Valid(data) && !model.IsTooDeep(data) {
		e.JSON, e.Bytes = data, nil
	}
	return e
}

// Data returns what the agent wrote.
func (e Entry) Data() []byte {
	if len(e.JSON) > 0 {
		return e.JSON
	}
	return e.Bytes
}
