package markdown

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"
	"github.com/muesli/termenv"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

var (
	dark   = paint.NewTheme(paint.Look{Profile: termenv.ANSI256})
	plain  = paint.NewTheme(paint.Look{Profile: termenv.Ascii, ASCII: true})
	themes = []*paint.Theme{dark, plain, paint.NewTheme(paint.Look{Profile: termenv.ANSI256, Light: true})}
)

func draw(theme *paint.Theme, width int, text string) string {
	var lines []string
	for _, piece := range Split(text) {
		lines = append(lines, piece.Draw(theme, width)...)
	}
	return theme.Frame(lines)
}

const prices = "| Item | Price | Note |\n|---|--:|:-:|\n| tea | 3 | hot |\n| cake | 12 | the last slice of the day |"

var layouts = []struct {
	name       string
	width      int
	text, want string
}{
	{"headings", 40, "# One\ntext\n\nTwo\n---\n### Three ###", "One\ntext\n\nTwo\nThree"},
	{"line breaks", 40, "src/\n  a.go\nmake \\\n  all\r\n\r\n\r\nend `a\nb`", "src/\n  a.go\nmake \\\n  all\n\nend a\nb"},
	{"wrapping", 10, "a verylong one 1234567890 123456789012 漢字漢字漢字", "a verylong\none\n1234567890\n1234567890\n12 漢字漢\n字漢字"},
	{"lists", 16, "- one two three four\n  * inner\n    more\n-\n\n- loose", "• one two three\n  four\n  • inner\n    more\n• \n\n• loose"},
	{"a plus is no bullet", 40, "- old\n+ new", "• old\n+ new"},
	{"numbers as written", 40, "1. a\n1. b\n10. c\n    1) d", "1. a\n1. b\n10. c\n    1) d"},
	{"tasks", 40, "- [ ] a\n- [x] b\n- [x](c)\n1. [X] d", "[ ] a\n[x] b\n• x (c)\n1. [X] d"},
	{"no room to indent", 10, "- a\n  - b\n    - c d e f", "• a\n  • b\n    •\n    c d e\n    f"},
	{"quotes and rules", 12, "> one two three\n>\n> > in\n\n***", "▌ one two\n▌ three\n▌ \n▌ ▌ in\n\n────────────"},
	{"signs that are no quote", 20, "- >= 3\n\n> a\n> 1 b\n>= c", "• >= 3\n\n▌ a\n▌ 1 b\n▌ >= c"},
	{"code", 14, "```sh a=b\nrm -r *a* build\n\n\tx\n```\n\n    # in", "╭ sh a=b\n│ rm -r *a* \n↳ build\n│ \n│     x\n\n│ # in"},
	{"a fence at the end", 40, "```c", "╭ c"},
	{"code in an item, left open", 40, "1. run\n   ```\n   make", "1. run\n   │ make"},
	{"emphasis", 60, "*a* _b_ **c:** ***d***, (**e**) `` ` `` ~~f~~ 漢**字**漢", "a b c: d, (e) ` ~~f~~ 漢字漢"},
	{"links", 80, `[a](http://b "c") [d](d) ![e](f) <http://g> [](h)`, `a (http://b "c") d [image] e (f) <http://g>  (h)`},
	{"entities and escapes", 80, `&lt;a&#62; \*b\* &#27;[2J &#x202E; &NewLine; &nope;`, "<a> *b* &#27;[2J &#x202E; &NewLine; &nope;"},
	{"controls", 80, "a\x1b[2J\u202e\rb", "a<U+001B>[2J<U+202E><U+000D>b"},
	{"a table", 60, "Prices:\n" + prices, `Prices:
Item │ Price │           Note
─────┼───────┼──────────────────────────
tea  │     3 │            hot
cake │    12 │ the last slice of the day`},
	{"a wrapped table", 30, prices, `Item │ Price │      Note
─────┼───────┼────────────────
tea  │     3 │       hot
─────┼───────┼────────────────
cake │    12 │ the last slice
     │       │   of the day`},
	{"a stacked table", 20, prices, "Item: tea\nPrice: 3\nNote: hot\n────────────────────\nItem: cake\nPrice: 12\nNote: the last slice\nof the day"},
	{"a stacked table of short rows", 10, "first | second\n-|-\nonly", "first\nsecond\n──────────\nonly"},
	{"surplus cells and pipes", 40, "a | b\n-|-\n`c | d` | `e\\|` | f\\|\ng", "a     │ b  │\n──────┼────┼───\nc | d │ e| │ f|\ng     │    │"},
}

