package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/agenttui/agenttui/model"
)

// printJSON writes one line. encoding/json leaves C1 and bidirectional controls
// as they are, and a terminal would act on them, so those are escaped too.
func printJSON[T any](out io.Writer, value T) error {
	var encoded, line bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	for _, r := range encoded.String() {
		if r > '~' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&line, `\u%04x`, r)
		} else {
			line.WriteRune(r)
		}
	}
	_, err := line.WriteTo(out)
	return err
}

func warn(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "agenttui:", model.Line(fmt.Sprintf(format, args...)))
}

// table lines up columns of text that may come from an agent.
type table struct{ *tabwriter.Writer }

func newTable(out io.Writer) table { return table{tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)} }

func (t table) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = model.Line(cell)
	}
	fmt.Fprintln(t, strings.Join(cells, "\t"))
}
