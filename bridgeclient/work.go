package bridgeclient

import (
	"context"

	"github.com/agenttui/agenttui/model"
)

// Work returns what a session has been doing. Like every call in this file, it needs
// [FeatureWork], is for operators only, and also takes a session that has exited and is on the timeline.
func (c *Client) Work(ctx context.Context, key model.SessionKey) (model.Work, error) {
	return get[model.Work](ctx, c, sessionPath(key, "work"))
}

// Conversation returns one page of a session's conversation. To follow it, ask
// for what comes after the last page whenever [model.Session.Revision] changes.
func (c *Client) Conversation(ctx context.Context, key model.SessionKey, query model.ConversationQuery) (model.Conversation, error) {
	return post[model.Conversation](ctx, c, sessionPath(key, "conversation"), query)
}

// Diff returns what has changed in a session's folder. It fails with [CodeConflict],
// and says why, if git can tell nothing of that folder.
func (c *Client) Diff(ctx context.Context, key model.SessionKey, query model.DiffQuery) (model.Diff, error) {
	return post[model.Diff](ctx, c, sessionPath(key, "diff"), query)
}

// Review returns the draft comments on a session's diff, and which files have been viewed.
func (c *Client) Review(ctx context.Context, key model.SessionKey) (model.Review, error) {
	return get[model.Review](ctx, c, sessionPath(key, "review"))
}

// ChangeReview returns the review once the change is on disk.
func (c *Client) ChangeReview(ctx context.Context, key model.SessionKey, change model.ReviewChange) (model.Review, error) {
	return post[model.Review](ctx, c, sessionPath(key, "review"), change)
}
