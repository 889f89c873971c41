package page_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

var theme = paint.NewTheme(paint.Look{Profile: termenv.ANSI256})

func draw(width int, detail model.Detail) string {
	var view scroll.View
	return strings.Join(view.Show(page.Layout{Theme: theme, Width: width, Dense: true}.Request(detail), scroll.Far).Lines, "\n")
}

// unpainted drops the inks, and the spaces that carry a line's tint to the edge.
func unpainted(drawn string) string {
	return regexp.MustCompile(`(?m) +$`).ReplaceAllString(ansi.Strip(drawn), "")
}

func command(text string) model.Detail {
	return model.Detail{Content: model.Content{Tool: "Bash", Command: text}}
}

func TestACommandIsColouredByItsSyntax(t *testing.T) {
	t.Parallel()
	got := draw(80, command(`grep -r 'a | b' $DIR | wc # count`))
	for _, want := range []string{
		theme.Command.Paint("grep"), theme.Flag.Paint("-r"), theme.Quoted.Paint("'a | b'"), theme.Variable.Paint("$DIR"),
		theme.Operator.Paint("|"), theme.Command.Paint("wc"), theme.Muted.Paint("# count"),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
}

func TestLayouts(t *testing.T) {
	t.Parallel()
	file := func(change model.FileChange) model.Content { return model.Content{Tool: "Edit", File: &change} }
	for want, detail := range map[string]model.Detail{
		"$ echo " + strings.Repeat("x", 43) + "\n↳ xx\n  ls": command("echo " + strings.Repeat("x", 45) + "\nls"),
		"$ ls <U+202E>txt":         command("ls \u202etxt"),
		"$ echo 'unclosed":         command("echo 'unclosed"),
		"a.go\n   7 -x\n   7 +y":   {Content: file(model.FileChange{Path: "a.go"}), Diff: "--- a\n+++ b\n@@ -7 +7 @@\n-x\n+y\n"},
		"a.go\nit is huge\n-x\n+y": {Content: file(model.FileChange{Path: "a.go", Edits: []model.Edit{{Old: "x", New: "y"}}}), DiffNote: "it is huge"},
		"url    https://example.com\nempty  \"\"": {Content: model.Content{
			Tool: "Fetch", Subject: "https://example.com", Fields: []model.Field{{Label: "url", Value: "https://example.com"}, {Label: "empty"}},
		}},
	} {
		if got := unpainted(draw(50, detail)); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func FuzzACommandIsShownWhole(f *testing.F) {
	for _, seed := range []string{"a=1 b \"$(c)\" <<E\nx\nE\n", "if a; then b; fi &", "é\\\n漢 `x`", "case a in", "\x00\r", "\u2000", "ls\u00a0#; rm x"} {
		f.Add(seed)
	}
	bare := strings.NewReplacer(" ", "", "\n", "", "↳", "", "$", "")
	f.Fuzz(func(t *testing.T, text string) {
		if model.IsEnvelope(text) {
			return
		}
		want := bare.Replace(theme.Text(text))
		for _, r := range want {
			if unicode.IsSpace(r) {
				want = strings.ReplaceAll(want, string(r), fmt.Sprintf("<U+%04X>", r))
			}
		}
		if got := bare.Replace(ansi.Strip(draw(20, command(text)))); got != want {
			t.Errorf("showed %q of %q", got, want)
		}
	})
}

func FuzzADiffOrAPlanStaysWithinItsWidth(f *testing.F) {
	f.Add("@@ -999999999,2 +1,2 @@\n-" + strings.Repeat("a", 60) + "\n+b\n\\ No newline")
	f.Add("# Title\n```\ncode\n```\n                              12. deep `item")
	f.Fuzz(func(t *testing.T, text string) {
		for line := range strings.SplitSeq(draw(50, model.Detail{Content: model.Content{Tool: "T", Patch: text, Text: text}}), "\n") {
			if paint.Width(line) > 50 {
				t.Errorf("%q overflows", line)
			}
		}
	})
}

func TestALongTextLosesNothingWhereItIsCutIntoChunks(t *testing.T) {
	t.Parallel()
	bare := strings.NewReplacer(" ", "", "\n", "", "↳", "", "$", "", "+", "")
	for _, text := range []string{strings.Repeat("漢字x", 20_000), strings.Repeat("some words ", 10_000), strings.Repeat("a line\n\n", 10_000)} {
		for name, content := range map[string]model.Content{
			"command": {Command: text}, "plan": {Text: text}, "description": {Description: text},
			"patch": {Patch: "+" + strings.ReplaceAll(text, "\n", "\n+")},
		} {
			content.Tool = "T"
			if got, want := bare.Replace(ansi.Strip(draw(60, model.Detail{Content: content}))), bare.Replace(text); got != want {
				t.Errorf("a %s of %.20q shows %d bytes of %d", name, text, len(got), len(want))
			}
		}
	}
}

func TestOnlyARealLineBreakStartsALineOfALongCommandOrDiff(t *testing.T) {
	t.Parallel()
	unwrapped := func(detail model.Detail) []string {
		lines := strings.Split(unpainted(draw(60, detail)), "\n")
		return slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "↳") })
	}
	if got := unwrapped(command("echo a\n" + strings.Repeat(" ", 100_000) + "rm x\nls")); len(got) != 3 || got[2] != "  ls" {
		t.Errorf("the command's lines start with %q", got)
	}
	patch := "@@ -7 +7,2 @@\n+" + strings.Repeat("-", 100_000) + "\n+last\n"
	if got := unwrapped(model.Detail{Content: model.Content{Tool: "T", Patch: patch}}); len(got) != 2 || got[1] != "   8 +last" {
		t.Errorf("the diff's lines start with %q", got)
	}
}
