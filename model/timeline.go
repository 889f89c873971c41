package model

import "time"

// TimelineSummary is what each update says of the timeline.
type TimelineSummary struct {
	// Unseen counts the entries since the last look.
	Unseen int `json:"unseen,omitempty"`
	// Revision changes whenever the timeline has.
	Revision int `json:"revision,omitempty"`
}

// Timeline is what has happened lately.
type Timeline struct {
	Looked time.Time `json:"looked,omitzero"`
}
