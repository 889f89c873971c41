package tty

import (
	"io"
	"strings"
	"time"
)

// Nearly every terminal answers the second question, which tells us when one has ignored the first.
const askBackground, askAttributes = "\x1b]11;?\x1b\\", "\x1b[c"

// BackgroundMsg is the terminal's answer to [Input.AskBackground].
type BackgroundMsg struct{ Light bool }

// attributesMsg is the terminal's answer to askAttributes.
type attributesMsg struct{}

// AskBackground asks for a [BackgroundMsg], which may come at any time or never.
// The terminal must be in raw mode already, or it would echo its answer.
func (in *Input) AskBackground(out io.Writer) {
	in.mu.Lock()
	in.owedTill = time.Now().Add(answerTime)
	in.mu.Unlock()
	_, _ = io.WriteString(out, askBackground+askAttributes) // a terminal that has gone ends the program anyway
}

// SaysLight reports whether a value of $COLORFGBG names a light background.
func SaysLight(colorFgBg string) bool {
	return strings.HasSuffix(colorFgBg, ";15") || strings.HasSuffix(colorFgBg, ";7")
}
