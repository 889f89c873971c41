package steer

import (
	"context"
	"fmt"
	"net"
	"net/rpc"
)

// Service is the name under which a steered process offers its methods.
const Service = "Steer"

// Serve offers the methods of receiver to the scene at socket, until that hangs up.
func Serve(socket string, receiver any) error {
	server := rpc.NewServer()
	if err := server.RegisterName(Service, receiver); err != nil {
		return fmt.Errorf("offer methods: %w", err)
	}
	conn, err := new(net.Dialer).DialContext(context.Background(), "unix", socket)
	if err != nil {
		return fmt.Errorf("reach the scene: %w", err)
	}
	// ServeConn alone would wait for calls that block, such as a held hook.
	watched := &hangUpConn{Conn: conn, hungUp: make(chan struct{}, 1)}
	go server.ServeConn(watched)
	<-watched.hungUp
	return nil
}

type hangUpConn struct {
	net.Conn
	hungUp chan struct{}
}

func (c *hangUpConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if err != nil {
		select {
		case c.hungUp <- struct{}{}:
		default:
		}
	}
	return n, err
}
