package replay

import (
	"fmt"
	"slices"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/recording"
)

// findings are what a replay made nothing of. Each is listed once, with the line that first had it.
type findings struct {
	found []finding
}

type finding struct {
	text        string
	line, count int
}

func (f *findings) add(entry recording.Entry, text string) {
	if at := slices.IndexFunc(f.found, func(known finding) bool { return known.text == text }); at >= 0 {
		f.found[at].count++
		return
	}
	f.found = append(f.found, finding{text: text, line: entry.Line, count: 1})
}

func (f *findings) addDrift(entry recording.Entry, drift agent.Drift) {
	for _, unknown := range drift.Unknown {
		f.add(entry, fmt.Sprintf("unknown to the %s adapter: %s %s", entry.Agent, unknown.Kind, unknown.Name))
	}
}

func (f *findings) list() (lines []string) {
	for _, known := range f.found {
		line := fmt.Sprintf("line %d: %s", known.line, known.text)
		if known.count > 1 {
			line += fmt.Sprintf(" (%d times)", known.count)
		}
		lines = append(lines, line)
	}
	return lines
}
