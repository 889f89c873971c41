package model

import (
	"slices"
	"strings"
	"time"
)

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
	// Title is the name that an operator gave it or else its project's, and Topic its own title or else its prompt.
	Title  string    `json:"title"`
	Topic  string    `json:"topic,omitempty"`
	Cwd    string    `json:"cwd"`
	Branch string    `json:"branch,omitempty"`
	Active time.Time `json:"active"`
	// Live says that it was running when it was listed.
	Live bool `json:"live"`
}

// Key returns the session's identity.
func (s PastSession) Key() SessionKey { return SessionKey{Agent: s.Agent, ID: s.ID} }

// Matches reports whether each word of a query, in any letter case, is part of the session's text or begins its id.
func (s PastSession) Matches(query string) bool {
	text := strings.ToLower(strings.Join([]string{s.Title, s.Topic, s.Cwd, s.Branch, string(s.Agent)}, "\n"))
	id := strings.ToLower(string(s.ID))
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(query)), func(word string) bool {
		return !strings.Contains(text, word) && !strings.HasPrefix(id, strings.TrimPrefix(word, string(s.Agent)+":"))
	})
}
