package scene

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// Message sends the session a message as a script would, with `agenttui send`.
func (c *Claude) Message(text string) model.Message {
	c.scene.tb.Helper()
	var message model.Message
	c.scene.check(json.Unmarshal([]byte(c.scene.Must("agenttui", "send", "--json", string(c.ID()), text)), &message))
	return message
}

// StopAsync is [Claude.Stop] for a turn whose end may be cut short. The channel is closed once it is over, or the agent is gone.
func (c *Claude) StopAsync(message string) <-chan struct{} {
	over := make(chan struct{})
	go func() {
		defer close(over)
		_ = c.peer.call("Stop", message, nil)
	}()
	return over
}

// WantMessages waits until the session's row has messages in exactly these states, and returns them.
func (c *Claude) WantMessages(states ...model.MessageState) []model.Message {
	c.scene.tb.Helper()
	return c.WantRow(fmt.Sprint("messages ", states), func(row model.Session) bool {
		return slices.EqualFunc(row.Queued, states, func(message model.Message, state model.MessageState) bool { return message.State == state })
	}).Queued
}

// WantFeedback waits until Stop hooks have continued turns exactly this often, each time with a text that contains the one given.
func (c *Claude) WantFeedback(texts ...string) *Claude {
	c.scene.tb.Helper()
	c.scene.Eventually(func() error {
		have := c.Status().Feedback
		return Unless(slices.EqualFunc(have, texts, strings.Contains), "want feedback with %q, have %q", texts, have)
	})
	return c
}
