// Command picture turns the output of `tmux capture-pane -e -p` into an SVG.
// demo.sh uses it to make the README's picture.
package main

import (
	"flag"
	"fmt"
	"html"
	"image/color"
	"io"
	"log"
	"os"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// The common monospaced fonts are 0.6 of their size wide.
const (
	fontSize              = 15
	cellWidth, cellHeight = 9, 20
	baseline              = 15
	margin                = 14
)

// strokes draws frames as lines, which join up whatever the font. Each starts
// at the middle of its cell.
var strokes = map[string]string{
	"─": "m-4.5 0h9", "│": "m0-10v20",
	"╭": "m0 10v-5.5q0-4.5 4.5-4.5", "╮": "m0 10v-5.5q0-4.5-4.5-4.5",
	"╰": "m0-10v5.5q0 4.5 4.5 4.5", "╯": "m0-10v5.5q0 4.5-4.5 4.5",
}

type picture struct {
	ink, paper   string
	fills, words strings.Builder
}

func main() {
	light := flag.Bool("light", false, "draw on a light background")
	flag.Parse()
	capture, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	lines := strings.Split(strings.TrimSuffix(string(capture), "\n"), "\n")
	width := 0
	for _, line := range lines {
		width = max(width, ansi.StringWidth(line))
	}
	screen := vt.NewEmulator(width+1, len(lines))
	if _, err := screen.WriteString(strings.Join(lines, "\r\n")); err != nil {
		log.Fatal(err)
	}

	p := &picture{ink: "#d8dce3", paper: "#17191e"}
	if *light {
		p.ink, p.paper = "#24292f", "#ffffff"
	}
	for y := range lines {
		for x := 0; x < width; {
			x += p.run(screen, x, y)
		}
	}
	fmt.Printf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="%d %[1]d %d %d" font-size="%d" font-family="'DejaVu Sans Mono',Menlo,Consolas,monospace" xml:space="preserve">
<rect x="%[1]d" y="%[1]d" width="100%%" height="100%%" rx="8" fill="%[5]s"/>
<g shape-rendering="crispEdges">
%s</g>
%s</svg>
`, -margin, width*cellWidth+2*margin, len(lines)*cellHeight+2*margin, fontSize, p.paper, &p.fills, &p.words)
}

// run draws the cells that start at x and belong together, and returns how many it drew.
func (p *picture) run(screen *vt.Emulator, x, y int) int {
	first := screen.CellAt(x, y)
	text, cells := first.Content, max(first.Width, 1)
	for next := screen.CellAt(x+cells, y); next != nil && joins(first, next); next = screen.CellAt(x+cells, y) {
		text += next.Content
		cells++
	}
	ink, paper := hex(first.Style.Fg, p.ink), hex(first.Style.Bg, p.paper)
	if first.Style.Attrs&uv.AttrReverse != 0 {
		ink, paper = paper, ink
	}
	left, top, width := x*cellWidth, y*cellHeight, cells*cellWidth
	if paper != p.paper {
		p.fill(left, top, width, cellHeight, paper)
	}
	if first.Style.Underline != uv.UnderlineNone {
		p.fill(left, top+baseline+3, width, 1, ink)
	}
	switch stroke, isFrame := strokes[first.Content]; {
	case isFrame:
		fmt.Fprintf(&p.words, "<path d=\"M%d.5 %d.5%sh%d\" fill=\"none\" stroke=%q/>\n", left+cellWidth/2, top+cellHeight/2, stroke, width-cellWidth, ink)
	case text == "▌":
		p.fill(left, top, cellWidth/2, cellHeight, ink)
	case strings.TrimSpace(text) != "":
		var weight string
		if first.Style.Attrs&uv.AttrBold != 0 {
			weight = ` font-weight="bold"`
		}
		fmt.Fprintf(&p.words, "<text x=\"%d\" y=\"%d\" textLength=\"%d\" fill=%q%s>%s</text>\n", left, top+baseline, width, ink, weight, html.EscapeString(text))
	}
	return cells
}

// joins keeps to words, rules and gaps, so that a font of another width cannot drift far.
func joins(a, b *uv.Cell) bool {
	letter := func(c *uv.Cell) bool { return len(c.Content) == 1 && c.Content != " " }
	repeats := a.Content == b.Content && (a.Content == " " || a.Content == "─")
	return a.Style.Equal(&b.Style) && (repeats || letter(a) && letter(b))
}

func (p *picture) fill(x, y, width, height int, colour string) {
	fmt.Fprintf(&p.fills, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=%q/>\n", x, y, width, height, colour)
}

func hex(c color.Color, otherwise string) string {
	if c == nil {
		return otherwise
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
