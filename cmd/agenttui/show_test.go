package main

import (
	"testing"

	"github.com/agenttui/agenttui/model"
)

func TestShowSaysWhatEveryPageLeftOut(t *testing.T) {
	t.Parallel()
	pages := map[model.Cursor]model.Conversation{
		"": {Older: "3", Note: "The last line is unfinished."}, "3": {Older: "2"}, "2": {Older: "1", Note: "A kind is unknown."}, "1": {Note: "A kind is unknown."},
	}
	whole, err := wholeConversation("", func(query model.ConversationQuery) (model.Conversation, error) { return pages[query.Before], nil })
	if want := "A kind is unknown. The last line is unfinished."; err != nil || whole.Note != want {
		t.Errorf("the note is %q, with the error %v; want %q", whole.Note, err, want)
	}
}
