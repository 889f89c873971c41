package conversation

import (
	"strings"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/conversation/items"
	"github.com/agenttui/agenttui/ui/internal/screens/message"
)

const group keymap.Group = "Conversation"

var (
	unfold         = keymap.Binding{Name: "unfold_item", Keys: []string{"enter", "space"}, Group: group, Hint: "unfold", Help: "Unfold or fold a call"}
	unfoldAll      = keymap.Binding{Name: "unfold_all", Keys: []string{"z"}, Group: group, Hint: "unfold all", Help: "Unfold or fold every call"}
	subagent       = keymap.Binding{Name: "open_subagent", Keys: []string{"o", "right"}, Group: group, Hint: "subagent", Help: "Read a call's subagent"}
	previousPrompt = keymap.Binding{Name: "previous_prompt", Keys: []string{"["}, Group: group, Hint: "prompts", Help: "Previous prompt"}
	nextPrompt     = keymap.Binding{Name: "next_prompt", Keys: []string{"]"}, Group: group, Help: "Next prompt"}
	search         = keymap.Binding{Name: "search_conversation", Keys: []string{"/"}, Group: group, Hint: "search", Help: "Search the conversation", Searches: true}
	olderMatch     = keymap.Binding{Name: "older_match", Keys: []string{"n"}, Group: group, Hint: "older match", Help: "Next match, going back in time"}
	newerMatch     = keymap.Binding{Name: "newer_match", Keys: []string{"N"}, Group: group, Hint: "newer", Help: "Previous match"}
)

// Actions implements [screen.Screen].
func (r *reader) Actions() []screen.Action {
	list, row := r.list, r.list.selected()
	actions := append(r.moves(), r.backAction(), r.unfoldAction(), r.copyAction(), r.promptsAction(),
		screen.Action{Binding: nextPrompt, Run: screen.Do(func() { r.goToPrompt(newer) })},
		screen.Action{Binding: search, Run: screen.Do(r.openSearch)},
	)
	all := screen.Action{Binding: unfoldAll, Run: screen.Do(func() { list.unfoldAll(!list.thread.Unfolded) })}
	if list.thread.Unfolded {
		all.Hint = "fold all"
	}
	enter := screen.Action{Binding: subagent, Run: screen.Do(r.enterSubagent)}
	if row.Tool == nil || row.Tool.Subagent == "" {
		enter.Off = "Select a call that started a subagent"
	}
	var noSearch string
	if list.query == nil {
		noSearch = "Press " + r.env.Keys.ToPress(search) + " to search first"
	}
	return append(actions, all, enter, message.ActionOn(r.env, r.row), message.QueueActionOn(r.env, r.row),
		screen.Action{Binding: olderMatch, Off: noSearch, Run: screen.Do(func() { r.findNext(older) })},
		screen.Action{Binding: newerMatch, Off: noSearch, Run: screen.Do(func() { r.findNext(newer) })},
	)
}

// Hints implements [screen.HintChooser].
func (r *reader) Hints() []keymap.Binding {
	return []keymap.Binding{
		screen.Back, olderMatch, newerMatch, subagent, unfold, screen.HintIf(!r.list.following(), screen.Last),
		message.Queue, message.Binding, search, previousPrompt, screen.Copy,
	}
}

func (r *reader) moves() []screen.Action {
	feed := &r.list.feed
	move := func(binding keymap.Binding, how func(int), by int) screen.Action {
		return screen.Action{Binding: binding, Run: screen.Do(func() { r.move(how, by) })}
	}
	page, half := max(feed.Height()-1, 1), max(feed.Height()/2, 1)
	return []screen.Action{
		move(screen.Down, feed.Step, 1), move(screen.Up, feed.Step, -1),
		move(screen.PageDown, feed.Scroll, page), move(screen.PageUp, feed.Scroll, -page),
		move(screen.ScrollDown, feed.Scroll, half), move(screen.ScrollUp, feed.Scroll, -half),
		{Binding: screen.First, Run: screen.Do(r.goToStart)},
		{Binding: screen.Hinted(screen.Last, "end"), Run: screen.Do(r.loader.goToEnd)},
	}
}

// move gives up a seek, which would else take the view from where the person has put it.
func (r *reader) move(how func(int), by int) {
	if r.loader.seek != nil {
		r.loader.stop()
	}
	how(by)
}

func (r *reader) backAction() screen.Action {
	action := screen.Action{Binding: screen.Back, Run: screen.Do(r.back)}
	if r.loader.seek != nil {
		action.Hint = "stop"
	} else if r.list.query != nil {
		action.Hint = "end search"
	}
	return action
}

func (r *reader) unfoldAction() screen.Action {
	row := r.list.selected()
	action := screen.Action{Binding: unfold, Run: screen.Do(func() { r.list.unfold(!row.Unfolded()) })}
	if row.Tool == nil && !r.list.isAsked(row) {
		action.Off = "Select a call to unfold it"
	} else if row.Unfolded() {
		action.Hint = "fold"
	}
	return action
}

func (r *reader) promptsAction() screen.Action {
	return screen.Action{
		Binding: previousPrompt, Run: screen.Do(func() { r.goToPrompt(older) }),
		KeyHint: strings.TrimSpace(r.env.Keys.Key(previousPrompt) + " " + r.env.Keys.Key(nextPrompt)),
	}
}

// copyAction copies what shows: of a folded call its command or file, and of an unfolded one what came of it.
func (r *reader) copyAction() screen.Action {
	switch row := r.list.selected(); {
	case r.list.isAsked(row):
		return r.env.CopyAction("the request", r.list.asked.text())
	case row.Run != nil:
		return r.env.CopyAction("", "")
	case row.Tool != nil && row.Open && row.Tool.Patch != "":
		return r.env.CopyAction("the patch", row.Tool.Patch)
	case row.Tool != nil && row.Open && row.Tool.Output != "":
		return r.env.CopyAction("the output", row.Tool.Output)
	case row.Tool != nil && items.Shortened(row.Tool):
		return r.env.CopyAction("the call's input", row.Tool.Input)
	case row.Tool != nil:
		return r.env.CopyAction("the call", row.Tool.Subject)
	case row.Kind == model.ItemPrompt, row.Kind == model.ItemReply, row.Kind == model.ItemPlan, row.Kind == model.ItemError:
		return r.env.CopyAction("the "+string(row.Kind), row.Text)
	default:
		return r.env.CopyAction("the text", row.Text)
	}
}
