package policy

import (
	"bytes"
	"encoding/json"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// A shape is a way to make a script deep: before and after go once around all
// the levels, and each level adds open and end around the middle.
type shape struct{ before, open, middle, end, after string }

func (s shape) script(levels int) string {
	return "rm -r a; " + s.before + strings.Repeat(s.open, levels) + s.middle + strings.Repeat(s.end, levels) + s.after
}

var nestings = []shape{
	{open: "( ", middle: "a", end: " )"},
	{open: "{ ", middle: "a", end: "; }"},
	{open: "$(", middle: "a", end: ")"},
	{open: `"$(`, middle: "a", end: `)"`},
	{open: "a <(", middle: "a", end: ")"},
	{open: "${a:-", middle: "a", end: "}"},
	{open: "${a[", middle: "1", end: "]}"},
	{open: "$((", middle: "1", end: "))"},
	{open: "$[", middle: "1", end: "]"},
	{before: "((", open: "(", middle: "1", end: ")", after: "))"},
	{before: "((", open: "!", middle: "1", after: "))"},
	{before: "((", open: "a[", middle: "1", end: "]", after: "))"},
	{before: "[[ ", open: "( ", middle: "a", end: " )", after: " ]]"},
	{before: "[[ ", open: "! ", middle: "a", after: " ]]"},
	{before: "`", open: "$(", middle: "a", end: ")", after: "`"},
	{before: "cat <<E\n", open: "$(", middle: "a", end: ")", after: "\nE"},
	{open: "if ", middle: "a", end: "; then a; fi"},
	{open: "while ", middle: "a", end: "; do a; done"},
	{open: "for a in b; do ", middle: "a", end: "; done"},
	{open: "case a in a) ", middle: "a", end: ";; esac"},
	{open: "! { ", middle: "a", end: "; }"},
	{open: "f() ", middle: "{ a; }"},
	{open: "time ", middle: "a"},
}

var chains = []shape{
	{open: "a&&", middle: "a"},
	{open: "a||", middle: "a"},
	{open: "a|", middle: "a"},
	{before: "[[ ", open: "a && ", middle: "a", after: " ]]"},
	{before: "((", open: "1+", middle: "1", after: "))"},
	{before: "((", open: "1**", middle: "1", after: "))"},
	{before: "((", open: "a=", middle: "1", after: "))"},
	{before: "if a; then a; ", open: "elif a; then a; ", after: "fi"},
}

func TestEveryShapeIsCheckedUpToItsLimitAndNoFurther(t *testing.T) {
	t.Parallel()
	for limit, shapes := range map[int][]shape{50: nestings, 500: chains} {
		for _, s := range shapes {
			// What goes around the levels can be one itself.
			if got := warningsOn(s.script(limit - 1)); !slices.Equal(got, []string{warnDelete}) {
				t.Errorf("%s, within the limit: %q", s.script(2), got)
			}
			if got := warningsOn(s.script(limit + 1)); !slices.Equal(got, []string{warnOverLimit}) {
				t.Errorf("%s, over the limit: %q", s.script(2), got)
			}
		}
	}
}

// memoryOf returns the bytes that a call allocates, with the stack that it grows.
func memoryOf(call func()) int64 {
	var before, after runtime.MemStats
	done := make(chan struct{})
	go func() { // a new goroutine has a small stack
		defer close(done)
		runtime.ReadMemStats(&before)
		call()
		runtime.ReadMemStats(&after)
	}()
	<-done
	return int64(after.TotalAlloc-before.TotalAlloc) + max(0, int64(after.StackInuse)-int64(before.StackInuse))
}

func TestTheDeepestScriptsTakeLittleMemory(t *testing.T) {
	for allowed, shapes := range map[int64][]shape{4 << 20: nestings, 20 << 20: chains} {
		for _, s := range shapes {
			s.end = "" // left open, twice as many levels fit
			script := s.script(65_000 / len(s.open))
			var got []string
			used := memoryOf(func() { got = warningsOn(script) })
			if used > allowed || !slices.Equal(got, []string{warnOverLimit}) {
				t.Errorf("%s: %d kB, and %q", s.script(2), used>>10, got)
			}
		}
	}
}

func TestBracketsThatAreOnlyTextDoNotNest(t *testing.T) {
	t.Parallel()
	brackets := strings.Repeat("({[", 20_000)
	for _, command := range []string{
		"cat <<E\n" + brackets + "\nE\n", "cat <<'E'\n" + strings.Repeat("$(`", 20_000) + "\nE\n",
		"echo '" + brackets + "';", `echo "` + brackets + `";`, "# " + brackets + "\n", strings.Repeat("(a && b)\n", 5000),
	} {
		if got := warningsOn(command + "rm -r a"); !slices.Equal(got, []string{warnDelete}) {
			t.Errorf("%.20q: %q", command, got)
		}
	}
}

func TestNoRecordedCommandIsOverALimit(t *testing.T) {
	t.Parallel()
	history, err := os.ReadFile("../../../shared/commands/history.jsonl")
	if err != nil {
		t.Skip("../shared is absent:", err)
	}
	for line := range bytes.Lines(history) {
		var call struct{ Command string }
		if err := json.Unmarshal(line, &call); err != nil || slices.Contains(warningsOn(call.Command), warnOverLimit) {
			t.Errorf("%s: %v", call.Command, err)
		}
	}
}

func TestManyStepsIntoFoldersTakeLittleMemory(t *testing.T) {
	line := "git " + strings.Repeat("-C folder ", 6000) + "status"
	if used := memoryOf(func() { warningsOn(line) }); used > 40<<20 {
		t.Errorf("it took %d MB", used>>20)
	}
}

func TestAShortLineCannotMakeMuchWork(t *testing.T) {
	const loops = `for a in 1 2 3 4 5 6 7 8; do for b in 1 2 3 4 5 6 7 8; do for c in 1 2 3 4 5 6 7 8; do x; done; done; done`
	text := "echo " + strings.Repeat("a ", 20_000)
	for name, line := range map[string]string{
		"loops in runners":   strings.Repeat("ssh host '"+loops+"'\n", 500),
		"text in a pipeline": text + strings.Repeat("| psql", 400),
		"text to a runner":   text + "| ssh host '" + strings.Repeat("psql;", 4000) + "'",
		"many into many":     "{ " + strings.Repeat("a;", 5000) + "} | { " + strings.Repeat("psql;", 5000) + "}",
	} {
		var got []string
		if used := memoryOf(func() { got = warningsOn(line) }); used > 80<<20 || !slices.Equal(got, []string{warnOverLimit}) {
			t.Errorf("%s: %d MB, and %q", name, used>>20, got)
		}
	}
}
