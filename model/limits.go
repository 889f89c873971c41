package model

import "cmp"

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

// maxFields is more arguments than a person could read before deciding.
const maxFields = 10000

// WithinLimits returns the event with its long text cut. What is up for
// approval is never cut: a request that is too large is reduced to its summary
// and marked to be left to the agent's permission prompt.
func (e Event) WithinLimits() Event {
	e.Text = clip(e.Text, maxMessageLength)
	if e.Ask == nil {
		return e
	}
	content := e.Ask.Content
	if len(e.Ask.Payload) <= MaxReportBytes && len(content.Fields) <= maxFields && !IsTooDeep(e.Ask.Payload) {
		return e
	}
	reduced := Ask{Prompt: PromptOversize, Content: Content{
		Tool:    headline(content.Tool),
		Subject: cmp.Or(headline(content.Command), headline(content.Subject)),
		Cwd:     clip(content.Cwd, maxPathLength),
		Text:    "This request is too large to show here. Read it and answer it in its pane.",
	}}
	if e.Ask.Prompt == PromptOnly {
		reduced.Prompt = PromptOnly
	}
	e.Ask = &reduced
	return e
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
