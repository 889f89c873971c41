package sessions

import (
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/browser"
	"github.com/agenttui/agenttui/ui/internal/browser/answer"
	"github.com/agenttui/agenttui/ui/internal/browser/operate"
	"github.com/agenttui/agenttui/ui/internal/browser/preview"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/conversation"
	"github.com/agenttui/agenttui/ui/internal/screens/land"
	"github.com/agenttui/agenttui/ui/internal/screens/makerule"
	"github.com/agenttui/agenttui/ui/internal/screens/message"
	"github.com/agenttui/agenttui/ui/internal/screens/resume"
	"github.com/agenttui/agenttui/ui/internal/screens/review"
	"github.com/agenttui/agenttui/ui/internal/screens/start"
	"github.com/agenttui/agenttui/ui/internal/screens/steer"
)

// Hints implements [screen.HintChooser].
func (v *view) Hints() []keymap.Binding {
	switch row, request := v.Selected(), v.Selection.Request(); {
	case v.Selection.Marking():
		return v.HintsFor(browser.Mark, answer.Approve, answer.Deny, screen.Back, message.Binding, operate.Seen, steer.Interrupt)
	case v.Selection.Fold() != nil:
		return v.HintsFor(answer.Approve, answer.Deny, makerule.Binding, browser.Fold)
	case row == nil:
		rows := v.Env.Store.Rows
		return v.HintsFor(start.Binding, resume.Binding, screen.HintIf(rows.Total(model.SectionIdle)+rows.Total(rowset.Muted) > 0, idle), screen.Quit)
	case request != nil && request.Answerable:
		return v.HintsFor(v.requestHints(row, request)...)
	default:
		return v.HintsFor(sessionHints(row)...)
	}
}

// requestHints are for a request that can be answered here.
func (v *view) requestHints(row *rowset.Row, request *model.Request) []keymap.Binding {
	content := v.Detail.Content()
	return []keymap.Binding{
		answer.Approve, answer.Always, answer.Deny, screen.HintIf(len(row.Requests) > 1, nextRequest), message.Queue,
		screen.HintIf(content != nil && (content.File != nil || content.Patch != ""), review.Binding),
		browser.Fold, screen.HintIf(rowset.IsToolCall(request.Kind), makerule.Binding), answer.Edit,
		answer.DenyReason, conversation.Binding, jump(row),
	}
}

// sessionHints are for a row that has no such request.
func sessionHints(row *rowset.Row) []keymap.Binding {
	changes := screen.HintIf(row.Changes != nil && row.Changes.Files > 0, review.Binding)
	switch {
	case row.State == model.StateOrphan:
		return []keymap.Binding{answer.Deny, resume.Binding, operate.Quarantine, conversation.Binding, changes}
	case row.State == model.StateWaiting || len(row.Requests) > 0:
		return []keymap.Binding{jump(row), screen.HintIf(row.Pane != nil, preview.Binding), answer.Deny, message.Queue, conversation.Binding, changes}
	case row.State == model.StateWorking:
		// Changes are counted when a turn ends, so it may have some that its row lacks.
		return []keymap.Binding{message.Queue, conversation.Binding, review.Binding, message.Binding, steer.Interrupt, jump(row)}
	default:
		return []keymap.Binding{message.Queue, conversation.Binding, changes, message.Binding, land.Binding, operate.Seen, steer.Interrupt, jump(row), start.Binding}
	}
}

// jump is worth a hint where there is somewhere to go. On any other row its key still looks for a pane.
func jump(row *rowset.Row) keymap.Binding {
	return screen.HintIf(row.Pane != nil || len(row.Attach) > 0, operate.Jump)
}
