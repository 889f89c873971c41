package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/model"
)

// The limits on a diff. docs/review.md states them.
const (
	// maxFileBytes is the most that is compared, of a file or of a change to it.
	maxFileBytes = 2 << 20
	// maxDiffBytes is the largest diff that is returned. A larger one mostly
	// repeats the request, which a client has already.
	maxDiffBytes = 512 << 10
	// maxComparedLines bounds the time that a diff takes. It counts both sides.
	maxComparedLines = 400_000
	// maxEditWork bounds the bytes copied in applying a change's edits.
	maxEditWork = 64 << 20
)

const noteNoDiff = "the change is too large for a diff, so it is shown as it was sent"

var (
	errMissing = errors.New("the file does not exist")
	errTooBig  = errors.New("the file is too large to compare")
)

// Diff returns a change to the file at path as a unified diff. The note says
// why, if the diff lacks context or there is none.
func Diff(change model.FileChange, path string) (text, note string) {
	name := model.Line(change.Path)
	before, err := readText(path)
	if change.Body == nil && len(change.Edits) == 1 && change.Edits[0].Old == "" && errors.Is(err, errMissing) {
		change.Body = &change.Edits[0].New // this is how an edit creates a file
	}
	if change.Body == nil {
		return diffEdits(name, before, err, change.Edits)
	}
	return diffWrite(name, before, err, *change.Body)
}

func diffWrite(name, before string, unreadable error, body string) (text, note string) {
	const replaced = "all that it contains is replaced"
	from := name
	switch {
	case unreadable == nil:
		if text, note, ok := compare(name, before, body); ok {
			return text, note
		}
		return "", "the file exists, and " + replaced + "; " + noteNoDiff
	case !errors.Is(unreadable, errMissing):
		note = unreadable.Error() + "; " + replaced
	case body == "":
		return "", "new, empty file"
	default:
		from, note = "/dev/null", "new file"
	}
	text, ok := unified(from, name, "", body)
	if !ok {
		note += "; " + noteNoDiff
	}
	return text, note
}

func diffEdits(name, before string, unreadable error, edits []model.Edit) (text, note string) {
	if sizeOf(edits) > maxFileBytes {
		return "", noteNoDiff
	}
	if unreadable != nil {
		return editsAlone(name, edits, unreadable)
	}
	// Agents quote a file with CRLF line ends as if it had LF.
	if !slices.ContainsFunc(edits, func(edit model.Edit) bool { return strings.Contains(edit.Old, "\r") }) {
		before = strings.ReplaceAll(before, "\r\n", "\n")
	}
	after, err := apply(before, edits)
	if err != nil {
		return editsAlone(name, edits, err)
	}
	if text, note, ok := compare(name, before, after); ok {
		return text, note
	}
	return editsAlone(name, edits, errTooBig)
}

func sizeOf(edits []model.Edit) (size int) {
	for _, edit := range edits {
		size += len(edit.Old) + len(edit.New)
	}
	return size
}

// compare reports false if the texts, or their differences, are too large.
func compare(name, before, after string) (text, note string, ok bool) {
	if before == after {
		return "", "this leaves the file as it is", true
	}
	text, ok = unified(name, name, before, after)
	return text, "", ok
}

func unified(from, to, before, after string) (text string, ok bool) {
	// A diff is no smaller than the change in size, so most large ones need not be made to find out.
	resized := max(len(after)-len(before), len(before)-len(after))
	if resized > maxDiffBytes || strings.Count(before, "\n")+strings.Count(after, "\n") > maxComparedLines {
		return "", false
	}
	// The edits are made from this very text, so they cannot fail to apply.
	text, _ = udiff.ToUnified(from, to, before, udiff.Lines(before, after), udiff.DefaultContextLines)
	if len(text) > maxDiffBytes {
		return "", false
	}
	return text, true
}

// readText returns a text file's content, or an error in words for the note.
func readText(path string) (string, error) {
	if path == "" {
		return "", errors.New("the file's folder is not known")
	}
	if sealed.Load() {
		return "", errors.New("a replay reads no file")
	}
	data, err := safefile.ReadFile(path, maxFileBytes)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", errMissing
	case errors.Is(err, safefile.ErrTooLarge):
		return "", errTooBig
	case errors.Is(err, safefile.ErrSpecial):
		return "", errors.New("the path is not a regular file")
	case err != nil:
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return "", fmt.Errorf("the file cannot be read (%w)", err)
	case bytes.IndexByte(data, 0) >= 0:
		return "", errors.New("the file is binary")
	default:
		return string(data), nil
	}
}

func apply(text string, edits []model.Edit) (string, error) {
	work := 0
	for _, edit := range edits {
		matches := strings.Count(text, edit.Old)
		switch {
		case matches == 0, edit.Old == "" && text != "":
			return "", errors.New("the text to replace is not in the file")
		case !edit.All:
			matches = 1
		}
		size := len(text) + matches*(len(edit.New)-len(edit.Old))
		if work += size; size > 2*maxFileBytes || work > maxEditWork {
			return "", errTooBig
		}
		text = strings.Replace(text, edit.Old, edit.New, matches)
	}
	return text, nil
}

// editsAlone shows each edit as a hunk of its own.
func editsAlone(name string, edits []model.Edit, cause error) (text, note string) {
	if sizeOf(edits) > maxDiffBytes {
		return "", cause.Error() + "; " + noteNoDiff
	}
	parts := []string{"--- " + name + "\n+++ " + name + "\n"}
	for _, edit := range edits {
		parts = append(parts, hunk(edit))
	}
	note = cause.Error() + ", so the change is shown without context"
	if slices.ContainsFunc(edits, func(edit model.Edit) bool { return edit.All }) {
		note += "; every occurrence is replaced"
	}
	return strings.Join(parts, ""), note
}

// hunk shows all that an edit removes, then all that it adds.
func hunk(edit model.Edit) string {
	// A line feed that only one side ends with is part of the change.
	markEnd := strings.HasSuffix(edit.Old, "\n") != strings.HasSuffix(edit.New, "\n")
	var body strings.Builder
	write := func(sign, text string) (lines int) {
		for line := range strings.Lines(text) {
			lines++
			body.WriteString(sign + strings.TrimSuffix(line, "\n") + "\n")
			if markEnd && !strings.HasSuffix(line, "\n") {
				body.WriteString("\\ No newline at end of text\n")
			}
		}
		return lines
	}
	removed, added := write("-", edit.Old), write("+", edit.New)
	heading := fmt.Sprintf("@@ -%d,%d +%d,%d @@", min(removed, 1), removed, min(added, 1), added)
	if edit.All {
		heading += " every occurrence"
	}
	return heading + "\n" + body.String()
}
