package rules

import (
	"fmt"
	"slices"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

const aboutPreset = "Covers ls, grep, git status and the like, with the flags that keep them harmless. " +
	"It covers no secrets file, and no read outside the project."

// describe lays out all that is known of an entry.
func describe(env *screen.Env, layout page.Layout, e *entry) []string {
	lines := paint.Wrap(layout.Width, page.RuleSpans(layout.Theme, e.Rule)...)
	if e.Note != "" {
		lines = append(lines, layout.Warning(e.Note)...)
	}
	if e.Reason != "" {
		lines = append(lines, paint.Item(layout.Muted.Paint("Reason: "), layout.Text(e.Reason), "", layout.Width)...)
	}
	if e.Preset == model.PresetReadOnly {
		lines = append(lines, layout.Prose(aboutPreset, layout.Muted)...)
	}
	if e.suggested {
		return append(lines, layout.Blocks(savings(layout, e))...)
	}
	return slices.Concat(lines, layout.Prose(fmt.Sprintf("%s:%d", e.file, e.Line), layout.Muted), layout.Blocks(hits(env, layout, e)))
}

func savings(layout page.Layout, e *entry) []string {
	if e.saves == 0 {
		return nil
	}
	saved := "Would have saved " + page.Count(e.saves, "question")
	if len(e.with) > 0 {
		saved += ", but only together with " + e.partners()
	}
	return append(layout.Prose(saved, ""), layout.Examples(e.examples, "denied", len(e.examples))...)
}

func hits(env *screen.Env, layout page.Layout, e *entry) []string {
	switch {
	case e.Hits == 0 && e.Action == model.RuleAsk:
		return layout.Prose("It decides nothing: what it matches comes to you.", layout.Muted)
	case e.Hits == 0:
		return layout.Prose("It has decided nothing yet.", layout.Muted)
	}
	lines := layout.Prose("Decided "+page.Count(e.Hits, "request")+", last at "+e.LastUsed.Local().Format("2006-01-02 15:04"), "")
	recent, column := env.Store.Rules.Hits(e.machine, e.ID), 0
	for _, hit := range recent {
		column = min(max(column, paint.Width(paint.Line(hit.Title))), layout.Width/4)
	}
	for _, hit := range recent {
		sign, tone := page.EndingMark(hit.Ending)
		what := layout.Ink(tone).Paint(sign) + " " + layout.Strong.Paint(paint.Fit(paint.Line(hit.Title), column)) + "  " + paint.Line(hit.Summary)
		lines = append(lines, paint.Spread(what, layout.Muted.Paint(page.Age(env.Loop.Age(hit.Time))), layout.Width))
	}
	return lines
}
