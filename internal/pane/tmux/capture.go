package tmux

import (
	"context"
	"strconv"
	"strings"

	"github.com/agenttui/agenttui/model"
)

const resetStyle = "\x1b[0m"

// Capture returns what a pane shows, and a layout with only that pane in it.
// Each line sets and resets its own colours, and has no other control sequence.
func (s Server) Capture(ctx context.Context, id model.PaneID) (Layout, []string, error) {
	out, err := s.run(ctx, call{pane: &id, commands: []command{
		{"display-message", "-p", "-t", string(id), paneFormat},
		{"capture-pane", "-p", "-e", "-t", string(id)},
	}})
	if err != nil {
		return Layout{}, nil, err
	}
	header, screen, _ := strings.Cut(out, "\n")
	layout, err := parseLayout(header)
	return layout, screenLines(screen), err
}

func screenLines(screen string) []string {
	lines := []string{}
	var current style
	for line := range strings.Lines(strings.TrimRight(screen, "\n")) {
		lines = append(lines, current.draw(strings.TrimSuffix(line, "\n")))
	}
	return lines
}

// style is the SGR sequences in force, which tmux lets run on from line to line.
type style struct{ attributes, foreground, background, underline string }

// draw returns a line that sets its own style, and updates s to the style at its end.
func (s *style) draw(line string) string {
	var out strings.Builder
	out.WriteString(s.attributes + s.foreground + s.background + s.underline)
	for {
		at := strings.IndexAny(line, "\x1b\x0e\x0f")
		if at < 0 {
			break
		}
		out.WriteString(model.Text(line[:at]))
		var parameters string
		if parameters, line = cutControl(line[at:]); parameters != "" {
			out.WriteString(s.apply(parameters))
		}
	}
	out.WriteString(model.Text(line))
	if *s != (style{}) {
		out.WriteString(resetStyle)
	}
	return out.String()
}

// cutControl removes the control that text begins with. For an SGR sequence it
// returns the parameters too.
func cutControl(text string) (parameters, rest string) {
	if body, ok := strings.CutPrefix(text, "\x1b["); ok {
		end := strings.TrimLeft(body, "0123456789;:")
		if rest, ok := strings.CutPrefix(end, "m"); ok {
			return body[:len(body)-len(end)], rest
		}
	}
	if strings.HasPrefix(text, "\x1b]") { // a hyperlink
		if _, rest, ok := strings.Cut(text, "\x1b\\"); ok {
			return "", rest
		}
	}
	return "", text[1:]
}

// apply records a sequence and returns it. tmux writes one for the attributes
// and one for each colour, so the first parameter tells which it is.
func (s *style) apply(parameters string) string {
	sequence := "\x1b[" + parameters + "m"
	first, _, _ := strings.Cut(strings.ReplaceAll(parameters, ":", ";"), ";")
	code, _ := strconv.Atoi(first)
	colour := sequence
	if code == 39 || code == 49 || code == 59 { // back to the default
		colour = ""
	}
	switch {
	case parameters == "0":
		*s = style{}
	case code == 0:
		*s = style{attributes: sequence}
	case code/10 == 3, code/10 == 9:
		s.foreground = colour
	case code/10 == 4, code/10 == 10:
		s.background = colour
	case code == 58, code == 59:
		s.underline = colour
	default:
		s.attributes += sequence
	}
	return sequence
}
