// Package mcp is the permission prompt tool, by which a headless Claude
// Code run is approved from the dashboard.
package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agenttui/agenttui/internal/agent/claude/stream"
	"github.com/agenttui/agenttui/internal/sender/uplink"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/sys/version"
	"github.com/agenttui/agenttui/model"
)

// progressInterval keeps the client from giving up on a call that looks dead.
const progressInterval = 5 * time.Second

// The tool has no output schema: with one, or with structured content, Claude Code rejects every result.
const inputSchema = `{
	"type": "object",
	"properties": {
		"tool_name": {"type": "string", "description": "The tool that needs permission."},
		"input": {"type": "object", "description": "That tool's input."},
		"tool_use_id": {"type": "string", "description": "The id of that tool call."}
	},
	"required": ["tool_name", "input"]
}`

// Options say where requests go.
type Options struct {
	Home home.Home
	// Session is used only if the bridge knows no session of the agent's process.
	Session  model.SessionID
	Warnings io.Writer
}

type server struct {
	link      *uplink.Link
	transport *transport
}

// Serve answers the client on standard input and output until it leaves.
func Serve(ctx context.Context, options Options) error {
	s := server{
		// With a limit, one huge call would end the session and fail all later ones.
		transport: newTransport(&mcp.StdioTransport{MaxLineLength: -1}),
		link: uplink.Open(uplink.Options{
			Home:     options.Home,
			Route:    model.RouteMCP,
			Session:  model.SessionKey{Agent: stream.Agent, ID: options.Session},
			Edits:    stream.Edits,
			Warnings: options.Warnings,
		}),
	}
	defer s.link.Close()

	tools := mcp.NewServer(&mcp.Implementation{Name: "agenttui", Version: version.String()}, nil)
	tools.AddTool(&mcp.Tool{
		Name:        "approve",
		Description: "Asks the user, in the agenttui dashboard, whether a tool call may run. It is for --permission-prompt-tool; calling it directly grants nothing.",
		InputSchema: json.RawMessage(inputSchema),
	}, s.approve)
	if err := tools.Run(ctx, s.transport); err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("serve MCP: %w", err)
	}
	return nil
}

func (s server) approve(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	permission, err := stream.DecodePermission(call.Params.Arguments)
	if err != nil {
		return failure("permission request failed: bad arguments: " + err.Error())
	}
	request := s.link.Ask(permission.Ask(call.Params.Arguments))
	result, ok := await(ctx, call, request)
	switch {
	case !ok && errors.Is(context.Cause(ctx), context.Canceled):
		request.Close(model.Receipt{Outcome: model.Withdrawn})
		return nil, ctx.Err()
	case !ok:
		request.Abandon() // the client has gone, and the bridge can tell whether it died
		return nil, context.Cause(ctx)
	case result.Refusal != nil:
		request.Abandon() // a request that the bridge refused is not recorded
		return failure(result.Failure())
	case !result.Outcome.IsDecision():
		receipt := model.Receipt{Outcome: result.SenderOutcome()}
		decision, decided := request.Claim(receipt)
		if !decided {
			request.Close(receipt)
			return failure(result.Failure())
		}
		result.Ending = decision
	}
	s.transport.afterReply(call, func(written bool) {
		request.Close(model.Receipt{Delivered: written && ctx.Err() == nil})
	})
	return text(string(permission.Decision(result.Ending))), nil
}

// await returns false if the call ends before the request does.
func await(ctx context.Context, call *mcp.CallToolRequest, request *uplink.Request) (uplink.Result, bool) {
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	for step := 1.0; ; step++ {
		if token := call.Params.GetProgressToken(); token != nil {
			// A failed write ends ctx.
			_ = call.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
				ProgressToken: token,
				Progress:      step,
				Message:       "Waiting for an answer in agenttui",
			})
		}
		select {
		case result := <-request.Result():
			return result, true
		case <-ctx.Done():
			return uplink.Result{}, false
		case <-ticker.C:
		}
	}
}

func text(body string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: body}}}
}

// failure returns an error result. It is never a denial, which Claude Code would record as the user's.
func failure(message string) (*mcp.CallToolResult, error) {
	result := text(message)
	result.IsError = true
	return result, nil
}
