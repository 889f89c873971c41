package textbox_test

import (
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
	"github.com/agenttui/agenttui/ui/internal/screens/textbox"
)

func TestSeveralLinesAreKeptUntilTheyAreSent(t *testing.T) {
	t.Parallel()
	var sent []string
	var finish func(bool)
	r := screentest.New(t, sessions.New).Open(func(env *screen.Env) screen.Screen {
		return textbox.New(env, textbox.Setup{Title: "Reply", Required: true, Submit: func(text string, done func(bool)) tea.Cmd {
			sent, finish = append(sent, text), done
			return nil
		}})
	})
	r.Press("enter", "one", "ctrl+j", "two").WantText("› one ", "  two ").Press("enter", "lost", "enter")
	finish(false)
	r.Press("!", "enter")
	finish(true)
	if want := []string{"one\ntwo", "one\ntwo!"}; !slices.Equal(sent, want) || r.Env.Stack.Covered() {
		t.Errorf("sent %q, want %q and the box closed", sent, want)
	}
}

func TestAPasteThatIsCutSaysSo(t *testing.T) {
	t.Parallel()
	r := screentest.New(t, sessions.New).Open(func(env *screen.Env) screen.Screen { return textbox.New(env, textbox.Setup{}) })
	for _, lines := range []int{5000, 5001} {
		r.Press(strings.Repeat("x\n", lines))
		if told, _ := r.Env.Notice.Current(); strings.Contains(told, "left out") != (lines == 5001) {
			t.Errorf("after %d more lines the notice is %q", lines, told)
		}
	}
}
