package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/agenttui/agenttui/internal/agent/claude/stream"
	"github.com/agenttui/agenttui/internal/sender/uplink"
	"github.com/agenttui/agenttui/model"
)

const toolName = "approve"

// The tool has no output schema: with one, or with structured content, Claude Code rejects every result.
const toolDefinition = `{
	"name": "` + toolName + `",
	"description": "Asks the user, in the agenttui dashboard, whether a tool call may run. It is for --permission-prompt-tool; calling it directly grants nothing.",
	"inputSchema": {
		"type": "object",
		"properties": {
			"tool_name": {"type": "string", "description": "The tool that needs permission."},
			"input": {"type": "object", "description": "That tool's input."},
			"tool_use_id": {"type": "string", "description": "The id of that tool call."}
		},
		"required": ["tool_name", "input"]
	}
}`

const (
	// progressInterval keeps the client from giving up on a call that looks dead.
	progressInterval = 5 * time.Second
	progressMessage  = "Waiting for an answer in agenttui"
)

// output is what the tool says: a decision, or why there is none.
type output struct {
	text   string
	failed bool
	// confirm is set for a decision, and must be told whether the client was given it.
	confirm func(delivered bool)
}

// approve puts a request to the dashboard, and waits. It returns an error only if ctx ends first.
func approve(ctx context.Context, link *uplink.Link, arguments json.RawMessage, progress func(step int)) (output, error) {
	permission, err := stream.DecodePermission(arguments)
	if err != nil {
		return failure("permission request failed: bad arguments: " + err.Error())
	}
	request := link.Ask(permission.Ask(arguments))
	result, ok := await(ctx, request, progress)
	switch {
	case !ok && errors.Is(context.Cause(ctx), errCancelled):
		request.Close(model.Receipt{Outcome: model.Withdrawn})
		return output{}, errCancelled
	case !ok:
		request.Abandon() // the client has gone, and the bridge can tell whether it died
		return output{}, context.Cause(ctx)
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
	return output{
		text:    string(permission.Decision(result.Ending)),
		confirm: func(delivered bool) { request.Close(model.Receipt{Delivered: delivered}) },
	}, nil
}

// await returns false if the call ends before the request does.
func await(ctx context.Context, request *uplink.Request, progress func(step int)) (uplink.Result, bool) {
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	for step := 1; ; step++ {
		progress(step)
		select {
		case result := <-request.Result():
			return result, true
		case <-ctx.Done():
			return uplink.Result{}, false
		case <-ticker.C:
		}
	}
}

// failure is an error result. It is never a denial, which Claude Code would record as the user's.
func failure(message string) (output, error) {
	return output{text: message, failed: true}, nil
}
