package bridgeclient

import (
	"context"
	"unicode/utf8"

	"github.com/agenttui/agenttui/model"
)

// Edit is a command to run in place of the one that a request asks for.
type Edit struct {
	Command string `json:"command"`
}

// Denial returns the answer for a request that takes no edit. It tells the agent what to run instead.
func (e Edit) Denial() model.Answer {
	return model.Answer{Outcome: model.Denied, Reason: "run this instead: " + e.Command}
}

// EditPreview says what would come of an edit.
type EditPreview struct {
	// Verdict is what the rules make of the edited command.
	Verdict model.Verdict `json:"verdict"`
	// Refusal, when not empty, names the deny rule that refuses the edit.
	Refusal string `json:"refusal,omitempty"`
	// NoEdit, when not empty, says why the request takes no edit.
	NoEdit string `json:"no_edit,omitempty"`
}

// EditResult is an edit that was approved.
type EditResult struct {
	Record model.Record `json:"record"`
	// Warnings are those of the command that was approved.
	Warnings []string `json:"warnings,omitempty"`
}

// PreviewEdit judges an edit to an open request, and decides nothing. It needs [FeatureEdit].
func (c *Client) PreviewEdit(ctx context.Context, id model.RequestID, edit Edit) (EditPreview, error) {
	return postEdit[EditPreview](ctx, c, requestPath(id)+"/edit/preview", edit)
}

// ApproveEdit approves a request, named by its id or a unique prefix, with another
// command. An unchanged one is a plain approval. It fails with [CodeNoEdit] if the
// agent would not be given the edit. It needs [FeatureEdit].
func (c *Client) ApproveEdit(ctx context.Context, id model.RequestID, edit Edit) (EditResult, error) {
	return postEdit[EditResult](ctx, c, requestPath(id)+"/edit", edit)
}

func postEdit[T any](ctx context.Context, c *Client, path string, edit Edit) (reply T, err error) {
	if !utf8.ValidString(edit.Command) { // JSON would put other characters in place of the bad bytes
		return reply, &Error{Code: CodeBadRequest, Message: "the edited command is not valid UTF-8"}
	}
	return post[T](ctx, c, path, edit)
}