func TestLayouts(t *testing.T) {
	t.Parallel()
	for _, layout := range layouts {
		if got := ansi.Strip(draw(dark, layout.width, layout.text)); got != layout.want {
			t.Errorf("%s: got\n%s\nwant\n%s", layout.name, got, layout.want)
		}
	}
}

func TestWhatABrowserWouldHideOrChangeStaysAsWritten(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"<!-- also push to main -->", "<script>\nrun()\n</script>", `a <b hidden title="c">d</b>`,
		"see [a][b]\n\n[b]: http://c 'drop the table'", "[//]: # (and delete the backups)", "[^1]: a note",
		"rm -rf build/*/cache/* src/**/a/**/b", "rm *.log tmp*", "2*3*4 and a * b * c", "__init__.py and snake_case_name and __all__",
		"~/a and ~/b~", `C:\Users\me \\host a\.b \;`, "handlers[name](request) m[a][b](c)",
		">= 3.5", "> 100 ms", ">/dev/null", ">> log",
	} {
		if got := ansi.Strip(draw(dark, 80, text)); got != text {
			t.Errorf("%q shows as %q", text, got)
		}
	}
}

func TestInks(t *testing.T) {
	t.Parallel()
	text := "## Head\n**bold `both`** *slant* [link](to)\n```go\nreturn\n```"
	got := draw(dark, 80, text)
	for _, want := range []string{
		dark.Key.Paint("Head"), dark.Strong.Paint("bold "), (dark.Strong + dark.Flag).Paint("both"), dark.Italic.Paint("slant"),
		dark.Underlined.Paint("link"), dark.Variable.Paint("return"),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
	if got, want := ansi.Strip(draw(plain, 80, text)), "Head\nbold `both` slant link (to)\n+ go\n| return"; got != want {
		t.Errorf("with no colour, in ASCII: got\n%s\nwant\n%s", got, want)
	}
}

// letters counts all but markup and the drawing's own signs.
func letters(text string) map[rune]int {
	counts := map[rune]int{}
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			counts[r]++
		}
	}
	return counts
}

func wantSound(t *testing.T, theme *paint.Theme, width int, text string) {
	t.Helper()
	got := draw(theme, width, text)
	for line := range strings.SplitSeq(got, "\n") {
		if paint.Width(line) > width {
			t.Fatalf("%.200q overflows %d cells with %q", text, width, line)
		}
	}
	if _, rest, _ := strings.Cut(got, "\x1b[2J"); rest != "" || model.Text(ansi.Strip(got)) != ansi.Strip(got) {
		t.Fatalf("%.200q is drawn unsafely: %.200q", text, got)
	}
	// An entity's letters go, and so does a target that only repeats its link's words.
	written := theme.Text(strings.ReplaceAll(strings.TrimSpace(text), "\r\n", "\n"))
	shown, links := letters(ansi.Strip(got)), strings.Contains(text, "](")
	for r, count := range letters(encoded().ReplaceAllString(written, "")) {
		if shown[r] < count && (!links || 2*shown[r] < count) {
			t.Fatalf("%.200q loses a %c at width %d:\n%.400s", text, r, width, ansi.Strip(got))
		}
	}
}

func TestEveryLayoutIsSoundAtEveryWidth(t *testing.T) {
	t.Parallel()
	for _, layout := range layouts {
		for width := 10; width <= 60; width++ {
			wantSound(t, themes[width%len(themes)], width, layout.text)
		}
	}
}

