package model

import (
	"cmp"
	"slices"
)

// keepForPrompt marks a call whose start says more than its permission prompt will.
// A prompt cannot tell apart two calls with one fingerprint, so neither is kept if they differ.
func (e *entry) keepForPrompt(c *call, input *Content) {
	if input == nil || c.Fingerprint == "" {
		return
	}
	c.ForPrompt, c.Cwd = true, clip(input.Cwd, maxPathLength)
	if !slices.ContainsFunc(e.Calls, func(other call) bool { return other.Fingerprint == c.Fingerprint && other != *c }) {
		return
	}
	c.ForPrompt = false
	for i := range e.Calls {
		if e.Calls[i].Fingerprint == c.Fingerprint {
			e.Calls[i].ForPrompt = false
		}
	}
}

// completeFromCall gives a prompt the summary and the folder of the call that it is about.
func (e *entry) completeFromCall(r *openRequest) {
	i := slices.IndexFunc(e.Calls, func(c call) bool { return c.ForPrompt && c.Fingerprint == r.Call.Fingerprint })
	if i >= 0 && r.Prompt == PromptOnly {
		r.Summary, r.Cwd = e.Calls[i].Summary, cmp.Or(e.Calls[i].Cwd, r.Cwd)
	}
}
