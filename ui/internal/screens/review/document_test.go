package review

import (
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/text/difftext"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/store"
)

func TestOnlyWhatIsInViewIsReadAndLaidOut(t *testing.T) {
	t.Parallel()
	read := &reading{files: make([]difftext.File, 200)}
	for i := range read.files {
		read.files[i].Text = "@@ -0,0 +1,1000 @@\n" + strings.Repeat("+a line\n", 1000)
	}
	var d document
	d.show(read, store.Review{})
	d.resize(page.Layout{Theme: &paint.Theme{}, Width: 80}, 20)
	d.window()
	d.toEnd()
	d.window()
	divided := 0
	for _, f := range d.files {
		if f.blocks != nil {
			divided++
		}
	}
	if divided != 2 || len(d.laid) > 4 {
		t.Errorf("for its two ends, %d files were read and %d parts laid out", divided, len(d.laid))
	}
}
