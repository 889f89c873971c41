package bridgeclient

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
)

// Brief returns a client for a process that makes a call or two and exits. It
// keeps no connection, and does each exchange on the calling goroutine, which
// spares a new process the threads that a pool would wake. It cannot watch.
func (c *Client) Brief() *Client {
	copied := *c
	copied.http = &http.Client{Transport: directTransport(c.dial)}
	return &copied
}

type directTransport DialFunc

func (dial directTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	conn, err := dial(request.Context())
	if err != nil {
		return nil, err
	}
	body := &directBody{conn: conn, stop: context.AfterFunc(request.Context(), func() { conn.Close() })}
	// A refusal can come before the whole request is out, so a failed write is judged by the read.
	_ = request.Write(conn)
	response, err := http.ReadResponse(bufio.NewReader(conn), request)
	if err != nil {
		body.Close()
		if cause := request.Context().Err(); cause != nil {
			return nil, cause
		}
		return nil, err
	}
	body.Reader, response.Body = response.Body, body
	return response, nil
}

// directBody closes its connection, rather than drain it.
type directBody struct {
	io.Reader
	conn net.Conn
	stop func() bool
}

func (b *directBody) Close() error {
	b.stop()
	return b.conn.Close()
}
