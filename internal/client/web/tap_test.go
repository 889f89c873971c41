package web

import (
	"fmt"
	"strings"
	"testing"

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
