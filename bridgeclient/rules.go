package bridgeclient

import (
	"context"
	"strconv"

	"github.com/agenttui/agenttui/model"
)

// Rules returns the bridge's rules and their hits. Like every call in this file, it needs [FeatureRules].
func (c *Client) Rules(ctx context.Context) (model.RuleList, error) {
	return get[model.RuleList](ctx, c, "/v1/rules")
}

// ChangeRules edits rules.toml, and returns the records of the waiting requests that the rules then decided.
func (c *Client) ChangeRules(ctx context.Context, change model.RuleChange) ([]model.Record, error) {
	return post[[]model.Record](ctx, c, "/v1/rules", change)
}

// PreviewRules says what a change would do, and saves nothing.
func (c *Client) PreviewRules(ctx context.Context, change model.RuleChange) (model.RulePreview, error) {
	return post[model.RulePreview](ctx, c, "/v1/rules/preview", change)
}

// SuggestRules returns up to top allow rules that would have saved the most questions in the journal.
func (c *Client) SuggestRules(ctx context.Context, top int) ([]model.RuleSuggestion, error) {
	return get[[]model.RuleSuggestion](ctx, c, "/v1/rules/suggestions?top="+strconv.Itoa(top))
}

// OfferRules returns the ways to make a rule from a request, open or ended.
func (c *Client) OfferRules(ctx context.Context, id model.RequestID) (model.RuleOffer, error) {
	return get[model.RuleOffer](ctx, c, requestPath(id)+"/rules")
}
