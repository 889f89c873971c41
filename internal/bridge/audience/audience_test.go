package audience

import (
	"slices"
	"testing"

	"github.com/agenttui/agenttui/model"
)

const desk, lab = "https://desk.example", "https://lab.example"

func wantPages(t *testing.T, a *Audience, want ...model.Page) {
	t.Helper()
	if got := a.Pages(); !slices.EqualFunc(got, want, model.Page.Equal) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestADeviceIsListedOnceUntilItsLastTabCloses(t *testing.T) {
	t.Parallel()
	var a Audience
	server := Member{Page: desk}
	pixel, fairphone := Member{CanAnswer: true, Page: desk, Device: "Pixel"}, Member{CanAnswer: true, Page: desk, Device: "Fairphone"}
	for _, member := range []Member{server, pixel, fairphone, pixel} {
		a.Join(member)
	}
	wantPages(t, &a, model.Page{URL: desk, Devices: []string{"Fairphone", "Pixel"}})

	a.Leave(pixel)
	a.Leave(fairphone)
	wantPages(t, &a, model.Page{URL: desk, Devices: []string{"Pixel"}})
	a.Leave(pixel)
	wantPages(t, &a, model.Page{URL: desk})
	a.Leave(server)
	wantPages(t, &a)
}

func TestAPageThatNobodyHasOpenCannotAnswer(t *testing.T) {
	t.Parallel()
	var a Audience
	a.Join(Member{})
	a.Join(Member{Page: desk, Device: "Pixel"})
	wantPages(t, &a, model.Page{URL: desk})
	if a.CanAnswer() {
		t.Error("a script or an idle page can answer")
	}
	if a.Join(Member{CanAnswer: true}); !a.CanAnswer() {
		t.Error("a dashboard cannot answer")
	}
}

func TestLinksLeadToThePageThatHasBeenServedLongest(t *testing.T) {
	t.Parallel()
	var a Audience
	wantURL := func(want string) {
		t.Helper()
		if got := a.PageURL(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	wantURL("")
	for _, page := range []string{"", lab, desk, lab} {
		a.Join(Member{Page: page})
	}
	a.Leave(Member{Page: lab})
	wantURL(lab)
	a.Leave(Member{Page: lab})
	wantURL(desk)
}

func TestAnAssumedPersonCanAnswerWithNobodyWatching(t *testing.T) {
	t.Parallel()
	var a Audience
	for i, step := range []struct{ assumed, changed bool }{{false, false}, {true, true}, {true, false}, {false, true}} {
		if changed := a.Assume(step.assumed); changed != step.changed || a.CanAnswer() != step.assumed {
			t.Errorf("step %d: changed is %t, and CanAnswer %t", i, changed, a.CanAnswer())
		}
	}
}
