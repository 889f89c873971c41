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

// Health is what is wrong with a bridge now, and what it has dropped.
type Health struct {
	Problems []Problem `json:"problems"`
	Dropped  []Drop    `json:"dropped"`
}
