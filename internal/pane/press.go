package pane

import (
	"context"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// keyGap keeps two keys out of one read, where an Esc would be taken for Alt.
const keyGap = 200 * time.Millisecond

// Press presses keys for an agent that has its pane's terminal, and returns how many
// it pressed. check is called just before each, and its error stops the rest.
func (t *Tracker) Press(ctx context.Context, key model.SessionKey, keys []agent.Key, check func() error) (pressed int, err error) {
	found, err := t.locateTerminal(ctx, key)
	if err != nil {
		return 0, err
	}
	err = found.server.exclusively(ctx, func() error {
		// A caller that hangs up now must not leave it unknown whether a key was pressed.
		ctx := context.WithoutCancel(ctx)
		for ; pressed < len(keys); pressed++ {
			if pressed > 0 {
				time.Sleep(keyGap)
			}
			if err := found.press(ctx, keys[pressed], check); err != nil {
				return err
			}
		}
		return nil
	})
	return pressed, err
}

func (l location) press(ctx context.Context, key agent.Key, check func() error) error {
	pane, _, err := l.capture(ctx)
	if err != nil {
		return err
	}
	if err := l.readsKeys(pane); err != nil {
		return err
	}
	if err := check(); err != nil {
		return err
	}
	return l.place.Socket.Press(ctx, l.place.Pane, byte(key))
}
