package conversation

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"
	"github.com/muesli/termenv"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screens/conversation/items"
)

func TestSearchGoesIntoFoldsAndOtherPagesAndBack(t *testing.T) {
	t.Parallel()
	run := commands(1, 12)
	run[2] = ran("go test", "first Needle\nplain\nsecond needle")
	r := newRig(t, slices.Concat([]model.Item{prompt("oldest needle")}, turns(60), run, turns(60), []model.Item{reply("a **new** needle")})...).open()
	r.WantOff("n", "to search first")
	r.find("NEEDLE").wantCursor("new")
	order := []string{"second needle", "first Needle", "oldest needle"}
	for _, want := range order {
		r.Press("n").WantText("█")
		r.wantCursor(want)
	}
	r.Press("n")
	r.wantNotice("No older match")
	for _, want := range []string{"first Needle", "second needle", "new"} {
		r.Press("N")
		r.wantCursor(want)
	}
	r.Press("N")
	r.wantNotice("No newer match")
	r.Press("esc").WantNoText("█").WantText("new").Press("esc").WantText("the view beneath")
}

func TestASearchThatFindsNothingLeavesTheViewAndKeepsNoPage(t *testing.T) {
	t.Parallel()
	r := newRig(t, turns(200)...).open()
	before := r.body()
	r.find("absent").wantNotice("Not found: absent")
	if diff := cmp.Diff(before, r.body()); diff != "" || len(r.reader().list.thread.Entries()) != 40 {
		t.Errorf("it keeps %d entries; the view (-before +after):\n%s", len(r.reader().list.thread.Entries()), diff)
	}
}

func TestASearchTurnsRoundIfAllItsMatchesAreNewer(t *testing.T) {
	t.Parallel()
	r := newRig(t, turns(200)...).open()
	r.Press("g")
	r.find("built 150.").wantCursor("built 150.")
}

func TestEscStopsASearchInMidCall(t *testing.T) {
	t.Parallel()
	r := newRig(t, turns(20)...).open()
	top := r.reader()
	top.list.search(items.NewQuery("ask 1."))
	top.findFirst()
	reply, _ := top.Sync(false)().(loop.Result)
	r.Wait(0).WantText("Reading…").Press("esc")
	reply()
	r.Wait(0).WantNoText("Reading")
	r.wantCursor("answer 20.")
}

func TestMatchesAreMarkedEvenAcrossAWrapAndKeepTheInksAroundThem(t *testing.T) {
	t.Parallel()
	theme := paint.NewTheme(paint.Look{Profile: termenv.ANSI256})
	lines := []string{"│ 漢 " + theme.Good.Paint("say Half to"), "│ even, half to even " + theme.Bad.Paint("now"), "halftoeven"}
	plain := ansi.Strip(strings.Join(lines, "\n"))
	if starts := items.NewQuery("half to even").Mark(lines, theme.Match); !slices.Equal(starts, []int{0, 1}) {
		t.Errorf("matches start on the lines %v", starts)
	}
	marked := strings.Join(lines, "\n")
	for _, want := range []string{string(theme.Good) + "say ", theme.Match.Paint("Half to"), theme.Match.Paint("even") + ", ", theme.Match.Paint("half to even"), theme.Bad.Paint("now")} {
		if !strings.Contains(marked, want) || ansi.Strip(marked) != plain {
			t.Errorf("want %q in %q, and no word changed", want, marked)
		}
	}
}
