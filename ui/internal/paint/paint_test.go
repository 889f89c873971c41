package paint_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"github.com/agenttui/agenttui/ui/internal/paint"
)

var colourful = paint.NewTheme(paint.Look{Profile: termenv.ANSI256})

func FuzzWrapKeepsEverythingWithinItsWidth(f *testing.F) {
	f.Add("git push --force ", "origin   fix/rounding", uint8(10))
	f.Add("漢字🛠️", "👩‍👩‍👧🇯🇵e\u0301\x1b[2J", uint8(1))
	f.Add("", "", uint8(0))
	f.Fuzz(func(t *testing.T, first, second string, extra uint8) {
		first, second, width := paint.Line(first), paint.Line(second), 2+int(extra)
		var whole strings.Builder
		for _, piece := range paint.Wrap(width, paint.Span{Text: first, Ink: colourful.Good}, paint.Span{Text: second}) {
			piece = ansi.Strip(piece)
			if whole.WriteString(piece); paint.Width(piece) > width {
				t.Errorf("%q is wider than %d", piece, width)
			}
		}
		if whole.String() != first+second {
			t.Errorf("%q became %q", first+second, whole.String())
		}
	})
}

func TestEmojiLoseOnlyWhatTerminalsDisagreeOn(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{"🛠️": "🛠", "👩‍💻": "👩💻", "👍🏽": "👍", "rm\u200d": "rm<U+200D>", "x🏽": "x🏽"} {
		if got := paint.Line(text); got != want {
			t.Errorf("%q drew as %q, want %q", text, got, want)
		}
	}
}

func TestASCIIDoesNotDisguiseForeignSigns(t *testing.T) {
	t.Parallel()
	theme := paint.NewTheme(paint.Look{ASCII: true})
	if got := theme.Frame([]string{"│" + theme.Text("a │ b")}); got != "|a <U+2502> b" {
		t.Errorf("drew %q", got)
	}
}

func TestCapturedKeepsColourAlone(t *testing.T) {
	t.Parallel()
	capture := []string{"\x1b[31mred\x1b[2J", "still\x1b[0m plain"}
	want := []string{"\x1b[31mred<U+001B>[2J\x1b[0m", "\x1b[31mstill\x1b[0m plain\x1b[0m"}
	if got := colourful.Captured(capture); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := paint.NewTheme(paint.Look{Profile: termenv.Ascii}).Captured(capture); got[1] != "still plain" {
		t.Errorf("without colour got %q", got)
	}
}
