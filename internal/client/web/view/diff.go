package view

import (
	"path/filepath"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/agenttui/agenttui/internal/text/difftext"
	"github.com/agenttui/agenttui/model"
)

// changedFiles gives a path that is within the folder from there, to save room.
func changedFiles(detail model.Detail, folder string, room *budget) g.Node {
	return drawAll(room, difftext.Requested(detail), func(_ int, file difftext.File) g.Node {
		return h.Section(h.Class("file"),
			h.H2(h.Code(line(room.take(within(folder, file.Path)))), g.Text(" "),
				h.Small(g.If(file.Status != model.FileModified, line(file.Status+" ")), g.Textf("+%d −%d", file.Added, file.Removed))),
			paragraph("muted", file.Note),
			h.Div(h.Class("diff"), g.Map(wholeLines(room.take(file.Text)), diffLine)))
	})
}

func within(folder, path string) string {
	if rest, found := strings.CutPrefix(path, folder+"/"); found && folder != "" && filepath.IsLocal(rest) {
		return rest
	}
	return path
}

// wholeLines joins the pieces in which a very long line is read.
func wholeLines(diff string) (lines []difftext.Line) {
	for _, block := range difftext.Blocks("", diff) {
		for _, piece := range block.Lines() {
			if piece.Continues {
				lines[len(lines)-1].Text += piece.Text
			} else {
				lines = append(lines, piece)
			}
		}
	}
	return lines
}

func diffLine(l difftext.Line) g.Node {
	class := "remark"
	switch l.Kind {
	case difftext.Added:
		class = "added"
	case difftext.Removed:
		class = "removed"
	case difftext.Context:
		class = "context"
	default:
	}
	number := g.If(l.Kind.IsCode() && l.Number() > 0, g.Textf("%d", l.Number()))
	return h.Div(h.Class(class), h.I(h.Aria("hidden", "true"), number), h.Span(text(l.Text)))
}
