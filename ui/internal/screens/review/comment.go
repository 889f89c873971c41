package review

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"path"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/internal/text/difftext"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/textbox"
)

// commenting returns the actions that change the draft, or send it.
func (r *review) commenting() []screen.Action {
	f, it := r.doc.file(), r.doc.item()
	off := cmp.Or(r.whyNotOnDiff(), screen.OffIf(f == nil, "There is no file here"))
	sending := screen.OffIf(r.draft.Sending(), "The comments are being sent")
	write := screen.Action{Binding: writeComment, Needs: keyguard.NoTyping, Off: off, Run: screen.Do(func() { r.edit(f.commentOn(it.line)) })}
	target := &screen.Target{Row: r.session.id()}
	if it.comment != nil {
		target.Comment = it.comment.ID
		write.Hint, write.Off, write.Run = "edit", sending, screen.Do(func() { r.edit(it.comment.Comment) })
	} else if it.line.Continues {
		write.Off = cmp.Or(off, "Go up to the start of this long line to comment on it")
	}
	return []screen.Action{
		write,
		{Binding: commentOnFile, Needs: keyguard.NoTyping, Off: off, Run: screen.Do(func() { r.edit(f.commentOn(difftext.Line{})) })},
		{
			Binding: deleteComment, Needs: keyguard.NoRepeat, Target: target,
			Off: cmp.Or(off, screen.OffIf(it.comment == nil, "The cursor is not on a comment")),
			Run: screen.Do(func() {
				r.draft.Remove(it.comment.ID)
				r.env.Notice.Done("Comment deleted")
			}),
		},
		{
			Binding: sendComments, Needs: keyguard.NoTyping, Off: cmp.Or(r.whyNotOnDiff(), sending, screen.OffIf(r.doc.comments == 0, "There are no comments to send")),
			Run: screen.Do(func() { r.env.Stack.Open(newConfirmation(r.session, r.draft, r.doc.files)) }),
		},
		{
			Binding: markViewed, Needs: keyguard.NoTyping, Run: r.toggleViewed,
			Off: cmp.Or(off, screen.OffIf(f != nil && f.Digest == "", "This file is not in the diff")),
		},
	}
}

// edit opens the box for a comment's text. A comment with no id is a new one.
func (r *review) edit(c model.Comment) {
	title := "Comment on " + path.Base(c.Path)
	if c.Line > 0 {
		title += fmt.Sprintf(":%d", c.Line)
	}
	r.env.Stack.Open(textbox.New(r.env, textbox.Setup{
		Title: title, Verb: "save", Text: c.Text, Required: true,
		Submit: func(text string, done func(bool)) tea.Cmd {
			c.ID, c.Text = cmp.Or(c.ID, model.CommentID(rand.Text())), text
			r.draft.Save(c)
			done(true) // the draft has it now, whatever the bridge says
			return nil
		},
	}))
}
