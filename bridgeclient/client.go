// Package bridgeclient finds an agenttui bridge, calls it and watches it.
//
// A [Client] reads the endpoint file for every call, so one client outlives any
// number of bridge restarts. It never starts a bridge.
package bridgeclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/agenttui/agenttui/internal/wire"
	"github.com/agenttui/agenttui/model"
)

// Headers by which a client says on whose behalf it acts.
const (
	HeaderVia   = "Agenttui-Via"
	HeaderActor = "Agenttui-Actor"
	// HeaderDevice has [model.Operator.Device], escaped as in a URL's path.
	HeaderDevice = "Agenttui-Device"
	// HeaderRelayed is set by `agenttui relay`, whose terminal is on another machine.
	HeaderRelayed = "Agenttui-Relayed"
)

const (
	baseURL = "http://bridge"
	// idleTimeout is below the bridge's own, so that a call never races its close.
	idleTimeout = 5 * time.Second
)

// DialFunc opens a connection that speaks the bridge's HTTP.
type DialFunc func(ctx context.Context) (net.Conn, error)

// Client calls one bridge. It is safe for concurrent use.
type Client struct {
	http     *http.Client
	dial     DialFunc
	secret   func() (string, error)
	operator model.Operator
}

// New returns a client for the bridge that serves the folder home.
func New(home string) *Client {
	client := NewWithDialer(func(ctx context.Context) (net.Conn, error) {
		endpoint, err := ReadEndpoint(home)
		if err != nil {
			return nil, err
		}
		return new(net.Dialer).DialContext(ctx, "unix", endpoint.Socket)
	})
	client.secret = func() (string, error) {
		endpoint, err := ReadEndpoint(home)
		return endpoint.Secret, err
	}
	return client
}

// NewWithDialer returns a client for a bridge behind a relay, which supplies the secret.
func NewWithDialer(dial DialFunc) *Client {
	return &Client{
		http: &http.Client{Transport: &http.Transport{
			DialContext:        func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx) },
			DisableCompression: true,
			IdleConnTimeout:    idleTimeout,
		}},
		dial:     dial,
		secret:   func() (string, error) { return "", nil },
		operator: model.Operator{Actor: model.ActorScript, Via: model.ViaAPI},
	}
}

// As returns a client that acts for this operator, rather than for a script
// using the API. The bridge believes [model.ActorUser] only of a process that
// has a terminal or, with [model.ViaWeb], only of one that names a device.
func (c *Client) As(operator model.Operator) *Client {
	copied := *c
	copied.operator = operator
	return &copied
}

// Close releases idle connections. The client stays usable.
func (c *Client) Close() { c.http.CloseIdleConnections() }

func (c *Client) header() (http.Header, error) {
	secret, err := c.secret()
	if err != nil {
		return nil, err
	}
	header := http.Header{
		"Authorization": {"Bearer " + secret},
		HeaderVia:       {string(c.operator.Via)},
		HeaderActor:     {string(c.operator.Actor)},
	}
	if c.operator.Device != "" {
		header.Set(HeaderDevice, url.PathEscape(c.operator.Device))
	}
	return header, nil
}

// do sends a request and returns a successful reply, whose body the caller must close.
func (c *Client) do(ctx context.Context, method, path string, body io.Reader) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, baseURL+path, body)
	if err != nil {
		return nil, fmt.Errorf("build request: %w", err)
	}
	if request.Header, err = c.header(); err != nil {
		return nil, err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, transportError(err)
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		defer response.Body.Close()
		return nil, readError(response)
	}
	return response, nil
}

// transportError drops the made-up URL that net/http puts in its errors.
func transportError(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	if errors.Is(err, ErrUnreachable) {
		return err
	}
	return wire.Unreachable(err)
}

// nothing is the body of a call or a reply that has none.
type nothing struct{}

func exchange[Out any](ctx context.Context, c *Client, method, path string, body io.Reader) (Out, error) {
	var out Out
	reply, err := c.do(ctx, method, path, body)
	if err != nil {
		return out, err
	}
	defer reply.Body.Close()
	if _, empty := any(out).(nothing); empty {
		return out, nil
	}
	if err := json.NewDecoder(reply.Body).Decode(&out); err != nil {
		return out, wire.Unreachable(err)
	}
	return out, nil
}

func get[Out any](ctx context.Context, c *Client, path string) (Out, error) {
	return exchange[Out](ctx, c, http.MethodGet, path, nil)
}

func post[Out, In any](ctx context.Context, c *Client, path string, in In) (Out, error) {
	body, err := wire.Encode(in)
	if err != nil {
		var zero Out
		return zero, err
	}
	return exchange[Out](ctx, c, http.MethodPost, path, body)
}

func send[In any](ctx context.Context, c *Client, path string, in In) error {
	_, err := post[nothing](ctx, c, path, in)
	return err
}
