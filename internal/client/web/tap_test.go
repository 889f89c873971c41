package web

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/client/web/view"
	"github.com/agenttui/agenttui/model"
)

func TestChoicesBecomeTheAgentsOwnLabels(t *testing.T) {
	t.Parallel()
	options := []model.Option{{Label: "a\tb"}, {Label: "c"}}
	questions := []model.Question{{Text: "One?", Options: options}, {Text: "Several?", Header: "Extras", Multiple: true, Options: options}}
	first := choice{Options: []int{0}}
	for want, choices := range map[string][]choice{
		`[["a\tb"] ["a\tb" "c" "mine"]]`: {first, {Options: []int{0, 1}, Text: " mine\n"}},
		"needs an answer: Extras":        {first, {Text: " "}},
		"only one answer: One?":          {{Options: []int{1}, Text: "mine"}, first},
		"has changed":                    {first, {Options: []int{2}}},
		"this has changed":               {first, {Options: []int{-1}}},
		"nothing was sent":               {first},
	} {
		if got, err := labels(questions, choices); !strings.Contains(fmt.Sprintf("%q %v", got, err), want) {
			t.Errorf("got %q and %v, want %s", got, err, want)
		}
	}
}

func FuzzATapAnswersOnlyWithWhatWasOfferedOrTyped(f *testing.F) {
	f.Add(`{"place":"request=r1&machine=","tap":{"action":"approve","shown":"x","choices":[{"options":[0]},{"options":[1,0],"text":" mine"}]}}`)
	f.Add(`{"tap":{"choices":[{"options":[0]},{"options":[1,1]}]}}`)
	f.Add(`{"place":"session=claude%3As1&machine=far"}`)
	options := []model.Option{{Label: "a"}, {Label: "b"}}
	questions := []model.Question{{Text: "One?", Options: options}, {Text: "Several?", Multiple: true, Options: options}}
	board := view.Board{Machines: []view.Machine{{}}, Rows: []view.Row{{Session: model.Session{Agent: "claude", ID: "s1", Requests: []model.Request{{ID: "r1"}}}}}}
	f.Fuzz(func(t *testing.T, text string) {
		var message fromTab
		if json.Unmarshal([]byte(text), &message) != nil {
			return
		}
		if message.Place != nil {
			place := view.ParsePlace(*message.Place)
			if _, request, found := board.Find(place); found && (request.ID != place.Request || place.IsList()) {
				t.Fatalf("%q leads to %+v", *message.Place, request)
			}
		}
		if message.Tap == nil {
			return
		}
		answers, err := labels(questions, message.Tap.Choices)
		if err != nil {
			return
		}
		if len(answers) != 2 || len(answers[0]) != 1 || len(answers[1]) == 0 {
			t.Fatalf("got %q", answers)
		}
		for i, chosen := range answers {
			for at, answer := range chosen {
				typed := answer != "" && answer == strings.TrimSpace(message.Tap.Choices[i].Text)
				if !typed && (answer != "a" && answer != "b" || slices.Index(chosen, answer) != at) {
					t.Fatalf("got %q", answers)
				}
			}
		}
	})
}
