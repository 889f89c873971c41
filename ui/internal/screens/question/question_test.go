package question_test

import (
	"testing"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

func TestTheAnswersGoTogetherAtTheEnd(t *testing.T) {
	t.Parallel()
	r := screentest.New(t, sessions.New).Asks("docs", model.Detail{Content: model.Content{Kind: model.KindQuestion, Tool: "Ask", Questions: []model.Question{
		{Text: "Which name?", Options: []model.Option{{Label: "Ada"}}},
		{Text: "Which extras?", Multiple: true, Options: []model.Option{{Label: "Tests"}, {Label: "Docs"}}},
	}}})
	r.Press("a").WantText("Question 1 of 2").Press("2").WantOff("enter", "Type an answer").Press("j", "1", "enter")
	r.WantText("Question 2 of 2").WantOff("enter", "Tick at least one").Press("2", "enter")
	r.WantAnswer("docs", model.Answer{Outcome: model.Approved, Choices: [][]string{{"j1"}, {"Docs"}}})
}
