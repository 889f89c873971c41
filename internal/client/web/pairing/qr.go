package pairing

import (
	"strings"

	"rsc.io/qr"
)

const (
	// quietZone is the light border, in modules, by which a camera finds the code.
	quietZone = 2
	// A code must be dark on light, whatever the terminal's own colours.
	onWhite, onBlack, plain = "\x1b[38;5;16;48;5;231m", "\x1b[38;5;231;48;5;16m", "\x1b[0m"
)

// drawQR returns a QR code with two modules in each cell, or nothing for a text that is too long for one.
func drawQR(text string) string {
	symbol, err := qr.Encode(text, qr.L)
	if err != nil {
		return ""
	}
	var drawing strings.Builder
	for y := -quietZone; y < symbol.Size+quietZone; y += 2 {
		for x := -quietZone; x < symbol.Size+quietZone; x++ {
			drawing.WriteString(cell(symbol.Black(x, y), symbol.Black(x, y+1)))
		}
		drawing.WriteString(plain + "\n")
	}
	return drawing.String()
}

// cell leaves all that it can to the background. Where lines are spaced, a full block leaves gaps that spoil the code.
func cell(upperIsDark, lowerIsDark bool) string {
	colours, glyph := onWhite, " "
	if upperIsDark {
		colours = onBlack
	}
	if lowerIsDark != upperIsDark {
		glyph = "▄"
	}
	return colours + glyph
}
