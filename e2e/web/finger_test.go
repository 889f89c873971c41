package web

import (
	_ "embed"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/agenttui/agenttui/e2e/scene"
)

//go:embed testdata/aim.js
var aimScript string

// tapGuard is a little longer than the page's guard wants between two taps.
const tapGuard = 1100 * time.Millisecond

// selector says in CSS which elements a step may tap.
type selector string

const (
	anyControl  selector = "a, button:enabled, summary, textarea, label"
	requestLink selector = `a[href*="request="]`
)

type point struct{ X, Y float64 }

// find scrolls to the control with this text or label, and returns its middle once nothing covers that.
func (p *phone) find(label string) point {
	p.t.Helper()
	return p.aim(anyControl, label, false)
}

func (p *phone) aim(among selector, label string, willTap bool) point {
	p.t.Helper()
	var found *point
	p.scene.Eventually(func() error {
		found = evaluate[*point](p, "("+aimScript+")(%s, %s, "+strconv.FormatBool(willTap)+")", string(among), label)
		return scene.Unless(found != nil, "no %q can be tapped in:\n%s", label, p.text())
	})
	return *found
}

func (p *phone) tap(label string) *phone {
	p.t.Helper()
	return p.tapAmong(anyControl, label)
}

// pick opens a request from the list. The page follows the bridge, so the same
// text may first be on a row that still works, which leads to the session instead.
func (p *phone) pick(summary string) *phone {
	p.t.Helper()
	return p.tapAmong(requestLink, summary)
}

// tapAmong returns once the page has had a tap on the control, even if an update moves that.
func (p *phone) tapAmong(among selector, label string) *phone {
	p.t.Helper()
	p.scene.Eventually(func() error {
		return scene.Unless(p.hits(p.aim(among, label, true)), "each tap has missed %q in:\n%s", label, p.text())
	})
	return p
}

// hits taps, and tells whether what was aimed at was still there.
func (p *phone) hits(at point) bool {
	p.t.Helper()
	p.do(chromedp.TapXY(at.X, at.Y))
	var result string
	p.scene.Eventually(func() error {
		result = evaluate[string](p, `tapResult`)
		return scene.Unless(result != "", "the browser made no click of the tap at %v in:\n%s", at, p.text())
	})
	return result == "hit"
}

// decide taps as a person would, after time to read the screen.
func (p *phone) decide(label string) *phone {
	p.t.Helper()
	p.find(label)
	time.Sleep(tapGuard)
	return p.tap(label)
}

// write replaces what a field has.
func (p *phone) write(label, text string) *phone {
	p.t.Helper()
	p.tap(label).scene.Eventually(func() error {
		return scene.Unless(evaluate[bool](p, `document.activeElement.select?.(), "select" in document.activeElement`), "%q has not got the focus", label)
	})
	call(p, input.InsertText, input.InsertTextParams{Text: text})
	return p
}

func (p *phone) mouse(what input.DispatchMouseEventType, at point) {
	p.t.Helper()
	call(p, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: what, X: at.X, Y: at.Y, Button: input.MouseButtonLeft, ClickCount: 1})
}

func TestAScenariosTapOnARowThatHasMovedOpensNothing(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	phone := pairedPhone(t, s, s.Page("web"))
	s.Claude("docs").Prompt("write").AsksFor("AskUserQuestion", twoQuestions)
	at := phone.aim(requestLink, "Which store?", true)

	s.Claude("billing").Prompt("ship it").Asks("make build")
	if phone.wantText("Needs attention (2)").hits(at) {
		t.Fatal("the approval has not taken the question's place")
	}
	phone.pick("Which store?").wantText("Nothing to install")
}
