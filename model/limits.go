package model

import (
	"cmp"
	"encoding/json"
)

// Limits on what the bridge keeps. Past one, a report is refused, except that
// quarantined sessions, refused entries and bindings drop their oldest.
const (
	MaxReportBytes     = 16 << 20
	MaxReportDepth     = 100
	MaxSessions        = 5000
	MaxOpenRequests    = 256 // for each session
	MaxBindings        = 512
	MaxQuarantined     = 500
	MaxRefusedEntries  = 200
	MaxSessionIDLength = 256
)

const (
	// maxFields is more arguments than a person could read before deciding.
	maxFields = 10000
	// maxMessageLength is for the message or error that ends a turn, and maxTextLength for any other text.
	maxMessageLength = 64000
	maxTextLength    = 4000
	// maxInputBytes bounds the JSON of a blocked call.
	maxInputBytes = 64 << 10
)

// WithinLimits returns the event with its long text cut. What is up for
// approval is never cut: a request that is too large is reduced to its summary
// and marked to be left to the agent's permission prompt.
func (e Event) WithinLimits() Event {
	if e.Kind == EventDone || e.Kind == EventFailed {
		e.Text = clipMiddle(e.Text, maxMessageLength)
	} else {
		e.Text = clip(e.Text, maxTextLength)
	}
	if e.Input != nil {
		if encoded, _ := json.Marshal(e.Input); len(encoded) > maxInputBytes {
			e.Input = new(e.Input.reduced("This call was too large to keep whole."))
		}
	}
	if e.Ask == nil {
		return e
	}
	content := e.Ask.Content
	if len(e.Ask.Payload) <= MaxReportBytes && len(content.Fields) <= maxFields && !IsTooDeep(e.Ask.Payload) {
		return e
	}
	reduced := Ask{Prompt: PromptOversize, Content: content.reduced("This request is too large to show here. Read it and answer it in its pane.")}
	if e.Ask.Prompt == PromptOnly {
		reduced.Prompt = PromptOnly
	}
	e.Ask = &reduced
	return e
}

// reduced returns the content's summary, with a note in place of the rest.
func (c Content) reduced(note string) Content {
	return Content{Tool: headline(c.Tool), Subject: cmp.Or(headline(c.Command), headline(c.Subject)), Cwd: clip(c.Cwd, maxPathLength), Text: note}
}

// IsTooDeep reports whether JSON is nested more than [MaxReportDepth] levels.
func IsTooDeep(text []byte) bool {
	depth, quoted := 0, false
	for i := 0; i < len(text) && depth <= MaxReportDepth; i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return depth > MaxReportDepth
}
