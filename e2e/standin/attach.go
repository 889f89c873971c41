package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// detachKey is Ctrl-Z, which leaves the session running.
const detachKey = '\x1a'

func dialDaemon() (net.Conn, error) {
	return new(net.Dialer).DialContext(context.Background(), "unix", daemonSocket())
}

// ensureDaemon starts the daemon as a child in a session of its own, unless it runs.
func ensureDaemon() error {
	conn, err := dialDaemon()
	if err != nil {
		cmd := exec.CommandContext(context.Background(), "claude", "daemon", "run")
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		if err := cmd.Start(); err != nil {
			return fmt.Errorf("start the daemon: %w", err)
		}
	}
	for giveUp := time.Now().Add(time.Minute); err != nil; conn, err = dialDaemon() {
		if time.Now().After(giveUp) {
			return fmt.Errorf("reach the daemon: %w", err)
		}
		time.Sleep(5 * time.Millisecond)
	}
	return conn.Close()
}

func send(o order) (net.Conn, error) {
	if err := ensureDaemon(); err != nil {
		return nil, err
	}
	conn, err := dialDaemon()
	if err == nil {
		_, err = conn.Write(encode(o))
	}
	return conn, err
}

// dispatch has the daemon start a session, and returns its short id.
func dispatch(opts options) (string, error) {
	start, err := opts.start()
	if err != nil {
		return "", err
	}
	conn, err := send(order{Origin: start, Cwd: cwd, Args: workerArgs(opts)})
	if err != nil {
		return "", err
	}
	defer conn.Close()
	_, err = io.Copy(io.Discard, conn) // the daemon hangs up once the worker runs
	return shortID(start.ID), err
}

func pickAndAttach() error {
	fmt.Print("Pick an agent: ")
	var short string
	if _, err := fmt.Scanln(&short); err != nil {
		return err
	}
	return attach(short)
}

// attach joins this terminal to a worker's. The process has no session of its own.
func attach(short string) error {
	conn, err := send(order{Attach: short})
	if err != nil {
		return err
	}
	if err := takeTerminal(); err != nil {
		return err
	}
	defer releaseTerminal()
	go func() {
		defer conn.Close()
		keys := make([]byte, 4096)
		for {
			n, err := os.Stdin.Read(keys)
			if err != nil || keys[0] == detachKey {
				return
			}
			_, _ = conn.Write(keys[:n]) // a lost worker ends the copy below
		}
	}()
	_, _ = io.Copy(os.Stdout, conn) // until either side leaves
	return nil
}
