package makerule

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/widget/editor"
)

// field is one line that can be typed in. It writes through to the draft, so that the preview follows.
type field struct {
	// label is foreign text that stands before the words, such as the tool of a path.
	label string
	help  string
	input *editor.Editor
	set   func(text string)
}

// typing is the lines that are being edited: the words of each rule of a form, or the reason.
type typing struct {
	fields []field
	at     int
	reason bool
	undo   func()
}

// typeWords starts on the chosen form. It returns nil if that is a preset, which has no words.
func typeWords(d *draft) *typing {
	form, before := d.forms[d.form], slices.Clone(d.forms[d.form])
	t := &typing{undo: func() { copy(form, before) }}
	for i, rule := range before {
		label, help, words := wordsOf(&rule)
		if words == nil {
			continue
		}
		t.fields = append(t.fields, field{label, help, editor.NewLine(*words), func(text string) {
			if *words = text; text == "" {
				form[i] = model.Rule{} // a tool without its path would cover more, not less
			} else {
				form[i] = rule
			}
		}})
	}
	if len(t.fields) == 0 {
		return nil
	}
	return t
}

// wordsOf returns the part of a rule that says most about what it matches.
func wordsOf(rule *model.Rule) (label, help string, words *string) {
	switch {
	case rule.Preset != "":
		return "", "", nil
	case rule.Path != "":
		return rule.Tool, "A path from the project's top; ** stands for any folders", &rule.Path
	case rule.Host != "":
		return rule.Tool, "A host, or *.example.com", &rule.Host
	case rule.Tool != "":
		return "", "A tool's name; * stands for any letters", &rule.Tool
	default:
		return "", "The first words of one command; * stands for one word", &rule.Command
	}
}

func typeReason(d *draft) *typing {
	before, set := d.reason, func(text string) { d.reason = text }
	return &typing{fields: []field{{input: editor.NewLine(before), set: set}}, reason: true, undo: func() { set(before) }}
}

func (t *typing) move(by int) { t.at = (t.at + by + len(t.fields)) % len(t.fields) }

func (t *typing) edit(key tea.KeyMsg) {
	f := t.fields[t.at]
	before := f.input.Text()
	if f.input.Edit(key); f.input.Text() != before {
		f.set(strings.TrimSpace(f.input.Text()))
	}
}
