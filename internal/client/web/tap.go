package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/client/web/view"
	"github.com/agenttui/agenttui/model"
)

// action is what a button does.
type action string

const (
	approve action = "approve"
	deny    action = "deny"
	reply   action = "reply"
)

// tap is a press of a button, which the tab has found to be deliberate.
type tap struct {
	Action action `json:"action"`
	// Shown is the digest of what was on screen. The tap counts for nothing else.
	Shown string `json:"shown"`
	// Text is a denial's reason, or a reply.
	Text    string   `json:"text"`
	Choices []choice `json:"choices"`
}

// choice answers one question. It names options by index, since the tab has their labels only as they are shown.
type choice struct {
	Options []int  `json:"options"`
	Text    string `json:"text"`
}

// result is what came of a tap. Done says that it took effect.
type result struct {
	Text string `json:"text"`
	Done bool   `json:"done"`
}

var errChanged = errors.New("this has changed since it was shown, so nothing was sent; look, then tap again")

func (t *tab) take(ctx context.Context, tapped tap) result {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	place := view.ParsePlace(t.place)
	row, request, found := t.rows.board().Find(place)
	var outcome string
	var err error
	switch {
	case found && place.Request == "" && tapped.Action == reply:
		outcome, err = t.reply(ctx, row, tapped)
	case found && place.Request != "" && (tapped.Action == approve || tapped.Action == deny):
		outcome, err = t.answer(ctx, row, request, tapped)
	default:
		err = errChanged
	}
	if err != nil {
		return result{Text: sentence(err)}
	}
	return result{Text: outcome, Done: true}
}

func (t *tab) answer(ctx context.Context, row view.Row, request model.Request, tapped tap) (string, error) {
	// No update tells of a file that has changed under a diff.
	if err := t.read(ctx, row, request); err != nil {
		return "", fmt.Errorf("nothing was sent: %w", err)
	}
	if t.request.Shown != tapped.Shown {
		return "", errChanged
	}
	answer := model.Answer{Outcome: model.Denied, Reason: tapped.Text}
	if tapped.Action == approve {
		if why := t.request.WhyNotApprove(); why != "" {
			return "", errors.New(why)
		}
		choices, err := labels(t.request.Questions, tapped.Choices)
		if err != nil {
			return "", err
		}
		answer = model.Answer{Outcome: model.Approved, Choices: choices, Force: t.request.Unknown}
	}
	record, err := t.rows.client(row.Machine).Answer(ctx, request.ID, answer)
	if err != nil {
		return "", unconfirmed(err)
	}
	return view.Ending(record.Ending) + ". " + model.Line(record.Summary), nil
}

// labels returns, for each question, the chosen options in the agent's own words, and then any free text.
func labels(questions []model.Question, choices []choice) ([][]string, error) {
	if len(choices) != len(questions) {
		return nil, errChanged
	}
	var all [][]string
	for i, question := range questions {
		var chosen []string
		for at, option := range choices[i].Options {
			if option < 0 || option >= len(question.Options) || slices.Contains(choices[i].Options[:at], option) {
				return nil, errChanged
			}
			chosen = append(chosen, question.Options[option].Label)
		}
		if text := strings.TrimSpace(choices[i].Text); text != "" {
			chosen = append(chosen, text)
		}
		switch {
		case len(chosen) == 0:
			return nil, fmt.Errorf("this still needs an answer: %s", cmp.Or(question.Header, question.Text))
		case len(chosen) > 1 && !question.Multiple:
			return nil, fmt.Errorf("this takes only one answer: %s", cmp.Or(question.Header, question.Text))
		}
		all = append(all, chosen)
	}
	return all, nil
}

func (t *tab) reply(ctx context.Context, row view.Row, tapped tap) (string, error) {
	if view.NewSession(row, t.replies).Shown != tapped.Shown {
		return "", errChanged
	}
	t.replies++
	switch message, err := t.rows.client(row.Machine).Send(ctx, row.Key(), tapped.Text); {
	case err != nil:
		return "", unconfirmed(err)
	case message.State == model.MessageDelivered:
		return "Sent to " + row.Name() + ".", nil
	case message.State == model.MessageQueued:
		return model.Line(fmt.Sprintf("Queued for %s: %s.", row.Name(), message.Reason)), nil
	default:
		return "", fmt.Errorf("the message is %s: %s", message.State, message.Reason)
	}
}

// unconfirmed says of a call that got no answer that it may have taken effect.
func unconfirmed(err error) error {
	if errors.Is(err, bridgeclient.ErrUnreachable) {
		return fmt.Errorf("this may or may not have arrived, and will not be sent again: %w", err)
	}
	return err
}

// sentence returns an error as the page shows it.
func sentence(err error) string {
	text := model.Line(err.Error())
	first, size := utf8.DecodeRuneInString(text)
	if !strings.HasSuffix(text, ".") && !strings.HasSuffix(text, "?") {
		text += "."
	}
	return string(unicode.ToUpper(first)) + text[size:]
}
