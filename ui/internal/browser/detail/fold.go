package detail

import (
	"fmt"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
)

// maxFolded bounds the list of a fold's sessions, which is made for each frame. A confirmation lists them all.
const maxFolded = 40

func (s surroundings) foldHead(fold *rowset.Fold, request *model.Request) string {
	waited := "waiting " + page.Age(s.env.Loop.Age(fold.Rows()[0].Since))
	return paint.Spread(s.Strong.Paint(requestName(request)), s.Muted.Paint(waited), s.Width)
}

// foldSessions lists each session of a fold, with the folder that its request would run in.
func (s surroundings) foldSessions(fold *rowset.Fold) []string {
	rows := fold.Rows()[:min(len(fold.Rows()), maxFolded)]
	names, column := make([]string, len(rows)), 0
	for i, row := range rows {
		names[i] = page.NameOf(row, s.env.Store.Rows.Qualifier(row)).String()
		column = min(max(column, paint.Width(names[i])), s.Width/2)
	}
	lines := make([]string, 0, len(rows)+1)
	for i, row := range rows {
		for j := range row.Requests {
			folder, ink := s.Folder(row, row.Requests[j].Cwd)
			lines = append(lines, paint.Fit(names[i], column)+"  "+ink.Paint(paint.CutStart(folder, s.Width-column-2)))
		}
	}
	if rest := len(fold.Rows()) - len(rows); rest > 0 {
		lines = append(lines, s.Muted.Paint(fmt.Sprintf("and %d more", rest)))
	}
	return lines
}
