package conversation

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// The limits on what one line adds to a page. docs/conversation.md states them.
const (
	maxTextBytes   = 64 << 10
	maxInputBytes  = 8 << 10
	maxOutputBytes = 8 << 10
	maxPatchBytes  = 32 << 10
	maxNoteBytes   = 2 << 10
	maxNameBytes   = 256
	maxLineSteps   = 100
	// maxHugeBytes is for any text of a huge line. It is less than the reader keeps of a string, however
	// that is escaped, so that whatever the reader has cut is cut again here, with a note.
	maxHugeBytes = 640
)

// line is a decoded line, with its text cut to size.
type line struct {
	span
	agent.Entry
	// problem says why the line could not be decoded.
	problem string
	// isCut says that the line was huge, and only the start of each string was read.
	isCut bool
}

// reader decodes the lines of one file.
type reader struct {
	*file
	decoder agent.ConversationDecoder
	detail  agent.Detail
	// ofSubagent says that the file is a subagent's own.
	ofSubagent bool
}

func (r reader) read(s span) line {
	text, isCut := r.text(s)
	return r.decode(s, text, isCut)
}

func (r reader) decode(s span, text []byte, isCut bool) line {
	l, ok := line{span: s, isCut: isCut}, true
	if text == nil {
		l.problem = "a line of the transcript is too large to read"
	} else if len(bytes.TrimSpace(text)) > 0 {
		l.Entry, ok = r.decoder.DecodeConversation(text, r.detail)
	}
	if !ok {
		l.problem = "the transcript has broken lines, or text that is not JSON"
	}
	if l.BySubagent && !r.ofSubagent {
		l.Entry = agent.Entry{Tokens: l.Tokens}
	}
	for i := range l.Steps {
		switch step := &l.Steps[i]; {
		case step.Kind == model.ItemNote:
			step.Text = cut(plain(step.Text), maxNoteBytes)
		case step.Kind == model.ItemPrompt && r.ofSubagent: // an agent wrote it
			step.Kind, step.Text = model.ItemNote, agent.Words(step.Text)
		}
	}
	l.bound()
	return l
}

func (l *line) bound() {
	limit := func(usual int) int {
		if l.isCut {
			return min(usual, maxHugeBytes)
		}
		return usual
	}
	boundPatch := func(patch *agent.Patch) {
		if l.isCut && len(patch.Text) > maxHugeBytes { // its lines may have been counted after the cut
			patch.Added, patch.Removed = 0, 0
		}
		patch.Text = cut(patch.Text, limit(maxPatchBytes))
	}
	if extra := len(l.Steps) - maxLineSteps; extra > 0 {
		note := agent.Step{Kind: model.ItemNote, Text: fmt.Sprintf("Left out here: %d more parts of one message.", extra)}
		l.Steps = append(l.Steps[:maxLineSteps:maxLineSteps], note)
	}
	for i := range l.Steps {
		step := &l.Steps[i]
		step.Text, step.Call.Input = cut(step.Text, limit(maxTextBytes)), cut(step.Call.Input, limit(maxInputBytes))
		step.Call.ID, step.Call.Subagent = model.ToolUseID(name(string(step.Call.ID))), name(step.Call.Subagent)
		boundPatch(&step.Proposed)
	}
	for i := range l.Results {
		result := &l.Results[i]
		result.ID, result.Subagent = model.ToolUseID(name(string(result.ID))), name(result.Subagent)
		if output := plain(result.Output); l.isCut {
			result.Output = cut(output, maxHugeBytes)
		} else {
			result.Output = cutMiddle(output, maxOutputBytes)
		}
		boundPatch(&result.Changed)
	}
	l.ID, l.Parent, l.Model, l.Unknown = name(l.ID), name(l.Parent), name(l.Model), name(l.Unknown)
	if l.At = l.At.UTC(); l.At.Year() < 0 || l.At.Year() > 9999 { // JSON could not write it
		l.At = time.Time{}
	}
}

// bytes is about how much the line adds to a page.
func (l *line) bytes() (n int) {
	for _, step := range l.Steps {
		n += len(step.Text) + len(step.Call.Input) + len(step.Proposed.Text)
	}
	for _, result := range l.Results {
		n += len(result.Output) + len(result.Changed.Text)
	}
	return n
}

// plain takes the colours out of what a program printed. They may have hidden that it is JSON.
func plain(text string) string {
	if strings.Contains(text, "\x1b") {
		text = ansi.Strip(text)
	}
	return strings.TrimRight(agent.Words(strings.ReplaceAll(text, "\r\n", "\n")), " \n")
}

// name bounds an id or a name, which is far shorter in any real transcript.
func name(text string) string {
	if len(text) <= maxNameBytes {
		return text
	}
	return strings.Clone(strings.ToValidUTF8(text[:maxNameBytes], ""))
}

// cut keeps the start of a text, and says so.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return headOf(text, limit) + "\n[… the rest is left out]"
}

// cutMiddle keeps both ends, since a command says last how it went.
func cutMiddle(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head, tail := headOf(text, limit/2), text[len(text)-limit/2:]
	if _, whole, found := strings.Cut(tail, "\n"); found && len(whole) > limit/4 {
		tail = whole
	}
	return fmt.Sprintf("%s\n[… %d bytes are left out …]\n%s", head, len(text)-len(head)-len(tail), strings.ToValidUTF8(tail, ""))
}

// headOf returns at most limit bytes, and ends with a whole line if one ends near there.
func headOf(text string, limit int) string {
	head := text[:limit]
	if end := strings.LastIndexByte(head, '\n'); end > limit/2 {
		return head[:end]
	}
	return strings.ToValidUTF8(head, "")
}
