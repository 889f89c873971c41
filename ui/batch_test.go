package ui

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/muesli/termenv"
	"pgregory.net/rapid"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/bars"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/tty"
)

var vet = bash("go vet ./...")

// vets brings one session after another that asks to run go vet.
func (h *harness) vets(titles ...string) *harness {
	for _, title := range titles {
		h.put(h.checked(title, vet)).wait(time.Millisecond)
	}
	return h
}

func all(answer model.Answer, ids ...model.RequestID) answers {
	want := answers{}
	for _, id := range ids {
		want[id] = answer
	}
	return want
}

// foldedScreen has a fold, a request with a warning, one without, a question and a finished session.
func foldedScreen(t *testing.T, width int) *harness {
	t.Helper()
	h := newHarness(t, width, 24, Options{}).vets("api", "billing", "search")
	h.put(h.checked("infra", destroy)).wait(time.Second).put(h.checked("web", bash("npm ci && npm test")), h.checked("docs", questions))
	return h.put(h.session("notes", model.StateDone, "Done: tidied")).wait(10 * time.Second)
}

const markAll = "space space space space space"

func TestGoldenBatches(t *testing.T) {
	t.Parallel()
	wantFile(t, filepath.Join("testdata", "fold-100.txt"), foldedScreen(t, 100).screen()+"\n")
	wantFile(t, filepath.Join("testdata", "batch-80.txt"), foldedScreen(t, 80).tap(strings.Fields(markAll+" a")...).screen()+"\n")
}

func TestAFoldIsDecidedWithTwoKeys(t *testing.T) {
	t.Parallel()
	for key, answer := range map[string]model.Answer{"a": approved, "d": denied} {
		h := foldedScreen(t, 80).wantText("Needs attention (7)", "3 rows", "×3").tap(key).wantAnswers(answers{})
		h.tap(key).wantAnswers(all(answer, "api", "billing", "search")).wantText("3 requests")
	}
}

func TestTwentySessionsFitOneConfirmation(t *testing.T) {
	t.Parallel()
	h, want := newHarness(t, 80, 24, Options{}), answers{}
	for i := range 20 {
		title := fmt.Sprint("project-", i)
		session := h.checked(title, vet)
		session.Cwd = "/home/someone/src/" + title
		h.put(session)
		want[model.RequestID(title)] = approved
	}
	h.tap("a").wantText("/src/project-0 ", "/src/project-19").tap("a").wantAnswers(want)
}

func TestAFoldThatFormsOrDissolvesTakesNoKey(t *testing.T) {
	t.Parallel()
	for name, steps := range map[string]func(*harness){
		"forms just before": func(h *harness) { h.wait(time.Second).vets("web").hit("a").wantText("only just come up") },
		"forms just after":  func(h *harness) { h.wait(time.Second).hit("a").vets("web").wantText("screen changed") },
		"dissolves before":  func(h *harness) { h.vets("web").wait(time.Second).works("web").hit("a").wantText("only just come up") },
		"dissolves after":   func(h *harness) { h.vets("web").wait(time.Second).hit("a").works("web").wantText("screen changed") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, 120, 30, Options{}).vets("api")
			steps(h)
			h.wait(time.Second).wantNoText("Approve 2").wantAnswers(answers{})
		})
	}
}

func TestAFoldThatGrowsKeepsTheKey(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{}).vets("api", "web").wait(time.Second)
	older := h.checked("archive", vet)
	older.Since = epoch.Add(-time.Hour)
	h.put(older).hit("a").vets("docs").wait(aMoment).wantText("Approve 4 requests")
}

func TestWhatWasOpenedForOneRequestStaysWithItWhenItFolds(t *testing.T) {
	t.Parallel()
	for _, keys := range [][]string{{"o", "a"}, {"D", "enter"}, {":", "appr", "enter"}} {
		last := len(keys) - 1
		h := newHarness(t, 120, 30, Options{}).vets("api").tap(keys[:last]...).vets("web").tap(keys[last])
		if h.bridges[""].Count("api/answer") != 1 || h.bridges[""].Count("answer") != 1 {
			t.Errorf("%q did not answer its one request:\n%s", keys, h.screen())
		}
	}
}

func TestARequestThatGainsAWarningWhileItWaitsItsTurnIsNotApproved(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 70, Options{})
	for i := range 40 {
		h.vets(fmt.Sprint("p", i))
	}
	h.tap("a").wantText("Approve 40 requests").wait(2 * time.Second)
	_, sending := h.Update(tty.KeyOf(screentest.Key("enter")))
	warned := h.checked("p39", vet)
	warned.Requests[0].Warnings = model.NewWarnings("a rule says to ask")
	h.put(warned).send(sending()).wantText("Approved 39 requests of 40", "a rule says to ask").wantCalls("p39/answer", 0)
}

