package model

import "time"

// Cannot says why a session takes no message, interrupt or end, whatever its state.
// Each is a sentence, and is empty if the session takes that.
type Cannot struct {
	Send      string `json:"send,omitempty"`
	Interrupt string `json:"interrupt,omitempty"`
	End       string `json:"end,omitempty"`
}

// NewSession is a session to start.
type NewSession struct {
	Agent Agent `json:"agent"`
	// Dir is an absolute path.
	Dir    string `json:"dir"`
	Prompt string `json:"prompt,omitempty"`
	// Branch, if set, is made for a new worktree of Dir's repository, where the session then runs.
	Branch string `json:"branch,omitempty"`
	// Stay leaves the person where they are, rather than in the session's window.
	Stay bool `json:"stay,omitempty"`
}

// PastSession is a session that could be resumed. Its text came from an agent:
// pass it through [Line] or [Text] before it reaches a terminal.
type PastSession struct {
	ID    SessionID `json:"id"`
	Agent Agent     `json:"agent"`
	// Title is the project's name, and Topic the session's own title or else its prompt.
	Title  string    `json:"title"`
	Topic  string    `json:"topic,omitempty"`
	Cwd    string    `json:"cwd"`
	Branch string    `json:"branch,omitempty"`
	Active time.Time `json:"active"`
}

// Key returns the session's identity.
func (s PastSession) Key() SessionKey { return SessionKey{Agent: s.Agent, ID: s.ID} }
