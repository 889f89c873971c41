package start

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/internal/sys/tilde"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/widget/list"
)

// folderField is a folder's path, and the list beneath it of folders to choose from.
type folderField struct {
	line
	// typed is what the choices go on from. Choosing one leaves it as it is, and so the list too.
	typed  string
	recent []string
	reach  reach
	// cursor is on the chosen one, if chosen says that there is one.
	cursor list.List
	chosen bool
	// parent is the folder that was last asked to be read, and children are its folders once read says so.
	parent   string
	children []string
	read     bool
}

func (f *folderField) set(path string) { f.line = newLine(path) }

// changed reports whether the person has typed or chosen anything.
func (f *folderField) changed() bool { return f.typed != "" || f.chosen || f.edited() }

func (f *folderField) edit(key tea.KeyMsg) {
	before := f.Text()
	if f.Edit(key); f.Text() != before {
		f.typed, f.cursor, f.chosen = strings.TrimSpace(f.Text()), list.List{}, false
	}
}

// split returns what has been typed up to its last slash, and the start of a name after that.
func (f *folderField) split() (parent, name string) {
	if f.typed == "~" {
		return "~/", ""
	}
	return filepath.Split(f.typed)
}

// sync reads the folder whose children would complete the text, if that is another than before, and then calls onRead.
func (f *folderField) sync(l *loop.Loop, onRead func() tea.Cmd) tea.Cmd {
	typed, _ := f.split()
	parent := typed + "."
	if f.typed == "" || parent == f.parent {
		return nil
	}
	f.parent, f.children, f.read = parent, nil, false
	return loop.Call(l, func(context.Context) ([]string, error) { return foldersIn(tilde.Absolute(parent)), nil }, func(names []string, _ error) tea.Cmd {
		if f.parent == parent {
			f.children, f.read = names, true
		}
		return onRead()
	})
}

// waiting reports whether the completions are yet to be read.
func (f *folderField) waiting() bool {
	parent, _ := f.split()
	return f.typed != "" && (!f.read || f.parent != parent+".")
}

func foldersIn(parent string) (names []string) {
	entries, _ := os.ReadDir(parent) // one that cannot be read has nothing to offer
	for _, entry := range entries {
		if entry.IsDir() || entry.Type() == fs.ModeSymlink && isFolder(filepath.Join(parent, entry.Name())) {
			names = append(names, entry.Name())
		}
	}
	return names
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// completions are the folders that begin with the text. As in a shell, a hidden one needs its dot.
func (f *folderField) completions() (paths []string) {
	if f.typed == "" || f.waiting() {
		return nil
	}
	parent, start := f.split()
	for _, name := range f.children {
		if strings.HasPrefix(name, start) && (start != "" || !strings.HasPrefix(name, ".")) {
			paths = append(paths, parent+name)
		}
	}
	return paths
}

// choices are the completions, and then the recent folders that have the text anywhere in them.
func (f *folderField) choices() []string {
	choices := f.completions()
	for _, folder := range f.recent {
		if short := tilde.Short(folder); strings.Contains(strings.ToLower(short), strings.ToLower(f.typed)) && !slices.Contains(choices, short) {
			choices = append(choices, short)
		}
	}
	return choices
}

// choose moves through the choices, and puts the one that it reaches in the field.
func (f *folderField) choose(by int) {
	choices := f.choices()
	if len(choices) == 0 {
		return
	}
	if !f.chosen {
		f.cursor.At = slices.Index(choices, f.value()) // from before the first, unless the field has one already
	}
	f.cursor.Move(by, len(choices))
	f.chosen = true
	f.set(choices[f.cursor.At])
}

// completion is what came of asking for the text to be completed.
type completion int

const (
	// whole is for a text that names a folder already.
	whole completion = iota
	extended
	ambiguous
	noMatch
)

// complete makes the text as much longer as is certain.
func (f *folderField) complete() completion {
	matches := f.completions()
	_, name := f.split()
	if f.chosen || f.typed == "" || f.typed == "~" || name == "." || name == ".." || slices.Contains(matches, f.typed) {
		return whole
	}
	if len(matches) == 0 && name != "" {
		matches = f.choices()
	}
	switch common := commonPrefix(matches); {
	case len(matches) == 1, len(common) > len(f.typed) && strings.HasPrefix(common, f.typed):
		f.typed = common
		f.set(common)
		return extended
	case name == "":
		return whole
	case len(matches) == 0:
		return noMatch
	default:
		return ambiguous
	}
}

func commonPrefix(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	prefix := texts[0]
	for _, text := range texts[1:] {
		for !strings.HasPrefix(text, prefix) {
			_, size := utf8.DecodeLastRuneInString(prefix)
			prefix = prefix[:len(prefix)-size]
		}
	}
	return prefix
}
