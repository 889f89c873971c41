package bridgeclient

import (
	"context"
	"net/url"

	"github.com/agenttui/agenttui/model"
)

// Info describes a bridge, and the caller as the bridge sees it.
type Info struct {
	Version string `json:"version"`
	PID     int    `json:"pid"`
	// Operator is what the caller's decisions would be recorded as.
	Operator model.Operator `json:"operator"`
	// ReadOnly, when not empty, says why the caller may change nothing.
	ReadOnly string `json:"read_only,omitempty"`
	// Features are what this bridge can do that the first release could not.
	Features Features `json:"features"`
}

// Reply is text to type at a session's input line.
type Reply struct {
	Text string `json:"text"`
}

// Info asks who is on both ends.
func (c *Client) Info(ctx context.Context) (Info, error) {
	return get[Info](ctx, c, "/v1/info")
}

// Health returns what is wrong with the bridge, and what it has dropped. It needs [FeatureHealth].
func (c *Client) Health(ctx context.Context) (model.Health, error) {
	return get[model.Health](ctx, c, "/v1/health")
}

// Snapshot returns every row.
func (c *Client) Snapshot(ctx context.Context) (model.Snapshot, error) {
	return get[model.Snapshot](ctx, c, "/v1/sessions")
}

// Record returns how a request ended. It fails with [CodeConflict] while the
// request is open, so it tells whether an unconfirmed answer took effect.
func (c *Client) Record(ctx context.Context, id model.RequestID) (model.Record, error) {
	return get[model.Record](ctx, c, requestPath(id)+"/record")
}

// History returns ended requests, oldest first.
func (c *Client) History(ctx context.Context, filter model.HistoryFilter) ([]model.Record, error) {
	return post[[]model.Record](ctx, c, "/v1/history", filter)
}

// Answer approves, denies or hands back a request, named by its id or a unique
// prefix. On success the outcome is on disk.
func (c *Client) Answer(ctx context.Context, id model.RequestID, answer model.Answer) (model.Record, error) {
	return post[model.Record](ctx, c, requestPath(id)+"/answer", answer)
}

// Quarantine sets a session aside and ends its requests with no decision. As
// in every call that takes a key, an empty Agent lets ID be a unique prefix.
func (c *Client) Quarantine(ctx context.Context, key model.SessionKey) error {
	return send(ctx, c, sessionPath(key, "quarantine"), nothing{})
}

// Restore takes a session out of quarantine.
func (c *Client) Restore(ctx context.Context, key model.SessionKey) error {
	return send(ctx, c, sessionPath(key, "restore"), nothing{})
}

// Purge removes a quarantined row, and keeps its history.
func (c *Client) Purge(ctx context.Context, key model.SessionKey) error {
	return send(ctx, c, sessionPath(key, "purge"), nothing{})
}

// MarkSeen moves a done or failed session to idle.
func (c *Client) MarkSeen(ctx context.Context, key model.SessionKey) error {
	return send(ctx, c, sessionPath(key, "seen"), nothing{})
}

// Locate returns a session with its pane looked up afresh.
func (c *Client) Locate(ctx context.Context, key model.SessionKey) (model.Session, error) {
	return get[model.Session](ctx, c, sessionPath(key, "location"))
}

// Visit says that the person has gone to a session's pane. That marks it seen,
// and hands back any request that hides the agent's permission prompt.
func (c *Client) Visit(ctx context.Context, key model.SessionKey) error {
	return send(ctx, c, sessionPath(key, "visit"), nothing{})
}

// Preview returns what a session's pane shows now.
func (c *Client) Preview(ctx context.Context, key model.SessionKey) (model.Preview, error) {
	return get[model.Preview](ctx, c, sessionPath(key, "preview"))
}

// Reply submits text at a finished session's input line. It fails unless the pane
// is the agent's own terminal and the agent is at rest.
func (c *Client) Reply(ctx context.Context, key model.SessionKey, text string) error {
	return send(ctx, c, sessionPath(key, "reply"), Reply{Text: text})
}

// ReportPresence says that the user has just pressed a key in a dashboard, so alerts that are
// only for someone who is away can wait. From any other operator it has no effect. It needs [FeaturePresence].
func (c *Client) ReportPresence(ctx context.Context) error {
	return send(ctx, c, "/v1/presence", nothing{})
}

// Stop asks the bridge to exit. Open requests stay open for the next one.
func (c *Client) Stop(ctx context.Context) error {
	return send(ctx, c, "/v1/stop", nothing{})
}

func requestPath(id model.RequestID) string {
	return "/v1/requests/" + url.PathEscape(string(id))
}

func sessionPath(key model.SessionKey, action string) string {
	return "/v1/sessions/" + url.PathEscape(string(key.ID)) + "/" + action + "?agent=" + url.QueryEscape(string(key.Agent))
}
