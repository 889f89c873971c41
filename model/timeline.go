package model

import "time"

// TimelineSummary is what each update says of the timeline.
type TimelineSummary struct {
	// Unseen counts the entries since the last look, but for the muted ones, what rules allowed, interrupts and ends.
	Unseen int `json:"unseen,omitempty"`
	// Revision changes whenever the entries have.
	Revision int `json:"revision,omitempty"`
}

// Timeline is what has happened lately.
type Timeline struct {
	// Looked is when somebody last looked, or else when the timeline began.
	Looked time.Time `json:"looked,omitzero"`
	// Seen is how far that look reached, and Latest how far this listing does.
	Seen   TimelineCursor `json:"seen"`
	Latest TimelineCursor `json:"latest"`
	// Entries are newest first.
	Entries []TimelineEntry `json:"entries"`
	// Notes say what could not be read or saved.
	Notes []string `json:"notes,omitempty"`
}

// TimelineCursor is a place in the order in which a bridge learned of things. It lasts through a restart.
type TimelineCursor int64

// TimelineKind says what happened. Later releases may add kinds.
type TimelineKind string

// The kinds of entry. The first four are about a turn, and the next four about tool calls.
const (
	TimelineFinished TimelineKind = "finished"
	TimelineFailed   TimelineKind = "failed"
	TimelineDied     TimelineKind = "died"   // its process died in mid-turn
	TimelineExited   TimelineKind = "exited" // it ended in good order or while no bridge ran, and never said that its turn had
	TimelineBlocked  TimelineKind = "blocked"
	TimelineExpired  TimelineKind = "expired"
	TimelineDenied   TimelineKind = "denied_by_rule"
	TimelineAllowed  TimelineKind = "allowed_by_rule"

	// Each of these is one record of steering, which the entry lists as its only call.
	TimelineInterrupted TimelineKind = "interrupted"
	TimelineEnded       TimelineKind = "ended"
	TimelineUndelivered TimelineKind = "undelivered"
)

// TimelineEntry is the end of a turn, or all the calls of a turn that ended in one way. Its
// text came from an agent: pass it through [Line] or [Text] before it reaches a terminal.
type TimelineEntry struct {
	ID   string       `json:"id"`
	Kind TimelineKind `json:"kind"`
	// Time is when the turn ended, or the last of the calls did.
	Time time.Time `json:"time"`
	// New says that it came after the last look, and Muted that a mute covers its session now.
	New   bool `json:"new,omitempty"`
	Muted bool `json:"muted,omitempty"`

	Agent   Agent     `json:"agent"`
	Session SessionID `json:"session"`
	Title   string    `json:"title"`
	Cwd     string    `json:"cwd,omitempty"`
	Branch  string    `json:"branch,omitempty"`
	// Project is the project's name, when Title is not.
	Project string `json:"project,omitempty"`

	// Task is the start of the turn's prompt, or else the session's title.
	Task string `json:"task,omitempty"`
	// Message is the agent's last message, its error, or what it was doing as it died or exited.
	Message string    `json:"message,omitempty"`
	Changes *DiffStat `json:"changes,omitempty"`
	Usage   *Usage    `json:"usage,omitempty"`

	// Count is the number of calls, and Calls are the latest of them, newest first.
	Count int            `json:"count,omitempty"`
	Calls []TimelineCall `json:"calls,omitempty"`
}

// Key returns the identity of the entry's session, which may have exited.
func (e TimelineEntry) Key() SessionKey { return SessionKey{Agent: e.Agent, ID: e.Session} }

// Summary is one line of the entry's message in plain text, or its latest call.
func (e TimelineEntry) Summary() string {
	switch {
	case len(e.Calls) > 0:
		return e.Calls[0].Summary
	case e.Kind == TimelineFinished:
		return opening("Done", e.Message)
	default:
		return headline(e.Message)
	}
}

// TimelineCall is one call of an entry. Its [Record] has the rest.
type TimelineCall struct {
	Request RequestID `json:"request"`
	Time    time.Time `json:"time"`
	Summary string    `json:"summary"`
	// Rule names in words the rules that decided, if any did.
	Rule string `json:"rule,omitempty"`
}
