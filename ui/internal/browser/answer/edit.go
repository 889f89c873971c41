package answer

import (
	"cmp"
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/edit"
)

// Edit opens the selected request's command for editing.
var Edit = keymap.Binding{Name: "edit", Keys: []string{"e"}, Group: keymap.Requests, Hint: "edit", Help: "Edit the command, then approve it"}

func (a answerer) editAction() screen.Action {
	content, off := a.Detail.Content(), a.whyNotApprove()
	if content == nil {
		off = cmp.Or(off, "This request is still being read")
	} else if content.Command == "" || needsPayload(content) {
		off = cmp.Or(off, "Only a command can be edited; "+a.Env.Keys.ToPress(DenyReason)+" denies with a reason")
	}
	target := &screen.Target{Row: a.Selection.At.Row, Request: a.Selection.At.Request, Content: content}
	return screen.Action{Binding: Edit, Needs: keyguard.TimeToRead, OpensTextBox: true, Target: target, Off: off, Run: a.openEdit}
}

func (a answerer) openEdit() tea.Cmd {
	row, request := a.Selected(), *a.Selection.Request()
	client := a.Env.Store.Machine(row.Machine).Client
	return edit.Open(a.Env, edit.Setup{
		Name: page.NameOf(row, a.Env.Store.Rows.Qualifier(row)).String(), Folder: cmp.Or(request.Cwd, row.Cwd),
		Content: *a.Detail.Content(), Seen: a.Detail.Drawn.Whole, Hidden: request.Hidden, Off: a.whyNotApprove,
		Preview: func(ctx context.Context, edited bridgeclient.Edit) (bridgeclient.EditPreview, error) {
			return client.PreviewEdit(ctx, request.ID, edited)
		},
		Approve: a.sendEdit,
		Deny:    func(edited bridgeclient.Edit, done func(bool)) tea.Cmd { return a.sendThen(edited.Denial(), done) },
	})
}

// sendEdit is sendThen for an edited approval.
func (a answerer) sendEdit(edited bridgeclient.Edit, done func(sent bool)) tea.Cmd {
	return a.decide(func(ctx context.Context, client *bridgeclient.Client, id model.RequestID) (model.Record, error) {
		result, err := client.ApproveEdit(ctx, id, edited)
		return result.Record, err
	}, done)
}
