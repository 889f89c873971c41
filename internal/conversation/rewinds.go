package conversation

import (
	"slices"

	"github.com/agenttui/agenttui/model"
)

// maxRewindBytes is how much of the file may lie between a prompt and the one that it replaces.
const maxRewindBytes = 16 << 20

// rewindsOf returns a note for each prompt that follows on from the same line as an earlier one, by its place in
// the file. What was abandoned stays in the conversation, since its calls did run, and their changes may remain.
func (r reader) rewindsOf(s stretch) map[int64]string {
	notes, latest := map[int64]string{}, r.promptsBefore(s)
	for _, l := range s.lines {
		if l.prompt() == "" {
			continue
		}
		if replaced, ok := latest[l.Parent]; ok && replaced.ID != l.ID {
			notes[l.start] = "Went back to before “" + model.Content{Tool: replaced.prompt()}.Summary() + "”"
		}
		latest[l.Parent] = l
	}
	return notes
}

// promptsBefore returns the prompts from before a stretch that have the same parent as one in it, by that parent.
func (r reader) promptsBefore(s stretch) map[string]line {
	found, wanted := map[string]line{}, map[string]bool{}
	for _, l := range slices.Backward(s.lines) {
		delete(wanted, l.ID)
		if l.prompt() != "" {
			wanted[l.Parent] = true
		}
	}
	search(r, r.before(s.start), maxRewindBytes, wanted, func(l line) {
		if l.prompt() != "" && wanted[l.Parent] {
			found[l.Parent] = l
			delete(wanted, l.Parent)
		}
		delete(wanted, l.ID)
	})
	return found
}

// prompt returns what the user began a turn with, in a line that says what it follows on from.
func (l *line) prompt() string {
	for _, step := range l.Steps {
		if step.Kind == model.ItemPrompt && l.StartsTurn && l.Parent != "" {
			return step.Text
		}
	}
	return ""
}
