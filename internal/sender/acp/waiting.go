package acp

import (
	"slices"

	"github.com/agenttui/agenttui/model"
)

// wait shows that the session waits for something that only the editor can answer.
func (s *session) wait(asked *agentRequest) {
	s.waits = append(s.waits, asked)
	s.showWait()
}

// stopWaiting is for any request that has ended, since an open one keeps the bridge from showing a wait.
func (s *session) stopWaiting(asked *agentRequest) {
	before := len(s.waits)
	s.waits = slices.DeleteFunc(s.waits, func(other *agentRequest) bool { return other == asked })
	switch {
	case len(s.waits) > 0:
		s.showWait()
	case before > 0:
		s.report(model.Event{Kind: model.EventResumed})
		for _, event := range s.heldBack {
			s.report(event)
		}
		s.heldBack = nil
	}
}

func (s *session) showWait() {
	// Without a sign of work, the bridge would take this for late word of the last request.
	s.report(model.Event{Kind: model.EventWorking})
	s.report(model.Event{Kind: model.EventWaiting, Text: "Answer in its editor: " + s.waits[0].summary})
}

// reportCall holds an event back while the session waits, since the bridge would take it for the end of the wait.
func (s *session) reportCall(event model.Event) {
	if len(s.waits) == 0 {
		s.report(event)
		return
	}
	s.heldBack = append(s.heldBack[max(0, len(s.heldBack)-maxCalls):], event)
}
