package main

import (
	"fmt"
	"os"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/agenttui/agenttui/model"
)

// progressLine shows the latest step of some long work on standard error, if that is a terminal.
type progressLine struct{ width int }

func newProgressLine() progressLine {
	width, _, _ := term.GetSize(int(os.Stderr.Fd())) // zero for what is no terminal
	return progressLine{width}
}

// show takes foreign text.
func (p progressLine) show(step string) {
	if p.width > 0 && os.Getenv("TERM") != "dumb" {
		fmt.Fprint(os.Stderr, "\r"+ansi.EraseLineRight+ansi.Truncate(model.Line(step), p.width-1, "…"))
	}
}

func (p progressLine) clear() { p.show("") }
