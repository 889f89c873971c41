package bridgeclient

import (
	"bytes"
	"context"
	"net/http"

	"github.com/agenttui/agenttui/internal/wire"
)

// Report is an event as a hook, a proxy or the MCP tool sends it. The bridge
// takes the sender from the socket, and admits only events of its own session.
// Its fields are described at [wire.Report].
type Report wire.Report

// WorkReport is what an agent says of its task list and its cost.
type WorkReport = wire.WorkReport

// Report sends an event that waits for no answer.
func (c *Client) Report(ctx context.Context, report Report) error {
	return c.sender().Report(ctx, wire.Report(report))
}

func (c *Client) sender() wire.Sender { return wire.Sender{Transport: transport{c}} }

// transport makes a client a [wire.Transport], without exporting the methods for it.
type transport struct{ client *Client }

func (t transport) Post(ctx context.Context, path string, body *bytes.Buffer) (wire.Reply, error) {
	response, err := t.client.do(ctx, http.MethodPost, path, body) //nolint:bodyclose // the sender closes it
	if err != nil {
		return wire.Reply{}, err
	}
	return wire.Reply{ReadCloser: response.Body, Empty: response.StatusCode == http.StatusNoContent}, nil
}

func (transport) IsTransient(err error) bool { return IsTransient(err) }
