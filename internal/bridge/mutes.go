package bridge

import (
	"time"

	"github.com/agenttui/agenttui/internal/bridge/feed"
	"github.com/agenttui/agenttui/model"
)

// Mute mutes a class of sessions, later ones included, and returns once that is on disk.
func (r *Rows) Mute(class model.Mute) error { return r.changeMutes(r.service.mutes.Add, class) }

// Unmute undoes [Rows.Mute].
func (r *Rows) Unmute(class model.Mute) error { return r.changeMutes(r.service.mutes.Remove, class) }

func (r *Rows) changeMutes(change func(model.Mute) error, class model.Mute) error {
	// Even a change that fails has read the file again, so the rows follow either way.
	defer r.service.update(func(time.Time) { r.followMutesLocked() })
	return change(class)
}

// followMutesLocked passes every row on again, since any may have been muted or unmuted.
func (r *Rows) followMutesLocked() {
	s := r.service
	rows := r.allLocked()
	for _, row := range rows {
		s.followers.alerts.Observe(row)
	}
	s.Timeline.log.FollowMutes()
	s.Status.publishLocked()
	s.feed.Publish(feed.Change{Rows: rows})
}
