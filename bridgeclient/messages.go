package bridgeclient

import (
	"context"
	"net/url"

	"github.com/agenttui/agenttui/model"
)

// Send gives a session a message: at once if it is at its prompt, and otherwise when its
// turn ends. The result says which. Like every call in this file, it needs [FeatureMessages].
func (c *Client) Send(ctx context.Context, key model.SessionKey, text string) (model.Message, error) {
	return post[model.Message](ctx, c, sessionPath(key, "messages"), Reply{Text: text})
}

// Messages returns [model.Session.Queued], with every text whole.
func (c *Client) Messages(ctx context.Context, key model.SessionKey) ([]model.Message, error) {
	return get[[]model.Message](ctx, c, sessionPath(key, "messages"))
}

// EditMessage replaces a message's text, and keeps its place and state. It fails once the message has been delivered.
func (c *Client) EditMessage(ctx context.Context, key model.SessionKey, id model.MessageID, text string) (model.Message, error) {
	return post[model.Message](ctx, c, messagePath(key, id, ""), Reply{Text: text})
}

// WithdrawMessage takes a message off its row. It fails once the message has been delivered.
func (c *Client) WithdrawMessage(ctx context.Context, key model.SessionKey, id model.MessageID) error {
	return send(ctx, c, messagePath(key, id, "/withdraw"), nothing{})
}

// ResendMessage sends an unconfirmed or undelivered message again, as [Client.Send] would.
func (c *Client) ResendMessage(ctx context.Context, key model.SessionKey, id model.MessageID) (model.Message, error) {
	return post[model.Message](ctx, c, messagePath(key, id, "/resend"), nothing{})
}

func messagePath(key model.SessionKey, id model.MessageID, action string) string {
	return sessionPath(key, "messages/"+url.PathEscape(string(id))+action)
}
