package tty

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/charmbracelet/x/vt"
)

func TestAnyRunOfFramesLeavesTheLastOnScreen(t *testing.T) {
	t.Parallel()
	const width, height = 8, 4
	choices := []string{"", "ab", "12345678", "日本語", "a b"}
	random := rand.New(rand.NewPCG(1, 1))
	terminal, s := vt.NewEmulator(width, height), &screen{width: width, height: height}
	for range 200 {
		lines, used := make([]string, height), 1+random.IntN(height)
		for i := range used {
			lines[i] = choices[random.IntN(len(choices))]
		}
		frame := strings.Join(lines[:used], "\n")
		if _, err := terminal.WriteString(s.changesTo(frame)); err != nil {
			t.Fatal(err)
		}
		for row, got := range strings.Split(terminal.String(), "\n") {
			if strings.TrimRight(got, " \r") != lines[row] {
				t.Fatalf("row %d of %q reads %q", row, frame, got)
			}
		}
		if again := s.changesTo(frame); again != "" {
			t.Fatalf("the same frame again writes %q", again)
		}
	}
}
