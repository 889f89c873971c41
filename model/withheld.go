package model

import (
	"slices"
	"time"
)

// Request returns an open request, even one that is withheld from its row.
func (b *Board) Request(id RequestID) (request Request, open bool) {
	if _, r := b.find(id); r != nil {
		return r.view(), true
	}
	return Request{}, false
}

// Show sets an open request's warnings and digest, and puts it on its row if it was
// withheld. A hidden prompt that no dashboard would show is then handed back. For
// a request that has ended, it sets them only if its prompt is still up in the pane.
func (b *Board) Show(id RequestID, warnings Warnings, digest string, now time.Time) {
	e, r := b.find(id)
	if r == nil {
		b.warnInPane(id, warnings, digest, now)
		return
	}
	if !r.Withheld && r.Warnings == warnings && r.Digest == digest {
		return
	}
	unseen := r.Withheld && r.Prompt == PromptHidden && !b.watched && r.Unwatched.IsZero() && !r.orphaned()
	r.Withheld, r.Warnings, r.Digest = false, warnings, digest
	if unseen {
		b.endUndecided(e, r, noDashboard, now)
	}
	b.touch(e, now)
}

func (b *Board) warnInPane(id RequestID, warnings Warnings, digest string, now time.Time) {
	for _, e := range b.entries {
		for _, r := range e.Ended {
			if r.ID == id && r.StillAsked && r.Warnings != warnings {
				r.Warnings, r.Digest = warnings, digest
				b.touch(e, now)
			}
		}
	}
}

// shownRequests returns the open requests that the row has, oldest first.
func (e *entry) shownRequests() []*openRequest {
	isWithheld := func(r *openRequest) bool { return r.Withheld }
	if !slices.ContainsFunc(e.Open, isWithheld) {
		return e.Open
	}
	return slices.DeleteFunc(slices.Clone(e.Open), isWithheld)
}
