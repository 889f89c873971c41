package start

import (
	"slices"
	"strings"

	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
	"github.com/agenttui/agenttui/ui/internal/widget/editor"
	"github.com/agenttui/agenttui/ui/internal/widget/list"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

const (
	labelWidth = 8
	// The most lines that the list of folders, the prompt and an error take.
	choiceLines, promptLines, failureLines = 5, 8, 6
)

func (f *form) View(frame *screen.Frame, room screen.Area) []string {
	lines := f.Draw(frame, room, func(layout page.Layout) dialog.Form {
		s := sheet{Layout: layout, at: f.at, form: dialog.Form{Title: "Start a session", Note: f.note(), Off: whyOff(f.Env)}}
		if f.failure != nil {
			s.addFailure(f.failure.Error())
		}
		s.addText(folderRow, "Folder", f.folder.Editor, "")
		if f.at == folderRow {
			s.addFolders(&f.folder)
		}
		if f.prompt.Input == nil {
			first, _, _ := strings.Cut(f.prompt.String(), "\n")
			start := paint.Cut(paint.Line(first[:paint.CutPoint(first, 1<<10)]), s.inner())
			s.add(promptRow, "Prompt", append([]string{start}, paint.Paragraphs(f.whyPromptIsFixed(), s.Urgent, s.inner())...), 0)
		} else {
			s.addText(promptRow, "Prompt", f.prompt.Input, "optional: the first thing to tell it")
		}
		s.addText(branchRow, "Branch", f.branch.Editor, "optional: a new branch, in a new worktree")
		names := make([]string, len(f.agents))
		for i, name := range f.agents {
			names[i] = paint.Line(string(name))
		}
		s.addChoice(agentRow, "Agent", names, slices.Index(f.agents, f.agent))
		s.addChoice(stayRow, "Then", []string{"go to its window", "stay here"}, slices.Index([]bool{false, true}, f.stay))
		return s.form
	})
	frame.Shown, frame.Legible = screen.Shown{}, room.Height >= paint.MinBoxHeight && !f.inEditor
	return lines
}

func (f *form) note() string {
	var kept, more string
	if f.kept {
		kept = "kept from before"
	}
	if count := len(f.Env.Store.Starts.Unstarted); count > 0 {
		more = page.Count(count, "other") + " not started"
	}
	return paint.Dotted(kept, more)
}

// sheet is the form as it is laid out.
type sheet struct {
	page.Layout
	at   field
	form dialog.Form
}

// inner is the width beside the labels.
func (s *sheet) inner() int { return max(s.Width-labelWidth-2, 1) }

// add puts lines beside a label. If the field has the cursor, the line at focus has the pointer, and stays in view.
func (s *sheet) add(row field, label string, lines []string, focus int) {
	ink := s.Muted
	if row == s.at {
		ink = s.Strong
	}
	lines = paint.Hang(ink.Paint(paint.Fit(label, labelWidth)), paint.Spaces(labelWidth), lines)
	for i, line := range lines {
		lines[i] = page.Pointer(s.Theme, row == s.at && i == focus) + line
	}
	if s.form.Add(scroll.Lines(lines[:focus+1]...)); row == s.at {
		s.form.Focus()
	}
	s.form.Add(scroll.Lines(lines[focus+1:]...))
}

func (s *sheet) addText(row field, label string, t *editor.Editor, whenEmpty string) {
	theme := *s.Theme
	if row != s.at {
		theme.Cursor = ""
	}
	lines, cursor := t.Lines(&theme, s.inner())
	if t.Text() == "" && row == s.at {
		lines[0] += s.Muted.Paint(paint.Cut(whenEmpty, s.inner()-1))
	} else if t.Text() == "" {
		lines[0] = s.Muted.Paint(paint.Cut(whenEmpty, s.inner()))
	}
	shown, note := list.Window(&list.List{At: cursor}, lines, promptLines)
	focus := min(cursor, promptLines-1)
	if note != "" {
		shown = append(shown, s.Muted.Paint(paint.Cut(note, s.inner())))
	}
	s.add(row, label, shown, focus)
}

func (s *sheet) addFolders(folder *folderField) {
	choices := folder.choices()
	if len(choices) == 1 && choices[0] == folder.value() {
		return // it would only repeat the field
	}
	folder.cursor.Move(0, len(choices)) // the list may have become shorter
	shown, note := list.Window(&folder.cursor, choices, choiceLines)
	indent := paint.Spaces(labelWidth)
	for _, choice := range shown {
		current, ink := folder.chosen && choice == choices[folder.cursor.At], s.Muted
		if current {
			ink = s.Strong
		}
		s.form.Add(scroll.Lines(indent + page.Pointer(s.Theme, current) + ink.Paint(paint.CutStart(paint.Line(choice), s.inner()))))
	}
	if note != "" {
		s.form.Add(scroll.Lines(indent + "  " + s.Muted.Paint(paint.Cut(note, s.inner()))))
	}
}

// addChoice lays out safe words side by side, on as many lines as they need.
func (s *sheet) addChoice(row field, label string, choices []string, chosen int) {
	lines, focus := []string{""}, 0
	for i, choice := range choices {
		ink := s.Muted
		if i == chosen {
			ink = s.Key
		}
		item := ink.Paint(paint.Cut(page.Tick(false, i == chosen)+choice, s.inner()))
		switch last := &lines[len(lines)-1]; {
		case *last == "":
			*last = item
		case paint.Width(*last)+2+paint.Width(item) <= s.inner():
			*last += "  " + item
		default:
			lines = append(lines, item)
		}
		if i == chosen {
			focus = len(lines) - 1
		}
	}
	s.add(row, label, lines, focus)
}

// addFailure shows the cause, and as much of the end of any output as there is room for.
func (s *sheet) addFailure(failure string) {
	cause, output, _ := strings.Cut(failure, "\n")
	lines, cut := s.Item(s.WarningSign(), cause, s.Bad).Head(failureLines)
	if output != "" {
		all := strings.Split(output, "\n")
		last := all[max(len(all)-(failureLines-len(lines)), 0):]
		cut = cut || len(last) < len(all)
		for _, line := range last {
			line = "  " + paint.Line(line)
			lines, cut = append(lines, s.Muted.Paint(paint.Cut(line, s.Width))), cut || paint.Width(line) > s.Width
		}
	}
	if cut {
		lines = append(lines, paint.Cut("  "+s.Hint(errorKey, "shows all of it"), s.Width))
	}
	s.form.Add(scroll.Lines(append(lines, "")...))
}