func TestAHeldKeyConfirmsNoBatch(t *testing.T) {
	t.Parallel()
	h := foldedScreen(t, 80).hit("a").wait(500 * time.Millisecond)
	for range 50 {
		h.hit("a").wait(30 * time.Millisecond)
	}
	h.wait(time.Second).wantText("Approve 3 requests").wantAnswers(answers{})
}

func TestTypingDecidesNoBatch(t *testing.T) {
	t.Parallel()
	for _, text := range []string{" a a\n", "a a a\n", " add a fix\n", "f a d\n"} {
		foldedScreen(t, 80).typeOut(text).wait(2 * time.Second).wantAnswers(answers{})
	}
}

func TestTheFooterCountsTheMarks(t *testing.T) {
	t.Parallel()
	h := foldedScreen(t, 80).tap("space").wantText("[x] 3 marked", "[x] ! 3 rows", "[ ] ! infra")
	h.tap("space").wantText("4 marked").vets("late").wantText("[-] ! 4 rows", "4 marked")
	h.tap("esc").wantNoText("marked").wantNoText("[ ]")
}

func TestBatchesFitEverySizeInASCII(t *testing.T) {
	t.Parallel()
	for _, keys := range []string{"", "f", "a", "j a", markAll, markAll + " a", markAll + " x"} {
		t.Run(keys, func(t *testing.T) {
			t.Parallel()
			h := foldedScreen(t, 80).tap(strings.Fields(keys)...)
			h.env.Theme = paint.NewTheme(paint.Look{Profile: termenv.Ascii, ASCII: true})
			for width := 1; width <= 210; width++ {
				if err := overflow(h.resize(width, 7+width%31)); err != nil {
					t.Fatal(err)
				}
				if strings.ContainsFunc(h.View(), func(r rune) bool { return r > unicode.MaxASCII }) {
					t.Fatalf("not ASCII:\n%s", h.screen())
				}
			}
		})
	}
}

func TestForeignTextInABatchPutsNoControlOnTheTerminal(t *testing.T) {
	t.Parallel()
	ours := regexp.MustCompile("\x1b\\[[0-9;]*m|\n")
	h := newHarness(t, 120, 40, Options{})
	rapid.Check(t, func(t *rapid.T) {
		x := hostile().Draw(t, "text")
		detail := model.Detail{Content: model.Content{Tool: "T" + x, Command: "c" + x, Cwd: "/" + x}}
		sessions := []model.Session{h.checked("a", detail), h.checked("b", detail)}
		detail.Warnings = []string{"w" + x}
		sessions = append(sessions, h.checked("c", detail))
		for i := range sessions {
			sessions[i].Title, sessions[i].Cwd, sessions[i].Summary, sessions[i].Requests[0].Summary = x, x, x, x
		}
		h.bridges[""].Edit(func() { h.bridges[""].Refusal = "r" + x })
		h.update("", model.Update{Reset: true}).put(sessions...).resize(rapid.IntRange(bars.MinWidth, 160).Draw(t, "width"), 50)
		for key := range strings.FieldsSeq("j a k space space x esc a a esc") {
			rest := ours.ReplaceAllString(h.tap(key).View(), "")
			isControl := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) }
			if err := overflow(h); err != nil || strings.ContainsFunc(rest, isControl) || strings.Contains(h.View(), "\x1b[31m") {
				t.Fatalf("after %s: %v: %q", key, err, h.View())
			}
		}
		h.tap("esc", "esc")
	})
}

// BenchmarkEventAndFoldedFrame is [BenchmarkEventAndFrame] with every session in the fold that is selected.
func BenchmarkEventAndFoldedFrame(b *testing.B) {
	for _, count := range []int{10, 1000, 5000} {
		b.Run(fmt.Sprintf("sessions=%d", count), func(b *testing.B) {
			h := newHarness(b, 120, 40, Options{})
			sessions := make([]model.Session, count)
			for i := range sessions {
				sessions[i] = h.checked(fmt.Sprintf("project-%d", i), vet)
			}
			h.put(sessions...).wantText(fmt.Sprint("×", count))
			for i := 0; b.Loop(); i++ {
				changed := sessions[i%count]
				changed.Since = epoch.Add(-time.Duration(i%97) * time.Second)
				h.put(changed)
			}
		})
	}
}
