package pane

import (
	"context"
	"time"
)

// LastKey asks the sessions' tmux servers for the latest activity of any client, whatever
// it shows. It is zero if no client is attached. What a program types in a pane is not activity.
func (t *Tracker) LastKey(ctx context.Context) time.Time {
	var (
		answers queries
		last    time.Time
	)
	err := t.await(ctx, func() queries {
		for _, server := range t.servers.bySocket {
			if server.socket.Attached() {
				answers = append(answers, t.servers.ask(server))
			}
		}
		return answers
	}, func() {
		for _, answer := range answers {
			if answer.failure() != nil {
				continue
			}
			for _, client := range answer.server.view.Clients {
				if client.Activity.After(last) {
					last = client.Activity
				}
			}
		}
	})
	if err != nil {
		return time.Time{}
	}
	return last
}
