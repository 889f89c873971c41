package fakebridge

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/setup/home"
)

const envHome = "FAKEBRIDGE_HOME"

// Main runs a package's tests. In a process from [Bridge.StartSender] it runs
// sender instead, and exits with its status.
func Main(m *testing.M, sender func(home.Home) int) {
	switch {
	case len(os.Args) > 1 && os.Args[1] == "bridge":
		os.Exit(1) // a sender that finds no bridge starts its own program as one
	case os.Getenv(envHome) != "":
		os.Exit(sender(home.At(os.Getenv(envHome))))
	default:
		os.Exit(m.Run())
	}
}

// Peer is the test's end of a conversation in lines, over two pipes.
type Peer struct {
	tb    testing.TB
	input *os.File
	lines chan string
}

// NewPeer returns a peer, and the ends of its pipes that a process is to read and write.
func NewPeer(tb testing.TB) (peer *Peer, reads, writes *os.File) {
	tb.Helper()
	reads, input, err := os.Pipe()
	must(tb, err)
	output, writes, err := os.Pipe()
	must(tb, err)
	tb.Cleanup(func() {
		input.Close()
		output.Close()
	})
	peer = &Peer{tb: tb, input: input, lines: make(chan string, backlog)}
	go func() {
		defer close(peer.lines)
		for scanner := bufio.NewScanner(output); scanner.Scan(); {
			peer.lines <- scanner.Text()
		}
	}()
	return peer, reads, writes
}

// Send writes a line.
func (p *Peer) Send(line string) {
	p.tb.Helper()
	_, err := io.WriteString(p.input, line+"\n")
	must(p.tb, err)
}

// Next waits for a line. It is empty once the process has closed its end.
func (p *Peer) Next() string {
	p.tb.Helper()
	return Next(p.tb, p.lines)
}

// Want checks that the very next line contains all of these.
func (p *Peer) Want(parts ...string) {
	p.tb.Helper()
	line := p.Next()
	for _, part := range parts {
		if !strings.Contains(line, part) {
			p.tb.Fatalf("got %q, want a line with %q", line, part)
		}
	}
}

// HangUp ends the process's input.
func (p *Peer) HangUp() { p.input.Close() }

// StartSender runs the sender that was given to [Main], as a process of its own
// that reports to this bridge. The peer is on its standard input and output.
func (b *Bridge) StartSender(extraFiles ...*os.File) (*Peer, *exec.Cmd) {
	b.tb.Helper()
	program, err := os.Executable()
	must(b.tb, err)
	peer, stdin, stdout := NewPeer(b.tb)
	cmd := exec.CommandContext(b.tb.Context(), program)
	cmd.Env = []string{envHome + "=" + b.Home.Dir, "HOME=" + b.Home.Dir, "PATH=/usr/bin:/bin"}
	cmd.Stdin, cmd.Stdout, cmd.ExtraFiles = stdin, stdout, extraFiles
	must(b.tb, cmd.Start())
	for _, file := range append(extraFiles, stdin, stdout) {
		file.Close()
	}
	b.tb.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	return peer, cmd
}
