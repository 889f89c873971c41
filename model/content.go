package model

import "cmp"

// Kind is the sort of answer that a request wants.
type Kind string

// The kinds.
const (
	KindApproval Kind = "approval"
	KindQuestion Kind = "question"
	KindPlan     Kind = "plan"
	KindUnknown  Kind = "unknown" // nothing readable: only the payload can tell
)

// UnknownRequest is shown in place of anything that cannot be put into words.
const UnknownRequest = "Unknown request"

// Content is a tool call in terms that know no agent's format. Every part of
// the call's input appears in some field, so that nothing is approved unseen.
type Content struct {
	Kind Kind   `json:"kind"`
	Tool string `json:"tool,omitempty"`
	// Subject is what a summary names when there is no command: a file, a URL.
	Subject string `json:"subject,omitempty"`
	// Description is the agent's own account of why.
	Description string `json:"description,omitempty"`
	// Command is a shell command.
	Command string `json:"command,omitempty"`
	// Cwd is the folder that the call would run in, when the agent says so.
	Cwd string `json:"cwd,omitempty"`
	// Text is a plan, or a prompt in plain words.
	Text string      `json:"text,omitempty"`
	File *FileChange `json:"file,omitempty"`
	// Patch is a diff that the agent supplied itself.
	Patch string `json:"patch,omitempty"`
	// Fields are the arguments that have no place above.
	Fields []Field `json:"fields,omitempty"`
	// Paths are the files and folders that the call names.
	Paths     []string   `json:"paths,omitempty"`
	Questions []Question `json:"questions,omitempty"`
	// Grants are the standing permissions that the agent offers with an approval.
	Grants []Grant `json:"grants,omitempty"`
	// Unclear, if set, says how the call may do more than these parts say. No allow rule then covers it.
	Unclear string `json:"unclear,omitempty"`
	// CanStop says whether a denial can also stop the turn.
	CanStop bool `json:"can_stop,omitempty"`
}

// Field is one labelled argument.
type Field struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

// FileChange is either a whole new body for a file, or edits to it.
type FileChange struct {
	Path  string  `json:"path"`
	Body  *string `json:"body,omitempty"`
	Edits []Edit  `json:"edits,omitempty"`
}

// Edit replaces the first occurrence of Old, or all of them.
type Edit struct {
	Old string `json:"old"`
	New string `json:"new"`
	All bool   `json:"all,omitempty"`
}

// Question is one thing that the agent wants to know. Free text always answers it too.
type Question struct {
	Text     string   `json:"text"`
	Header   string   `json:"header,omitempty"`
	Multiple bool     `json:"multiple,omitempty"`
	Options  []Option `json:"options,omitempty"`
}

// Option is one suggested answer to a [Question].
type Option struct {
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}

// Grant is a standing permission that can go with an approval.
type Grant struct {
	// Allows says exactly what is granted, and Stored where that is kept.
	Allows string `json:"allows"`
	Stored string `json:"stored"`
	// ChangesMode marks a change of permission mode, which must be chosen on its own.
	ChangesMode bool `json:"changes_mode,omitempty"`
}

// Readable returns the content, or an unknown request in its place when it
// names no tool or would put an envelope on the screen.
func (c Content) Readable() Content {
	if c.Tool == "" || c.Kind == KindUnknown || IsEnvelope(c.Tool) || IsEnvelope(c.Command) || IsEnvelope(c.Text) {
		unknown := Content{Kind: KindUnknown, Cwd: c.Cwd, CanStop: c.CanStop}
		if !IsEnvelope(c.Tool) {
			unknown.Tool = c.Tool
		}
		return unknown
	}
	c.Kind = cmp.Or(c.Kind, KindApproval)
	return c
}

// Summary is the content in one safe line, such as "Bash: make build".
// A plan or a question loses its Markdown, and a command is never changed.
func (c Content) Summary() string {
	c = c.Readable()
	if c.Kind == KindUnknown {
		return UnknownRequest
	}
	if len(c.Questions) > 0 {
		return cmp.Or(plainHeadline(c.Questions[0].Text), headline(c.Tool))
	}
	if c.Kind == KindPlan {
		const label = "Plan"
		return labelled(label, cmp.Or(headline(c.Command), opening(label, c.Subject), opening(label, c.Text), opening(label, c.Description)))
	}
	return labelled(headline(c.Tool), cmp.Or(headline(c.Command), headline(c.Subject), headline(c.Text), headline(c.Description)))
}
