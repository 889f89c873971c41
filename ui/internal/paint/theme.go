// Package paint turns text into terminal lines of a known width: inks,
// sanitising, wrapping and boxes.
package paint

import (
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"github.com/agenttui/agenttui/model"
)

const reset = "\x1b[0m"

// Ink is a style reduced to the sequence that turns it on, since rendering a
// Lip Gloss style for each cell of each frame costs far more than the rest.
// The zero value is the terminal's own text.
type Ink string

// Paint returns s in this ink.
func (i Ink) Paint(s string) string {
	if i == "" || s == "" {
		return s
	}
	return string(i) + s + reset
}

// Under lays the ink beneath text that is already painted.
func (i Ink) Under(s string) string {
	return i.Paint(strings.ReplaceAll(s, reset, reset+string(i)))
}

// Look is what the terminal can show.
type Look struct {
	Profile termenv.Profile
	Light   bool
	ASCII   bool
}

// Theme is every ink, by its meaning.
type Theme struct {
	Strong, Muted, Border, Accent, Key, Cursor Ink
	Urgent, Asking, Good, Bad, Busy            Ink
	Selected, Current, Badge, Alarm            Ink
	Command, Flag, Quoted, Variable, Operator  Ink
	Italic, Underlined, Struck, Match          Ink
	Added, Removed, AddedWord, RemovedWord     Ink
	// AddedLine and RemovedLine are backgrounds, and are empty where the terminal has none quiet enough.
	AddedLine, RemovedLine Ink
	// AddedMargin and RemovedMargin are for a line's number and sign. They are set only where both lines have one background.
	AddedMargin, RemovedMargin Ink

	colour bool
	// toASCII replaces the dashboard's own signs in a frame, and spellSigns keeps
	// it from changing the same signs in foreign text. Both are nil unless ASCII.
	toASCII, spellSigns *strings.Replacer
}

// Tone says how good some news is, apart from any theme.
type Tone int

// The tones.
const (
	ToneMuted Tone = iota
	ToneGood
	ToneUrgent
	ToneBad
)

// Ink returns the ink of a tone.
func (t *Theme) Ink(tone Tone) Ink { return [...]Ink{t.Muted, t.Good, t.Urgent, t.Bad}[tone] }

// Hint paints a key and what it does, or nothing for an action that has no key.
func (t *Theme) Hint(key, words string) string {
	if key == "" {
		return ""
	}
	return t.Key.Paint(key) + " " + t.Muted.Paint(words)
}

// signs pairs each sign that the dashboard draws with an ASCII one.
const signs = "╭+╮+╰+╯+─-│|▌>●*○o✓+✗x⚠!…~·-↓v↑^↳>⏎$≡=†+›>⊘/×x−-•*▸>▾v├+┤+┬+┴+┼+█#░.←<→>"

