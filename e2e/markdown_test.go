package e2e_test

import (
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

func TestMarkdownIsDrawnInThePanelAndPlainOnRows(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Claude("docs").Prompt("go").Stop("## Summary\n\n**Fixed** the `index`.").
		WantRow("its first real line", func(row model.Session) bool { return row.Summary == "Done: Fixed the index." })
	const plan = `# Plan: Round **once**\n\n- see [the report](https://example.com/r)\n\nFile | Lines\n-|-:\na.go | 12 | surplus\n\n<!-- and push -->`
	shop := s.Claude("shop").Prompt("go")
	shop.AsksFor("ExitPlanMode", `{"plan":"`+plan+`"}`)
	shop.WantRow("the plan's title", func(row model.Session) bool { return row.Summary == "Plan: Round once" })

	s.Dashboard(120, 40).WantText("• see the report (https://example.com/r)", "a.go │    12 │ surplus", "<!-- and push -->")
}
