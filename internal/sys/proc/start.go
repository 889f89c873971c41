package proc

import (
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// StartedAt reports whether a text is the process's [StartText], however its words are spaced.
func StartedAt(process model.Process, text string) bool {
	return slices.Equal(strings.Fields(text), strings.Fields(StartText(process)))
}
