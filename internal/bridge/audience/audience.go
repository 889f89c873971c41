// Package audience keeps who is watching a bridge: the dashboards, the phone
// pages that are being served, and the devices that have one open.
package audience

import (
	"slices"
	"sync"

	"github.com/agenttui/agenttui/model"
)

// Member is what one watch says of itself. A script's is the zero value.
type Member struct {
	// CanAnswer says that a person sees the updates, and can answer.
	CanAnswer bool
	// Page is the URL of the phone page that shows them, and Device has it open.
	Page, Device string
}

// Audience is the members that are there now. The zero value is ready. It is safe for concurrent use.
type Audience struct {
	mu      sync.Mutex
	members []Member // oldest first
	assumed bool
}

// Assume says whether to count on a person who is not watching, and whom an
// alert would bring. It reports whether that is a change.
func (a *Audience) Assume(assumed bool) (changed bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	changed, a.assumed = assumed != a.assumed, assumed
	return changed
}

// Join adds a member, until a call to [Audience.Leave] with an equal one.
func (a *Audience) Join(member Member) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.members = append(a.members, member)
}

// Leave undoes one [Audience.Join].
func (a *Audience) Leave(member Member) {
	a.mu.Lock()
	defer a.mu.Unlock()
	// The newest of its equals goes, so that a page keeps its place.
	for i, other := range slices.Backward(a.members) {
		if other == member {
			a.members = slices.Delete(a.members, i, i+1)
			return
		}
	}
}

// CanAnswer reports whether a person is watching, at a dashboard or on a page, or is assumed.
func (a *Audience) CanAnswer() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.assumed || slices.ContainsFunc(a.members, func(m Member) bool { return m.CanAnswer })
}

// Pages returns the pages that are being served, oldest first.
func (a *Audience) Pages() []model.Page {
	a.mu.Lock()
	defer a.mu.Unlock()
	var pages []model.Page
	for _, m := range a.members {
		if m.Page == "" {
			continue
		}
		at := slices.IndexFunc(pages, func(p model.Page) bool { return p.URL == m.Page })
		if at < 0 {
			at, pages = len(pages), append(pages, model.Page{URL: m.Page})
		}
		if place, listed := slices.BinarySearch(pages[at].Devices, m.Device); m.CanAnswer && m.Device != "" && !listed {
			pages[at].Devices = slices.Insert(pages[at].Devices, place, m.Device)
		}
	}
	return pages
}

// PageURL returns the address of the page that has been served longest, or "" if none is served.
func (a *Audience) PageURL() string {
	if pages := a.Pages(); len(pages) > 0 {
		return pages[0].URL
	}
	return ""
}
