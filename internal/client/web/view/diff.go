package view

import (
	"path/filepath"
	"strings"

	"github.com/agenttui/agenttui/internal/text/difftext"
	"github.com/agenttui/agenttui/model"
)

// file is one file's part of a request's diff.
type file struct {
	model.FileDiff
	Lines []diffLine
}

type diffLine struct{ difftext.Line }

// changedFiles gives a path that is within the folder from there, to save room.
func changedFiles(detail model.Detail, folder string, room *budget) []file {
	return takeAll(room, difftext.Requested(detail), func(changed difftext.File) file {
		f := file{FileDiff: changed.FileDiff}
		f.Path = room.take(within(folder, f.Path))
		for _, block := range difftext.Blocks("", room.take(changed.Text)) {
			for _, line := range block.Lines() {
				if line.Continues {
					f.Lines[len(f.Lines)-1].Text += line.Text
				} else {
					f.Lines = append(f.Lines, diffLine{line})
				}
			}
		}
		return f
	})
}

func within(folder, path string) string {
	if rest, found := strings.CutPrefix(path, folder+"/"); found && folder != "" && filepath.IsLocal(rest) {
		return rest
	}
	return path
}

// Class is the line's in the style sheet.
func (l diffLine) Class() string {
	switch l.Kind {
	case difftext.Added:
		return "added"
	case difftext.Removed:
		return "removed"
	case difftext.Context:
		return "context"
	default:
		return "remark"
	}
}
