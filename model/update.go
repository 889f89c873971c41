package model

import "time"

// Snapshot is every row at one moment, in display order.
type Snapshot struct {
	// Refused counts the calls turned away since the bridge started.
	Refused  int         `json:"refused"`
	Sessions []Session   `json:"sessions"`
	Mutes    []Mute      `json:"mutes,omitempty"`
	Rules    RuleSummary `json:"rules,omitzero"`
	Limits   []PlanLimit `json:"limits,omitempty"`
	Pages    []Page      `json:"pages,omitempty"`
}

// Update is one step of a watch.
type Update struct {
	// Reset marks a snapshot: Sessions replaces every row held before.
	Reset bool `json:"reset,omitempty"`
	// Now is the bridge's clock, which on another machine may differ from ours.
	Now     time.Time `json:"now"`
	Refused int       `json:"refused"`
	// Sessions are the rows that are new or have changed.
	Sessions []Session    `json:"sessions,omitempty"`
	Removed  []SessionKey `json:"removed,omitempty"`
	// Records are the requests that ended, and those whose record was amended.
	Records []Record `json:"records,omitempty"`
	// Missed counts the records left out, because the watcher read too slowly. History has them.
	Missed int    `json:"missed,omitempty"`
	Alert  *Alert `json:"alert,omitempty"`
	// Problems are all that the bridge has now. Each update replaces the list.
	Problems []Problem `json:"problems,omitempty"`
	// Mutes are all that the bridge has now. Each update replaces the list.
	Mutes []Mute `json:"mutes,omitempty"`
	// Rules is how the rules stand now. Each update replaces it.
	Rules RuleSummary `json:"rules,omitzero"`
	// Limits are all that the bridge knows now. Each update replaces the list.
	Limits []PlanLimit `json:"limits,omitempty"`
	// Timeline is how the timeline stands now. Each update replaces it.
	Timeline TimelineSummary `json:"timeline,omitzero"`
	// Pages are all that show this bridge's rows now. Each update replaces the list.
	Pages []Page `json:"pages,omitempty"`
}

// AlertKind tells a session that is stuck from one that has finished.
type AlertKind string

// The kinds of alert.
const (
	AlertBlocked AlertKind = "blocked"
	AlertDone    AlertKind = "done"
)

// Alert calls the person to one session, or to several that came in a burst.
type Alert struct {
	Kind     AlertKind    `json:"kind"`
	Title    string       `json:"title"`
	Body     string       `json:"body"`
	Sessions []SessionKey `json:"sessions"`
	// Request is the one that Body names. It is empty for several sessions, and for one with no request.
	Request RequestID `json:"request,omitempty"`
	// Link opens what it is about on the phone page, if one is served. It holds no credential.
	Link string `json:"link,omitempty"`
	// Reminder says that it repeats earlier alerts, for what still waits.
	Reminder bool `json:"reminder,omitempty"`
}
