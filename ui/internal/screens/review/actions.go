package review

import (
	"cmp"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/internal/text/difftext"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/land"
)

const group keymap.Group = "Review"

var (
	nextHunk        = keymap.Binding{Name: "next_hunk", Keys: []string{"]"}, Group: group, Hint: "next hunk", Help: "Next hunk"}
	previousHunk    = keymap.Binding{Name: "previous_hunk", Keys: []string{"["}, Group: group, Help: "Previous hunk"}
	nextFile        = keymap.Binding{Name: "next_file", Keys: []string{"tab", "right", "}"}, Group: group, Hint: "next file", Help: "Next file"}
	previousFile    = keymap.Binding{Name: "previous_file", Keys: []string{"shift+tab", "left", "{"}, Group: group, Help: "Previous file"}
	markViewed      = keymap.Binding{Name: "viewed", Keys: []string{"space"}, Group: group, Hint: "viewed", Help: "Mark the file as viewed, or unmark it"}
	writeComment    = keymap.Binding{Name: "comment", Keys: []string{"enter"}, Group: group, Hint: "comment", Help: "Comment on the line, or edit the comment"}
	commentOnFile   = keymap.Binding{Name: "comment_file", Keys: []string{"C"}, Group: group, Help: "Comment on the whole file"}
	deleteComment   = keymap.Binding{Name: "delete_comment", Keys: []string{"x"}, Group: group, Hint: "delete", Help: "Delete the comment"}
	nextComment     = keymap.Binding{Name: "next_comment", Keys: []string{"n"}, Group: group, Help: "Next comment"}
	previousComment = keymap.Binding{Name: "previous_comment", Keys: []string{"N"}, Group: group, Help: "Previous comment"}
	sendComments    = keymap.Binding{Name: "send_comments", Keys: []string{"s"}, Group: group, Hint: "send", Help: "Send the comments as one message"}
	narrow          = keymap.Binding{Name: "since_look", Keys: []string{"l"}, Group: group, Hint: "since last look", Help: "Show only what is new since the last look"}
	readAgain       = keymap.Binding{Name: "read_again", Keys: []string{"r"}, Group: group, Hint: "read again", Help: "Read the files again"}
	wholeOrRequest  = keymap.Binding{Name: "whole_diff", Keys: []string{"w"}, Group: group, Hint: "whole diff", Help: "Go between a request and the whole diff"}
	toggleFiles     = keymap.Binding{Name: "file_list", Keys: []string{"f"}, Group: group, Hint: "files", Help: "Hide or show the list of files"}
)

// Hints implements [screen.HintChooser].
func (r *review) Hints() []keymap.Binding {
	row := r.session.live()
	landing := screen.HintIf(row != nil && screen.TurnOver(row), land.Binding)
	if len(r.doc.files) == 0 {
		return []keymap.Binding{screen.Back, readAgain, wholeOrRequest, narrow, landing}
	}
	return []keymap.Binding{
		screen.Back, writeComment, deleteComment, sendComments, wholeOrRequest, narrow, landing,
		markViewed, screen.HintIf(len(r.doc.files) > 1, nextFile), nextHunk,
	}
}

// Actions implements [screen.Screen].
func (r *review) Actions() []screen.Action {
	back := screen.Action{Binding: screen.Back, Run: screen.Do(func() { r.env.Stack.Close(r) })}
	return append(slices.Concat(r.commenting(), r.moving(), r.choosing()), land.Action(r.env, r.session.opened), back)
}

func (r *review) moving() []screen.Action {
	d := &r.doc
	move := func(binding keymap.Binding, how func()) screen.Action {
		return screen.Action{Binding: binding, Run: screen.Do(how)}
	}
	jump := func(binding keymap.Binding, how func() bool) screen.Action {
		return move(binding, func() {
			if !how() {
				r.env.Notice.Warn("There is no " + strings.ToLower(binding.Help))
			}
		})
	}
	isHunk := func(it item) bool { return it.line.Kind == difftext.Hunk && !it.line.Continues }
	isComment := func(it item) bool { return it.comment != nil }
	page, half := max(d.height-1, 1), max(d.height/2, 1)
	return []screen.Action{
		move(screen.Down, func() { d.move(1) }), move(screen.Up, func() { d.move(-1) }),
		move(screen.PageDown, func() { d.scroll(page) }), move(screen.PageUp, func() { d.scroll(-page) }),
		move(screen.ScrollDown, func() { d.scroll(half) }), move(screen.ScrollUp, func() { d.scroll(-half) }),
		move(screen.First, func() { d.toFile(0) }), move(screen.Last, d.toEnd),
		jump(nextHunk, func() bool { return d.seek(1, isHunk) }), jump(previousHunk, func() bool { return d.seek(-1, isHunk) }),
		jump(nextFile, func() bool { return d.toFile(d.at.file + 1) }), jump(previousFile, func() bool { return d.toFile(d.at.file - 1) }),
		jump(nextComment, func() bool { return d.seek(1, isComment) }), jump(previousComment, func() bool { return d.seek(-1, isComment) }),
	}
}

// choosing returns the actions that choose what is shown, or take some of it away.
func (r *review) choosing() []screen.Action {
	s, now := &r.source, r.source.scope()
	read := func(binding keymap.Binding, wanted scope, off string) screen.Action {
		return screen.Action{Binding: binding, Needs: keyguard.NoTyping, Off: off, Run: screen.Do(func() { s.read(wanted) })}
	}
	narrowing := read(narrow, sinceLook, cmp.Or(r.whyNotOnDiff(), screen.OffIf(r.draft.Looked().IsZero(), "This is the first look at these changes")))
	if now == sinceLook {
		narrowing = read(screen.Hinted(narrow, "whole diff"), wholeDiff, "")
	}
	switching := read(screen.Hinted(wholeOrRequest, "request"), oneRequest, screen.OffIf(s.request == "", "This review was not opened on a request that changes a file"))
	if now == oneRequest {
		switching = read(wholeOrRequest, wholeDiff, r.session.whyNoDiff())
	}
	return []screen.Action{
		narrowing, switching,
		{Binding: readAgain, Needs: keyguard.NoTyping, Run: screen.Do(func() {
			s.read(now)
			r.draft.Refresh()
		})},
		{Binding: toggleFiles, Needs: keyguard.NoTyping, Off: screen.OffIf(len(r.doc.files) < 2, "There is no list for one file"), Run: screen.Do(func() { r.hideFiles = !r.hideFiles })},
		r.copying(),
	}
}

// copying copies what the cursor is on.
func (r *review) copying() screen.Action {
	switch f, it := r.doc.file(), r.doc.item(); {
	case f == nil:
		return r.env.CopyAction("", "")
	case it.comment != nil:
		return r.env.CopyAction("the comment", it.comment.Text)
	case it.line.Kind.IsCode():
		return r.env.CopyAction("the line", strings.TrimSuffix(it.line.Text, "\r"))
	default:
		return r.env.CopyAction("the path", f.Path)
	}
}

// whyNotOnDiff says why what belongs to the session's diff is off, if a request's is shown.
func (r *review) whyNotOnDiff() string {
	if r.source.scope() != oneRequest {
		return ""
	}
	return "That is for the session's whole diff: press " + r.env.Keys.ToPress(wholeOrRequest)
}

func (r *review) toggleViewed() tea.Cmd {
	f := r.doc.file()
	if f.viewed {
		r.draft.MarkViewed(f.Path, "")
		return nil
	}
	if r.draft.MarkViewed(f.Path, f.Digest); !r.doc.toUnviewed() {
		r.env.Notice.Done("Every file is viewed")
	}
	return nil
}
