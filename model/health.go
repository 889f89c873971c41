package model

import "time"

// ProblemKind says what a [Problem] is about. Later releases may add kinds.
type ProblemKind string

// The kinds of problem.
const (
	// ProblemJournalFailing lasts while decisions cannot be recorded, and so cannot be made.
	ProblemJournalFailing ProblemKind = "journal_failing"
	// ProblemJournalReplaced says that the journal was damaged or removed, and what was kept of it.
	ProblemJournalReplaced ProblemKind = "journal_replaced"
	// ProblemConfig lasts while the config file has a mistake, and the last good settings apply.
	ProblemConfig ProblemKind = "config"
	// ProblemRules lasts while the rules file has a mistake, and so decides nothing.
	ProblemRules ProblemKind = "rules"
	// ProblemMessages says that queued messages could not be read, and where their file is kept.
	ProblemMessages ProblemKind = "messages"
)

// Problem is something wrong with a bridge that the person should be told.
type Problem struct {
	Kind ProblemKind `json:"kind"`
	// Text is a whole message. Pass it through [Line] or [Text] before it reaches a terminal.
	Text  string    `json:"text"`
	Since time.Time `json:"since"`
}

// DropCause says why a bridge dropped, refused or did not understand something.
// The causes are listed in docs/outcomes.md, and later releases may add to them.
type DropCause string

// Drop counts what was dropped for one cause since the bridge started.
type Drop struct {
	Cause DropCause `json:"cause"`
	Count int       `json:"count"`
	// Latest describes the most recent one, which happened At.
	Latest string    `json:"latest"`
	At     time.Time `json:"at"`
}

// DriftKind says where an agent said something that agenttui does not know. Later releases may add kinds.
type DriftKind string

// The kinds of drift.
const (
	// DriftEvent is an event, or a value in one, from a hook or a plugin.
	DriftEvent DriftKind = "event"
	// DriftTool is a tool of the agent's own, or a known tool whose input has another shape.
	DriftTool       DriftKind = "tool"
	DriftRegistry   DriftKind = "registry"
	DriftTranscript DriftKind = "transcript"
)

// Drift counts one thing that an agent has said since the bridge started, and that agenttui does not know.
type Drift struct {
	Agent Agent `json:"agent"`
	// Version is the agent's. It is empty if the agent has not said.
	Version string    `json:"version"`
	Kind    DriftKind `json:"kind"`
	Name    string    `json:"name"`
	Count   int       `json:"count"`
	// At is when it was last seen.
	At time.Time `json:"at"`
}

// Health is what is wrong with a bridge now, what it has dropped, and what it did not know.
type Health struct {
	Problems []Problem `json:"problems"`
	Dropped  []Drop    `json:"dropped"`
	Drift    []Drift   `json:"drift"`
}
