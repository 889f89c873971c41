package detail

import (
	"slices"
	"time"

	"github.com/agenttui/agenttui/model"
)

// warnedFor is how long after the last key a first press still counts. Whoever comes back later starts again.
const warnedFor = time.Minute

// Warnings returns the warnings on the request, from its row and from the whole of it. It is empty until that has been read.
func (p *Panel) Warnings() []string {
	if p.reader.loaded == nil {
		return nil
	}
	return p.reader.loaded.Warnings
}

// Warn records that the first press has named the warnings. again is what the panel then says of the second.
func (p *Panel) Warn(again string) { p.reader.warned = again }

// Warned reports whether the first press has been made, on this request as it is now.
func (p *Panel) Warned() bool { return p.reader.warned != "" }

// Unwarn takes the first press back.
func (p *Panel) Unwarn() { p.reader.warned = "" }

func (p *Panel) unwarnIfLeftAlone() {
	if left := warnedFor - p.env.Loop.SinceInput(); left <= 0 {
		p.Unwarn()
	} else if p.Warned() {
		p.env.Loop.WakeAt(p.env.Loop.Now().Add(left))
	}
}

// allWarnings adds to a row's warnings those that only the whole request has, as from an older bridge.
func allWarnings(onRow model.Warnings, inDetail []string) []string {
	all := onRow.List()
	for _, warning := range inDetail {
		if !slices.Contains(all, model.Line(warning)) {
			all = append(all, warning)
		}
	}
	return all
}
