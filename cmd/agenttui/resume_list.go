package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/agenttui/agenttui/model"
)

const noPastSessions = "No past sessions."

func printPast(out io.Writer, sessions []model.PastSession) error {
	if len(sessions) == 0 {
		_, err := fmt.Fprintln(out, noPastSessions)
		return err
	}
	t := newTable(out)
	for _, s := range sessions {
		t.row(s.Key().Qualified(), lastActive(s), s.Title, s.Cwd, s.Topic)
	}
	return t.Flush()
}

func lastActive(s model.PastSession) string {
	if s.Live {
		return "running"
	}
	return s.Active.Local().Format("2006-01-02 15:04")
}

// pastPicker asks at a terminal which session to resume.
type pastPicker struct {
	in  *bufio.Scanner
	out io.Writer
	// width is the terminal's, and most is how many sessions it shows at once.
	width, most int
}

func newPastPicker(out io.Writer) pastPicker {
	const usualWidth, usualHeight, ownLines = 80, 24, 4
	width, height, _ := term.GetSize(int(os.Stdout.Fd()))
	if width <= 0 || height <= ownLines {
		width, height = usualWidth, usualHeight
	}
	return pastPicker{bufio.NewScanner(os.Stdin), out, width, min(height, usualHeight) - ownLines}
}

// pick returns no session if the person picks none.
func (p pastPicker) pick(sessions []model.PastSession) (model.PastSession, error) {
	if len(sessions) == 0 {
		return model.PastSession{}, printPast(p.out, nil)
	}
	for shown := p.show(sessions); ; {
		fmt.Fprint(p.out, "A number resumes, words search, and enter alone leaves: ")
		if !p.in.Scan() {
			fmt.Fprintln(p.out)
			return model.PastSession{}, p.in.Err()
		}
		answer := strings.TrimSpace(p.in.Text())
		if answer == "" {
			return model.PastSession{}, nil
		}
		if number, err := strconv.Atoi(answer); err == nil && number >= 1 && number <= len(shown) {
			return shown[number-1], nil
		}
		if matches := slices.DeleteFunc(slices.Clone(sessions), func(s model.PastSession) bool { return !s.Matches(answer) }); len(matches) > 0 {
			shown = p.show(matches)
		} else {
			fmt.Fprintln(p.out, "No session matches.")
		}
	}
}

// show prints the newest of some sessions, each on one line, and returns those.
func (p pastPicker) show(sessions []model.PastSession) []model.PastSession {
	shown := sessions[:min(len(sessions), p.most)]
	var lines strings.Builder
	t := newTable(&lines)
	for i, s := range shown {
		t.row(fmt.Sprintf("%2d", i+1), lastActive(s), string(s.Agent), ansi.Truncate(model.Line(s.Title), p.width/4, "…"), s.Topic)
	}
	_ = t.Flush() // it writes to memory
	for line := range strings.Lines(lines.String()) {
		fmt.Fprintln(p.out, ansi.Truncate(strings.TrimRight(line, " \n"), p.width, "…"))
	}
	if older := len(sessions) - len(shown); older > 0 {
		fmt.Fprintf(p.out, "    and %d older\n", older)
	}
	return shown
}
