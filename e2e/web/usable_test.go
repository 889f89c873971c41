package web

import (
	_ "embed"
	"slices"

	"github.com/chromedp/cdproto/accessibility"
)

//go:embed testdata/usable.js
var usable string

// checkUsable fails for what a thumb could not hit, an eye not read, or a screen reader not name.
func (p *phone) checkUsable(screen string) {
	p.t.Helper()
	for _, fault := range evaluate[[]string](p, usable) {
		p.t.Errorf("%s: %s", screen, fault)
	}
	headings := 0
	for _, node := range call(p, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{}).Nodes {
		if node.Ignored || node.Role == nil {
			continue
		}
		role, named := string(node.Role.Value), node.Name != nil && string(node.Name.Value) != `""`
		if !named && slices.Contains([]string{`"button"`, `"link"`, `"textbox"`, `"radio"`, `"checkbox"`, `"heading"`, `"image"`}, role) {
			p.t.Errorf("%s: a %s has no name for a screen reader", screen, role)
		}
		if role == `"heading"` {
			headings++
		}
	}
	if headings == 0 {
		p.t.Errorf("%s: a screen reader finds no heading", screen)
	}
}