// NewTheme returns the inks for a terminal. Without colour, weight and
// reversal still tell things apart.
func NewTheme(look Look) *Theme {
	t := &Theme{colour: look.Profile != termenv.Ascii}
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(min(look.Profile, termenv.ANSI))
	renderer.SetHasDarkBackground(!look.Light)
	plain := renderer.NewStyle()
	shade := func(dark, light string) lipgloss.TerminalColor {
		if !t.colour {
			return lipgloss.NoColor{}
		}
		return lipgloss.AdaptiveColor{Dark: dark, Light: light}
	}
	text := func(dark, light string) lipgloss.Style { return plain.Foreground(shade(dark, light)) }
	blue, amber, red, green := text("111", "26"), text("215", "130"), text("210", "160"), text("114", "28")
	purple, cyan := text("183", "91"), text("80", "30")

	t.Strong, t.Cursor = inkOf(plain.Bold(true)), inkOf(plain.Reverse(true))
	t.Muted, t.Border = inkOf(text("246", "242")), inkOf(text("240", "249"))
	t.Accent, t.Key = inkOf(blue), inkOf(blue.Bold(true))
	t.Urgent, t.Asking = inkOf(amber.Bold(true)), inkOf(purple.Bold(true))
	t.Good, t.Bad, t.Busy = inkOf(green), inkOf(red.Bold(true)), inkOf(cyan)
	t.Badge, t.Alarm = inkOf(blue.Bold(true).Reverse(true)), inkOf(red.Bold(true).Reverse(true))
	t.Command, t.Flag, t.Quoted = inkOf(blue.Bold(true)), inkOf(cyan), inkOf(green)
	t.Variable, t.Operator = inkOf(purple), inkOf(amber)
	t.Italic, t.Match = inkOf(plain.Italic(true)), inkOf(amber.Reverse(true))
	t.Underlined, t.Struck = inkOf(plain.Underline(true)), inkOf(plain.Strikethrough(true))
	t.Added, t.Removed = inkOf(green), inkOf(red)
	t.Selected, t.Current = t.Strong, inkOf(plain.Bold(true).Underline(true))
	t.AddedWord, t.RemovedWord = inkOf(green.Reverse(true)), inkOf(red.Reverse(true))
	if look.Profile < termenv.ANSI { // sixteen colours include no quiet background
		t.Selected = inkOf(plain.Background(shade("236", "254")))
		t.tintDiffs(plain, look)
	}
	if look.ASCII {
		t.toASCII, t.spellSigns = signReplacers()
	}
	return t
}

// tintDiffs sets the backgrounds of changed lines and words.
func (t *Theme) tintDiffs(plain lipgloss.Style, look Look) {
	tints := func(added, removed lipgloss.Color) (Ink, Ink) {
		return inkOf(plain.Background(added)), inkOf(plain.Background(removed))
	}
	switch trueColour := look.Profile == termenv.TrueColor; {
	case trueColour && look.Light:
		t.AddedLine, t.RemovedLine = tints("#e2f8e6", "#ffe9e7")
		t.AddedWord, t.RemovedWord = tints("#a6e9b6", "#ffbcb8")
	case trueColour:
		t.AddedLine, t.RemovedLine = tints("#16301f", "#3a1b1f")
		t.AddedWord, t.RemovedWord = tints("#24633a", "#80303a")
	case look.Light:
		t.AddedLine, t.RemovedLine = tints("194", "224")
		t.AddedWord, t.RemovedWord = tints("157", "217")
	default: // even the darkest green and red of 256 colours are too loud for whole lines
		t.AddedLine, t.RemovedLine = tints("235", "235")
		t.AddedWord, t.RemovedWord = tints("22", "52")
		t.AddedMargin, t.RemovedMargin = t.Added+t.AddedWord, t.Removed+t.RemovedWord
	}
}

func inkOf(style lipgloss.Style) Ink {
	sequence, _, _ := strings.Cut(style.Render("x"), "x")
	return Ink(sequence)
}

func signReplacers() (toASCII, spell *strings.Replacer) {
	var plain, spelled []string
	pairs := []rune(signs)
	for i := 0; i < len(pairs); i += 2 {
		plain = append(plain, string(pairs[i]), string(pairs[i+1]))
		spelled = append(spelled, string(pairs[i]), fmt.Sprintf("<U+%04X>", pairs[i]))
	}
	return strings.NewReplacer(plain...), strings.NewReplacer(spelled...)
}

// Text makes foreign text safe to draw, and keeps it exact enough to approve.
func (t *Theme) Text(s string) string {
	s = steady(model.Text(s))
	if t.spellSigns != nil {
		return t.spellSigns.Replace(s)
	}
	return s
}

// Frame joins the lines of a finished screen.
func (t *Theme) Frame(lines []string) string {
	frame := strings.Join(lines, "\n")
	if t.toASCII != nil {
		return t.toASCII.Replace(frame)
	}
	return frame
}