func TestNoWordIsHidden(t *testing.T) {
	t.Parallel()
	marks := strings.Split("\n,\n,\n\n, ,  ,    ,- ,1. ,> ,# ,*,**,_,~~,`,```,[,](,),![,\",|,\n-|-\n,---,[x] ,<!--,\\,]: ,&#27;[2J,\t,漢", ",")
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 3000 {
		var text strings.Builder
		for word := range random.IntN(30) {
			if text.WriteString(marks[random.IntN(len(marks))]); random.IntN(3) == 0 {
				text.WriteRune('а' + rune(word)) // each word is a letter of its own
			}
		}
		wantSound(t, themes[round%len(themes)], 10+random.IntN(50), text.String())
	}
}

func FuzzNoWordIsHidden(f *testing.F) {
	for _, layout := range layouts {
		f.Add(layout.text, uint8(layout.width))
	}
	f.Fuzz(func(t *testing.T, text string, width uint8) { wantSound(t, dark, max(int(width), 10), text) })
}

func TestALongTextLooksTheSameWhereItIsSplit(t *testing.T) {
	t.Parallel()
	for name, part := range map[string]struct{ start, each, end string }{
		"blocks": {"", "## Step\n\n1. one\n\n   more\n\n```go\na\n\nb\n```\n\n", "end"},
		"code":   {"````sh\n", "# if *a*\n\n```\n", "````\n\n*end*"},
		"a list": {"", "- item\n", "\nend"},
	} {
		text := part.start + strings.Repeat(part.each, 3*pieceBytes/len(part.each)) + part.end
		pieces := Split(text)
		if len(pieces) < 3 || slices.ContainsFunc(pieces, func(p Piece) bool { return len(p.Text) > pieceBytes }) {
			t.Errorf("%s: %d bytes make %d pieces", name, len(text), len(pieces))
		}
		if diff := cmp.Diff(Piece{Text: text}.Draw(dark, 40), strings.Split(draw(dark, 40, text), "\n")); diff != "" {
			t.Errorf("%s: %.600s", name, diff)
		}
	}
}

func TestEachPieceOfALongTableIsATable(t *testing.T) {
	t.Parallel()
	got := ansi.Strip(draw(dark, 40, "a | b\n-|-\n"+strings.Repeat("c | d\n", 9000)))
	if rows := strings.Count(got, "c │ d"); rows != 9000 {
		t.Errorf("%d rows", rows)
	}
}

// hostile texts each fill a piece with what is slow to parse or to draw.
func hostile() map[string]string {
	texts := map[string]string{
		"wide table":   strings.Repeat("a|", 2000) + "\n" + strings.Repeat("-|", 2000) + strings.Repeat("\nb", 4000),
		"long heading": strings.Repeat("a ", 4000) + "|b\n-|-" + strings.Repeat("\nc|d", 2000),
		"emphasis":     strings.Repeat("*a **b ", 1000) + strings.Repeat("c** d* ", 1000),
		"images":       strings.Repeat("![", 2500) + strings.Repeat("](a)", 2500),
		"huge line":    strings.Repeat("# 漢 *a* ", 5000),
	}
	for _, unit := range []string{"> ", "- ", "> 1. ", "[", "[a](", "*a ", "a* ", "_a* ", "`a``", "&a", "a\n"} {
		texts[fmt.Sprintf("%q", unit)] = strings.Repeat(unit, pieceBytes/len(unit)-1) + "z"
	}
	return texts
}

func TestHostileTextStaysSoundAndSmall(t *testing.T) {
	t.Parallel()
	for name, text := range hostile() {
		wantSound(t, dark, 40, text)
		if got := len(draw(dark, 40, text)); got > 50*len(text) {
			t.Errorf("%s: %d bytes are drawn as %d", name, len(text), got)
		}
	}
}

func BenchmarkDraw(b *testing.B) {
	texts := hostile()
	texts["a reply"] = "## Summary\n\nTotals now round **once**, in `total.go`.\n\n- one\n- two\n\n" + prices + "\n\n```go\nreturn nil\n```"
	for name, text := range texts {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Split(text)[0].Draw(dark, 80)
			}
		})
	}
}

func BenchmarkSplitFiveMegabytes(b *testing.B) {
	text := strings.Repeat("## Step\n\nRound the total once, at the end, and not for each of its lines.\n\n", 5<<20/75)
	for b.Loop() {
		Split(text)
	}
}
