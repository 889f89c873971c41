package mcp

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/agenttui/agenttui/internal/sender/uplink"
)

const (
	methodInitialize = "initialize"
	methodDiscover   = "server/discover"
	methodPing       = "ping"
	methodSetLevel   = "logging/setLevel"
)

// session answers the methods of MCP for one client.
type session struct {
	client *conn
	link   *uplink.Link
	// greeted is set by initialize or by a stateless call. Only accept uses it.
	greeted bool
}

func (s *session) accept(m message) task {
	c := decodeCall(m)
	if refusal := s.admit(c); refusal != nil {
		return func(context.Context) reply { return reply{Error: refusal} }
	}
	return func(ctx context.Context) reply { return s.answer(ctx, c) }
}

// admit checks that a call belongs to its version of the protocol, and comes in its turn.
func (s *session) admit(c call) *rpcError {
	switch {
	case c.isStateless():
		return s.admitStateless(c)
	case c.method == methodDiscover:
		return methodNotFound(c.method)
	case c.method == methodPing, c.method == methodSetLevel:
	case c.method != methodInitialize && !s.greeted:
		return errorf(codeOther, "%q came before %q", c.method, methodInitialize)
	case c.method == methodInitialize && s.greeted:
		return errorf(codeOther, "%q came twice", c.method)
	case c.method == methodInitialize:
		s.greeted = c.checkParams() == nil
	}
	return nil
}

func (s *session) admitStateless(c call) *rpcError {
	switch asked := c.Meta.Version; {
	case c.Meta.Capabilities == nil:
		return errorf(codeInvalidParams, "_meta lacks the client's capabilities")
	case !slices.Contains(versions(), asked):
		return &rpcError{codeUnsupportedVersion, "unsupported protocol version", versionMismatch{versions(), asked}}
	case c.method == methodInitialize, c.method == methodPing, c.method == methodSetLevel:
		return methodNotFound(c.method)
	}
	s.greeted = true
	return nil
}

func (s *session) answer(ctx context.Context, c call) reply {
	if err := c.checkParams(); err != nil {
		return reply{Error: err}
	}
	switch c.method {
	case methodInitialize:
		return reply{Result: greeting{negotiate(c.Version), json.RawMessage(capabilities), identity()}}
	case methodDiscover:
		return reply{Result: discovery{c.cacheable(), versions(), json.RawMessage(capabilities)}}
	case methodPing, methodSetLevel: // nothing is ever logged, at any level
		return reply{Result: struct{}{}}
	case "tools/call":
		return s.callTool(ctx, c)
	case "subscriptions/listen":
		return s.listen(ctx, c)
	case "tools/list":
		return list(c, listing{Tools: []json.RawMessage{json.RawMessage(toolDefinition)}})
	// Some clients ask for prompts and resources though none are offered.
	case "prompts/list":
		return list(c, listing{Prompts: []struct{}{}})
	case "resources/list":
		return list(c, listing{Resources: []struct{}{}})
	case "resources/templates/list":
		return list(c, listing{Templates: []struct{}{}})
	case "prompts/get":
		return reply{Error: errorf(codeInvalidParams, "unknown prompt %q", c.Name)}
	case "resources/read":
		return reply{Error: &rpcError{codeInvalidParams, "unknown resource", resource{c.URI}}}
	default:
		return reply{Error: methodNotFound(c.method)}
	}
}

func list(c call, page listing) reply {
	if c.Cursor != "" {
		return reply{Error: errorf(codeInvalidParams, "unknown cursor %q", c.Cursor)}
	}
	page.cacheable = c.cacheable()
	return reply{Result: page}
}

func (s *session) callTool(ctx context.Context, c call) reply {
	if c.Name != toolName {
		return reply{Error: errorf(codeInvalidParams, "unknown tool %q", c.Name)}
	}
	said, err := approve(ctx, s.link, c.Arguments, func(step int) {
		if token := c.Meta.ProgressToken; token != nil {
			s.client.notify(ctx, "notifications/progress", progress{*token, step, progressMessage}) // a failed write ends ctx
		}
	})
	if err != nil {
		return reply{Error: errorf(codeOther, "%v", err)}
	}
	return reply{Result: toolResult{c.stamp(), []textBlock{{"text", said.text}}, said.failed}, confirm: said.confirm}
}

// listen keeps a subscription to the list of tools until the client ends it. That list never changes.
func (s *session) listen(ctx context.Context, c call) reply {
	if c.Notifications == nil {
		return reply{Error: errorf(codeInvalidParams, "%s names no notifications", c.method)}
	}
	s.client.notify(ctx, "notifications/subscriptions/acknowledged", acknowledgement{resultMeta{Subscription: c.id}, *c.Notifications})
	if c.Notifications.ToolsChanged {
		<-ctx.Done()
	}
	result := c.stamp()
	result.Meta.Subscription = c.id
	return reply{Result: result}
}
