package model

import "time"

// Review is what the bridge keeps of a person's reading of a session's diff.
type Review struct {
	// Comments are the draft, oldest first.
	Comments []Comment `json:"comments,omitempty"`
	// Viewed has the [FileDiff.Digest] that each path had when it was marked as viewed.
	Viewed map[string]string `json:"viewed,omitempty"`
	// Looked is when the last look was, and is zero if there has been none.
	Looked time.Time `json:"looked,omitzero"`
}

// CommentID is chosen by the client that writes a comment.
type CommentID string

// Comment is a remark on one line of a diff.
type Comment struct {
	ID   CommentID `json:"id"`
	Path string    `json:"path"`
	// Line is the number in the new file, or in the old one if Removed. Zero stands for the whole file.
	Line    int  `json:"line"`
	Removed bool `json:"removed,omitempty"`
	// Code is the line as it was, by which it can be found after the file has changed.
	Code string `json:"code,omitempty"`
	Text string `json:"text"`
}

// ReviewChange changes parts of a [Review], so that two dashboards do not undo each other.
type ReviewChange struct {
	// Save adds comments, or replaces those with the same ids.
	Save   []Comment   `json:"save,omitempty"`
	Remove []CommentID `json:"remove,omitempty"`
	// Viewed marks paths with their digests. An empty digest takes the mark off.
	Viewed map[string]string `json:"viewed,omitempty"`
	// Look makes a recent [Diff.Look] the last look.
	Look LookID `json:"look,omitempty"`
}
