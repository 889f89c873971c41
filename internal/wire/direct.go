package wire

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/agenttui/agenttui/internal/sys/unixsocket"
)

// maxUnused is well within the time for which a bridge keeps a connection that says nothing.
const maxUnused = time.Second

// Direct calls a bridge over its socket. It speaks HTTP/1.0, in which a connection
// serves one call, and a reply's body is simply the rest of that connection.
type Direct struct {
	// Sending, if set, is called as each call goes out.
	Sending func()

	home string
	// unused is the connection for the first call, and opened is when it was made.
	unused atomic.Pointer[connection]
	opened time.Time
}

// Connect connects to the bridge of a folder at once, so that the bridge can
// find out who is calling while the caller is still making its first call ready.
func Connect(home string) *Direct {
	d := &Direct{home: home, opened: time.Now()}
	if conn, err := connect(home); err == nil { // otherwise the call tries again, and says why
		d.unused.Store(conn)
	}
	return d
}

// Close hangs up if no call was made.
func (d *Direct) Close() {
	if conn := d.unused.Swap(nil); conn != nil {
		conn.socket.Close()
	}
}

// Post implements [Transport].
func (d *Direct) Post(ctx context.Context, path string, body *bytes.Buffer) (_ Reply, err error) {
	if time.Since(d.opened) > maxUnused {
		d.Close()
	}
	conn := d.unused.Swap(nil)
	if conn == nil {
		if conn, err = connect(d.home); err != nil {
			return Reply{}, err
		}
	}
	conn.stop = context.AfterFunc(ctx, func() { conn.socket.Close() })
	if d.Sending != nil {
		d.Sending()
	}
	conn.write(path, body)
	status, err := conn.readHead()
	if err == nil && strings.HasPrefix(status, "2") {
		return Reply{ReadCloser: conn, Empty: strings.HasPrefix(status, "204")}, nil
	}
	defer conn.Close()
	if err != nil {
		return Reply{}, Unreachable(cmp.Or(ctx.Err(), err))
	}
	refusal, err := ReadRefusal(status, conn)
	if err != nil {
		return Reply{}, err
	}
	return Reply{}, refusal
}

// IsTransient implements [Transport]. A bridge that is starting listens just before it writes its new secret.
func (*Direct) IsTransient(err error) bool {
	refusal, refused := errors.AsType[*RefusalError](err)
	return errors.Is(err, ErrUnreachable) || refused && refusal.Code == "unauthorized"
}

type connection struct {
	*bufio.Reader
	socket *os.File
	secret string
	// stop detaches it from its call's context.
	stop func() bool
}

func connect(home string) (*connection, error) {
	endpoint, err := ReadEndpoint(home)
	if err != nil {
		return nil, err
	}
	socket, err := unixsocket.Dial(endpoint.Socket)
	if err != nil {
		return nil, Unreachable(err)
	}
	return &connection{Reader: bufio.NewReader(socket), socket: socket, secret: endpoint.Secret}, nil
}

// write reports no error. A refusal can come before the whole call is out, so a failure is judged by the read.
func (c *connection) write(path string, body *bytes.Buffer) {
	call := bufio.NewWriter(c.socket)
	fmt.Fprintf(call, "POST %s HTTP/1.0\r\nHost: bridge\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n", path, c.secret, body.Len())
	_, _ = body.WriteTo(call)
	_ = call.Flush()
}

// readHead reads up to a reply's body, and returns its status, such as "200 OK". No header matters to a sender.
func (c *connection) readHead() (status string, err error) {
	line, err := c.ReadString('\n')
	_, status, _ = strings.Cut(strings.TrimSpace(line), " ")
	for err == nil && line != "\r\n" {
		line, err = c.ReadString('\n')
	}
	return status, err
}

func (c *connection) Close() error {
	c.stop()
	return c.socket.Close()
}
