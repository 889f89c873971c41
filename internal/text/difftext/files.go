package difftext

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// UnknownBefore explains a file's new content that has nothing to be compared with.
const UnknownBefore = "The file's earlier content is not known. This is all of its new content:"

// File is one file's part of a diff. Its lines are in Text, and not in Patch.
type File struct {
	model.FileDiff
	Text string
}

// FilesOf returns the files of a session's diff.
func FilesOf(whole model.Diff) []File {
	files := make([]File, len(whole.Files))
	for i, file := range whole.Files {
		files[i] = File{file, Hunks(string(file.Patch))}
		files[i].Patch = nil
	}
	return files
}

// Requested returns the files that a request would change, or none if it is no such request.
func Requested(detail model.Detail) []File {
	content := detail.Content.Readable()
	patch, change := cmp.Or(detail.Diff, content.Patch), content.File
	if change == nil {
		return split(patch, content.Subject)
	}
	file := File{model.FileDiff{Path: change.Path, Status: statusOf(patch)}, WithoutNames(patch)}
	switch {
	case file.Text != "":
	case change.Body != nil:
		file.Note, file.Text = UnknownBefore, unchanged(*change.Body)+Edits(change.Edits)
	default:
		file.Text = Edits(change.Edits)
	}
	for r := (reader{rest: file.Text}); r.rest != ""; {
		file.count(r.next())
	}
	return []File{file}
}

func (f *File) count(line Line) {
	switch {
	case line.Continues:
	case line.Kind == Added:
		f.Added++
	case line.Kind == Removed:
		f.Removed++
	}
}

// split divides an agent's patch where each file starts. The parts join to exactly the patch.
func split(patch, subject string) (files []File) {
	file, named := File{FileDiff: model.FileDiff{Path: subject, Status: model.FileModified}}, false
	start := 0
	for r := (reader{rest: patch}); r.rest != ""; {
		at := len(patch) - len(r.rest)
		line := r.next()
		file.count(line)
		if line.Kind != Header || line.Continues {
			continue
		}
		if named {
			file.Text, start = patch[start:at], at
			files, file, named = append(files, file), File{FileDiff: model.FileDiff{Status: model.FileModified}}, false
		}
		if _, status, found := patchHeader(line.Text); found {
			file.Path, file.Status, named = r.path, status, true
		} else if strings.HasPrefix(line.Text, "--- ") {
			file.Status = statusOf(patch[at:])
		} else if strings.HasPrefix(line.Text, "+++ ") {
			file.Path, named = r.path, true
		}
	}
	if file.Text = patch[start:]; file.Text != "" {
		files = append(files, file)
	}
	return files
}

// statusOf reads the two lines that name the old and the new file.
func statusOf(patch string) model.FileStatus {
	switch _, second, _ := strings.Cut(patch, "\n"); {
	case strings.HasPrefix(patch, "--- /dev/null"):
		return model.FileAdded
	case strings.HasPrefix(second, "+++ /dev/null"):
		return model.FileDeleted
	default:
		return model.FileModified
	}
}

// patchHeader reads a line that starts a file in the format of apply_patch.
func patchHeader(line string) (path string, status model.FileStatus, found bool) {
	switch verb, rest, _ := strings.Cut(line, " File:"); verb {
	case "*** Add":
		return strings.TrimSpace(rest), model.FileAdded, true
	case "*** Update":
		return strings.TrimSpace(rest), model.FileModified, true
	case "*** Delete":
		return strings.TrimSpace(rest), model.FileDeleted, true
	default:
		return "", "", false
	}
}

// Edits returns a diff of edits from the request alone, with no file to compare them with.
func Edits(edits []model.Edit) string {
	var patch strings.Builder
	for _, edit := range edits {
		if edit.All {
			patch.WriteString("Everywhere in the file:\n")
		}
		writeLines(&patch, "-", edit.Old)
		writeLines(&patch, "+", edit.New)
	}
	return patch.String()
}

// unchanged returns a file as lines of context, since added lines would read as a new file.
func unchanged(body string) string {
	var patch strings.Builder
	fmt.Fprintf(&patch, "@@ -1,%[1]d +1,%[1]d @@\n", strings.Count(strings.TrimSuffix(body, "\n"), "\n")+1)
	writeLines(&patch, " ", body)
	return patch.String()
}

func writeLines(patch *strings.Builder, sign, text string) {
	for line := range strings.Lines(text) {
		patch.WriteString(sign + strings.TrimSuffix(line, "\n") + "\n")
	}
}
