package scene

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/google/uuid"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agenttui/agenttui/model"
)

// Headless is an agent process with `agenttui mcp` as its child. The MCP SDK's
// own client speaks for it.
type Headless struct {
	*Host
	ID     model.SessionID
	Client *mcp.ClientSession
	// Progress counts the progress notifications so far.
	Progress atomic.Int64
}

// Headless starts such an agent in a project's folder.
func (s *Scene) Headless(project string) *Headless {
	s.tb.Helper()
	id := uuid.NewString()
	h := &Headless{ID: model.SessionID(id)}
	h.Host = s.Host(project, Hosting{Argv: []string{"agenttui", "mcp"}, Env: []string{"CLAUDE_CODE_SESSION_ID=" + id}, AsAgent: true})
	client := mcp.NewClient(&mcp.Implementation{Name: "scene", Version: "1"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { h.Progress.Add(1) },
	})
	var err error
	h.Client, err = client.Connect(s.tb.Context(), &mcp.IOTransport{Reader: h.Conn, Writer: h.Conn}, nil)
	s.check(err)
	return h
}

// Reply is what a call of the tool came to.
type Reply struct {
	// Text is the one text block, and Failed says that it is an error.
	Text   string
	Failed bool
	// Err is set if there was no result, or one that Claude Code would reject.
	Err error
}

// Ask calls `approve` for a command, and does not wait.
func (h *Headless) Ask(ctx context.Context, command string) <-chan Reply {
	id := fmt.Sprint("toolu_", h.scene.next())
	params := &mcp.CallToolParams{Name: "approve", Arguments: map[string]any{
		"tool_name": "Bash", "input": map[string]string{"command": command}, "tool_use_id": id,
	}}
	params.SetProgressToken(id)
	reply := make(chan Reply, 1)
	go func() {
		ctx, cancel := context.WithTimeout(ctx, Patience)
		defer cancel()
		reply <- ReplyOf(h.Client.CallTool(ctx, params))
	}()
	return reply
}

// ReplyOf reads a result as Claude Code does.
func ReplyOf(result *mcp.CallToolResult, err error) Reply {
	if err != nil {
		return Reply{Err: err}
	}
	if len(result.Content) == 1 && result.StructuredContent == nil {
		if block, ok := result.Content[0].(*mcp.TextContent); ok {
			return Reply{Text: block.Text, Failed: result.IsError}
		}
	}
	return Reply{Err: fmt.Errorf("want one text block and nothing else, have %+v", result)}
}
