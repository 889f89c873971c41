// Package mcp is the permission prompt tool, by which a headless Claude
// Code run is approved from the dashboard.
//
// It does not link the MCP SDK. Every hook starts this same program, and would pay
// for the initialisers of the SDK and of what it brings: gob, JSON Schema, URI
// templates and a second JSON library, the last even with its jsonrpc package alone.
// One tool needs little of the protocol, and a test holds our replies to the SDK's.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/agenttui/agenttui/internal/agent/claude/stream"
	"github.com/agenttui/agenttui/internal/sender/uplink"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// Options say where requests go.
type Options struct {
	Home home.Home
	// Session is used only if the bridge knows no session of the agent's process.
	Session  model.SessionID
	Warnings io.Writer
}

// Serve answers the client on standard input and output until it leaves.
func Serve(ctx context.Context, options Options) error {
	link := openLink(options)
	defer link.Close()
	if err := serve(ctx, link, os.Stdin, os.Stdout); err != nil {
		return fmt.Errorf("serve MCP: %w", err)
	}
	return nil
}

func openLink(options Options) *uplink.Link {
	return uplink.Open(uplink.Options{
		Home:     options.Home,
		Route:    model.RouteMCP,
		Session:  model.SessionKey{Agent: stream.Agent, ID: options.Session},
		Edits:    stream.Edits,
		Warnings: options.Warnings,
	})
}

func serve(ctx context.Context, link *uplink.Link, in io.Reader, out io.Writer) error {
	client := newConn(out)
	s := &session{client: client, link: link}
	if err := client.serve(ctx, in, s.accept); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}
