package diff_test

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"github.com/agenttui/agenttui/internal/text/difftext"
	"github.com/agenttui/agenttui/ui/internal/diff"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

func draw(style diff.Style, patch string) (rows []string) {
	for _, block := range difftext.Blocks("a.go", patch) {
		rows = append(rows, slices.Concat(style.Draw(block)...)...)
	}
	return rows
}

func TestLayouts(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		style       diff.Style
		patch, want string
	}{
		"both numbers":  {diff.Style{Width: 100}, "@@ -7,2 +9,2 @@ f\n a\n-b\n+c\n", "@@ -7,2 +9,2 @@ f\n   7    9  a\n   8      -b\n       10 +c"},
		"one number":    {diff.Style{Width: 60}, "@@ -7 +99999 @@\n-b\n+c\n", "@@ -7 +99999 @@\n    7 -b\n99999 +c"},
		"no room":       {diff.Style{Width: 12}, "@@ -7 +7 @@\n+abcdefghijk-m", "@@ -7 +7 @@\n+abcdefghijk\n↳-m"},
		"compact":       {diff.Style{Width: 100, Compact: true}, "@@ -1 +1 @@\n a\n@@ -9 +9 @@ f\n b\n@@ g\n c", "   1  a\n   … f\n   9  b\n@@ g\n c"},
		"tabs":          {diff.Style{Width: 40}, "+\ta\tbcd\t漢\te", "+    a   bcd 漢  e"},
		"line endings":  {diff.Style{Width: 40}, " a\r\n-b\n+b\r\n+c\rd\n\\ No newline at end of file\n", " a\n-b\n+b^M\n+c<U+000D>d\n\\ No newline at end of file"},
		"hostile bytes": {diff.Style{Width: 40}, "+\xe9\x1b[2J\u202e", "+<0xE9><U+001B>[2J<U+202E>"},
		"like a header": {diff.Style{Width: 60}, "@@ -1 +1 @@\n--- a\n+++ b\n@@ -5 +5 @@\n", "@@ -1 +1 @@\n   1 --- a\n   1 +++ b\n@@ -5 +5 @@"},
		"a next file":   {diff.Style{Width: 60}, "@@ -1 +1 @@\n a\n--- a\n+++ b\n@@ -5 +5 @@\n", "@@ -1 +1 @@\n   1  a\n--- a\n+++ b\n@@ -5 +5 @@"},
	} {
		c.style.Theme = &paint.Theme{}
		if got := strings.Join(draw(c.style, c.patch), "\n"); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.want)
		}
	}
}

func TestOnlyTheWordsThatChangedAreMarked(t *testing.T) {
	t.Parallel()
	style := diff.Style{Theme: &paint.Theme{AddedWord: "[", RemovedWord: "["}, Width: 40}
	context := strings.Repeat(" x\n", 31) // a block would end between the two lines
	for patch, want := range map[string]string{
		"-total = round(each)\n+total = round(sum)":           "-total = round([each])\n+total = round([sum])",
		"-return the sum, nil\n+// why\n+return the sum, err": "-return the sum, [nil]\n+// why\n+return the sum, [err]",
		"-nothing alike\n+in these two":                       "-nothing alike\n+in these two",
		"-same\n+same  ":                                      "-same\n+same[  ]",
		"-some word a\n x\n+some word b":                      "-some word a\n x\n+some word b",
		context + "-long café\n+long café 漢":                  context + "-long café\n+long café[ 漢]",
	} {
		if got := strings.ReplaceAll(strings.Join(draw(style, patch), "\n"), "\x1b[0m", "]"); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestEveryTerminalTellsAddedFromRemoved(t *testing.T) {
	t.Parallel()
	for _, profile := range []termenv.Profile{termenv.TrueColor, termenv.ANSI256, termenv.ANSI, termenv.Ascii} {
		for _, light := range []bool{false, true} {
			theme := paint.NewTheme(paint.Look{Profile: profile, Light: light})
			rows := draw(diff.Style{Theme: theme, Width: 40}, "-return \"some text\", nil\n+return \"some text\", err")
			if theme.AddedWord == "" || !strings.Contains(rows[1], theme.AddedWord.Paint("err")) {
				t.Errorf("%s: the word is not marked in %q", profile.Name(), rows[1])
			}
			if theme.AddedLine == theme.RemovedLine && theme.Removed != "" && !strings.Contains(rows[0], string(theme.Removed)+"return") {
				t.Errorf("%s: only its sign tells that %q is removed", profile.Name(), rows[0])
			}
			tinted := theme.AddedLine != "" && strings.HasPrefix(rows[1], string(cmp.Or(theme.AddedMargin, theme.AddedLine))) && paint.Width(rows[1]) == 40
			coloured := theme.Quoted != "" && strings.Contains(rows[1], string(theme.Quoted)+`"some text"`)
			if rich := profile < termenv.ANSI; tinted != rich || coloured != rich {
				t.Errorf("%s: tinted is %t and coloured is %t in %q", profile.Name(), tinted, coloured, rows)
			}
		}
	}
}

func FuzzADiffIsShownWholeWithinItsWidth(f *testing.F) {
	for width := range uint8(110) {
		f.Add("@@ -1,2 +1,2 @@ f\n-a := \"漢字\t\xff\" // one two\n+a := \"漢\t\xff\" // one three\n\\ No newline\n--- a\n+++ b\n@@\n+"+strings.Repeat("é ", 60), width)
	}
	f.Add("+"+strings.Repeat("漢", 9000)+"\r", uint8(40))
	theme := paint.NewTheme(paint.Look{})
	// What a drawing adds is spaces, line numbers and the mark of a wrapped row, and it has two spellings of a carriage return.
	added, returns := regexp.MustCompile(`[\s\d↳]`), regexp.MustCompile(`\^M|<U\+D>`)
	strip := func(text string) string { return returns.ReplaceAllString(added.ReplaceAllString(text, ""), "") }
	f.Fuzz(func(t *testing.T, patch string, extra uint8) {
		width := 4 + int(extra)
		rows := draw(diff.Style{Theme: theme, Width: width}, patch)
		for _, row := range rows {
			if paint.Width(row) > width {
				t.Errorf("%q is wider than %d", row, width)
			}
		}
		if got, want := strip(ansi.Strip(strings.Join(rows, "\n"))), strip(theme.Text(patch)); got != want {
			t.Errorf("showed %q of %q", got, want)
		}
	})
}
