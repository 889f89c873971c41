package agent

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/agenttui/agenttui/model"
)

// NoFile stands in a diff for the side on which a file does not exist.
const NoFile = "/dev/null"

// maxPatchText is more than a conversation shows of a patch. Files past it are only counted.
const maxPatchText = 64 << 10

// Patch is a unified diff with its counts of lines. A hunk whose place in its file is not known begins with a bare "@@".
type Patch struct {
	Text           string
	Added, Removed int
}

// AddFile adds the hunks of one file.
func (p *Patch) AddFile(from, to, hunks string) {
	for line := range strings.Lines(hunks) {
		switch line[0] {
		case '+':
			p.Added++
		case '-':
			p.Removed++
		}
	}
	if hunks != "" && !strings.HasSuffix(hunks, "\n") {
		hunks += "\n"
	}
	if len(p.Text) < maxPatchText {
		p.Text += "--- " + sideName("a/", from) + "\n+++ " + sideName("b/", to) + "\n" + hunks
	}
}

func sideName(prefix, path string) string {
	if filepath.IsAbs(path) {
		prefix = ""
	}
	return prefix + model.Line(path)
}

// WholeHunk returns the hunk that adds ('+') or removes ('-') all of a file.
func WholeHunk(sign byte, body string) string {
	var hunk strings.Builder
	count := 0
	for line := range strings.Lines(body) {
		hunk.WriteByte(sign)
		hunk.WriteString(line)
		count++
	}
	switch {
	case count == 0:
		return ""
	case sign == '+':
		return fmt.Sprintf("@@ -0,0 +1,%d @@\n%s", count, hunk.String())
	default:
		return fmt.Sprintf("@@ -1,%d +0,0 @@\n%s", count, hunk.String())
	}
}

// EditHunks returns the hunks that turn one piece of a file into another.
func EditHunks(edit model.Edit) string {
	ended := func(text string) string {
		if text == "" || strings.HasSuffix(text, "\n") {
			return text
		}
		return text + "\n"
	}
	var hunks strings.Builder
	for line := range strings.Lines(udiff.Unified("", "", ended(edit.Old), ended(edit.New))) {
		if strings.HasPrefix(line, "@@") {
			hunks.WriteString("@@\n")
		} else if hunks.Len() > 0 { // the names come before the first hunk
			hunks.WriteString(line)
		}
	}
	return hunks.String()
}

// NameFrom returns a path as seen from a folder that it lies in, and otherwise as it is.
func NameFrom(folder, path string) string {
	if name, within := strings.CutPrefix(path, folder+"/"); within && folder != "" {
		return name
	}
	return path
}
