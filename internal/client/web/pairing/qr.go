package pairing

import (
	"strings"

	"rsc.io/qr"
)

const (
	// quietZone is the light border, in modules, by which a camera finds the code.
	quietZone = 2
	// A code must be dark on light, whatever the terminal's own colours.
	blackOnWhite, plain = "\x1b[38;5;16;48;5;231m", "\x1b[0m"
)

// drawQR returns a QR code as lines of half blocks, or nothing for a text that is too long for one.
func drawQR(text string) string {
	symbol, err := qr.Encode(text, qr.L)
	if err != nil {
		return ""
	}
	var drawing strings.Builder
	for y := -quietZone; y < symbol.Size+quietZone; y += 2 {
		drawing.WriteString(blackOnWhite)
		for x := -quietZone; x < symbol.Size+quietZone; x++ {
			drawing.WriteRune(halfBlock(symbol.Black(x, y), symbol.Black(x, y+1)))
		}
		drawing.WriteString(plain + "\n")
	}
	return drawing.String()
}

func halfBlock(upper, lower bool) rune {
	switch {
	case upper && lower:
		return '█'
	case upper:
		return '▀'
	case lower:
		return '▄'
	default:
		return ' '
	}
}
