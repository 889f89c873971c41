package agent_test

import (
	"testing"

	"github.com/agenttui/agenttui/internal/agent"
)

func TestFailureKeepsTheCauseAndNoJSON(t *testing.T) {
	t.Parallel()
	const body = `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"},"request_id":"req_1"}`
	for text, want := range map[string]string{
		"API Error: 529 " + body:                  "API Error: 529 Overloaded",
		"API Error (529 " + body + ") · Retrying": "API Error (529 Overloaded) · Retrying",
		body:               "Overloaded",
		"[" + body + "]":   "Overloaded",
		"529 " + body[:60]: "529 overloaded error",
		`529 {"error":{"message":"{\"detail\":\"Busy\"}"}}`: "529 Busy",
		`API Error: {"type":"error"}`:                       "API Error",
		"Repeated 529 Overloaded errors\n":                  "Repeated 529 Overloaded errors",
		"expected { after if":                               "expected { after if",
	} {
		if got := agent.Failure(text); got != want {
			t.Errorf("Failure(%q) = %q, want %q", text, got, want)
		}
	}
}
