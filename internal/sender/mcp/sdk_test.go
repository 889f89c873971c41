package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agenttui/agenttui/internal/sender/fakebridge"
	"github.com/agenttui/agenttui/internal/sender/uplink"
	"github.com/agenttui/agenttui/internal/sys/version"
	"github.com/agenttui/agenttui/model"
)

type server func(ctx context.Context, link *uplink.Link, in io.Reader, out io.Writer) error

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// serveWithSDK puts our tool behind the SDK's server, as earlier releases did.
func serveWithSDK(ctx context.Context, link *uplink.Link, in io.Reader, out io.Writer) error {
	var tool sdk.Tool
	if err := json.Unmarshal([]byte(toolDefinition), &tool); err != nil {
		return err
	}
	tools := sdk.NewServer(&sdk.Implementation{Name: "agenttui", Version: version.String()}, nil)
	tools.AddTool(&tool, func(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		said, err := approve(ctx, link, call.Params.Arguments, func(step int) {
			if token := call.Params.GetProgressToken(); token != nil {
				_ = call.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: float64(step), Message: progressMessage})
			}
		})
		if err != nil {
			return nil, err
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: said.text}}, IsError: said.failed}, nil
	})
	return tools.Run(ctx, &sdk.IOTransport{Reader: io.NopCloser(in), Writer: unclosed{out}, MaxLineLength: -1})
}

// client talks to a server in this process, and keeps all that it hears.
type client struct {
	t      *testing.T
	bridge *fakebridge.Bridge
	input  *io.PipeWriter
	output *io.PipeReader
	lines  chan any
	ended  chan error
	heard  []any
}

func connect(t *testing.T, serve server) *client {
	t.Helper()
	in, input := io.Pipe()
	output, out := io.Pipe()
	c := &client{t: t, bridge: fakebridge.Start(t), input: input, output: output, lines: make(chan any, 100), ended: make(chan error, 1)}
	link := openLink(Options{Home: c.bridge.Home, Session: "s-1", Warnings: os.Stderr})
	t.Cleanup(func() {
		input.Close()
		link.Close()
	})
	go func() {
		c.ended <- serve(t.Context(), link, in, out)
		out.Close()
		in.Close()
	}()
	go func() {
		defer close(c.lines)
		for decoder := json.NewDecoder(output); ; {
			var line any
			if decoder.Decode(&line) != nil {
				return
			}
			if keep(line) {
				c.lines <- line
			}
		}
	}()
	return c
}

// keep takes the wording out of errors, and refuses the later progress that a slow machine would add.
func keep(line any) bool {
	if batch, ok := line.([]any); ok {
		for _, reply := range batch {
			keep(reply)
		}
	}
	fields, _ := line.(map[string]any)
	if failure, ok := fields["error"].(map[string]any); ok {
		failure["message"] = failure["message"] != ""
	}
	params, _ := fields["params"].(map[string]any)
	step, _ := params["progress"].(float64)
	return step <= 1
}

func (c *client) send(line string) {
	c.t.Helper()
	if _, err := io.WriteString(c.input, line+"\n"); err != nil {
		c.t.Fatalf("send %.80s: %v", line, err)
	}
}

func (c *client) hear() {
	c.t.Helper()
	line := fakebridge.Next(c.t, c.lines)
	if line == nil {
		c.t.Fatalf("the server ended after %v", c.heard)
	}
	c.heard = append(c.heard, line)
}

// ask sends each line, and waits for one in return.
func (c *client) ask(lines ...string) {
	c.t.Helper()
	for _, line := range lines {
		c.send(line)
		c.hear()
	}
}

func (c *client) greet(version protocolVersion) {
	c.t.Helper()
	c.ask(initialize(version))
	c.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
}

// open sends a call of the tool, and returns its request.
func (c *client) open(line string) model.RequestID {
	c.t.Helper()
	c.send(line)
	return c.bridge.NextRequest().Resumes
}

func (c *client) end(id model.RequestID, outcome model.Outcome) {
	c.bridge.End(id, model.Ending{Outcome: outcome, Actor: model.ActorUser})
}

// leave ends the input, and returns all that was heard and whether the server failed.
func (c *client) leave() []any {
	c.t.Helper()
	c.input.Close()
	err := fakebridge.Next(c.t, c.ended)
	for line := range c.lines {
		c.heard = append(c.heard, line)
	}
	return append(c.heard, fmt.Sprint("failed: ", err != nil))
}

func request(id any, method string, params ...string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%#v,"method":%q,"params":{%s}}`, id, method, strings.Join(params, ","))
}

func initialize(version protocolVersion) string {
	return request(0, "initialize", fmt.Sprintf(`"protocolVersion":%q,"capabilities":{"roots":{}},"clientInfo":{"name":"test","version":"1"}`, version))
}

func stateless(version protocolVersion, more string) string {
	return fmt.Sprintf(`"_meta":{"io.modelcontextprotocol/protocolVersion":%q,"io.modelcontextprotocol/clientCapabilities":{}%s}`, version, more)
}

func cancellation(id string) string {
	return `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":` + id + `}}`
}

func bash(command string) string {
	return fmt.Sprintf(`"name":"approve","arguments":{"tool_name":"Bash","input":{"command":%q}}`, command)
}

// askEverything calls each method of the protocol that is answered at once, and some that it lacks.
func askEverything(c *client, meta string) {
	for _, method := range []string{
		"ping", "server/discover", "tools/list", "prompts/list", "resources/list", "resources/templates/list", "tasks/list", "",
	} {
		c.ask(request(method, method, meta))
	}
	c.ask(
		request(1, "logging/setLevel", meta, `"level":"debug"`),
		request(2, "tools/list", meta, `"cursor":"next"`),
		request(3, "tools/list", meta, `"cursor":null`),
		request(4, "tools/call", meta, `"name":"other"`),
		request(5, "tools/call", meta, `"name":7`),
		request(6, "tools/call", meta, `"name":"approve"`),
		request(7, "tools/call", meta, `"name":"approve","arguments":{"tool_name":7}`),
		request(8, "prompts/get", meta, `"name":"other"`),
		request(9, "resources/read", meta, `"uri":"file:///a"`),
		request(10, "resources/subscribe", meta, `"uri":"file:///a"`),
		request(11, "resources/unsubscribe", meta, `"uri":"file:///a"`),
		request(12, "completion/complete", meta, `"ref":{"type":"ref/prompt","name":"a"},"argument":{"name":"b","value":""}`),
		request(13, "subscriptions/listen", meta),
	)
	c.ask(request(14, "subscriptions/listen", meta, `"notifications":{"promptsListChanged":true}`))
	c.hear()
	c.ask(request(15, "subscriptions/listen", meta, `"notifications":{"toolsListChanged":true}`), request(16, "tools/list", meta), cancellation("15"))
	for _, outcome := range []model.Outcome{model.Approved, model.Denied, model.Expired} {
		c.end(c.open(request(string(outcome), "tools/call", meta, bash("make <in && echo é"))), outcome)
		c.hear()
	}
}

func exchanges() map[string]func(*client) {
	all := map[string]func(*client){
		"no input": func(*client) {},
		"stateless": func(c *client) {
			askEverything(c, stateless(firstStateless, ""))
			c.ask(request(1, "initialize", stateless(firstStateless, "")), initialize(lastStateful), request(2, "tools/list"))
		},
		"stateless with no discovery": func(c *client) {
			id := c.open(request(1, "tools/call", stateless(firstStateless, `,"progressToken":"p"`), bash("make")))
			c.hear()
			c.end(id, model.Approved)
			c.hear()
		},
		"a discovery that fails, and then a greeting": func(c *client) {
			c.ask(request(1, "server/discover"), request(2, "server/discover", stateless("2099-01-01", "")), request(3, "server/discover", stateless(lastStateful, "")))
			c.ask(request(4, "server/discover", `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}`), initialize(lastStateful))
		},
		"out of turn": func(c *client) {
			c.ask(request(1, "tools/list"), request(2, "tools/call", bash("make")), request(3, "other"), request(4, "ping"))
			c.ask(`{"jsonrpc":"2.0","id":5,"method":"initialize"}`, initialize(lastStateful), request(6, "tools/list"), initialize(lastStateful))
		},
		"a client that does not wait": func(c *client) {
			c.ask(initialize(lastStateful) + "\n" + request(1, "tools/list"))
			c.hear()
		},
		"odd messages": func(c *client) {
			c.greet(lastStateful)
			for _, ignored := range []string{
				"", `{"jsonrpc":"2.0","id":9,"result":{}}`, `{"jsonrpc":"2.0","method":"other"}`, `{"jsonrpc":"2.0","id":null,"method":"ping"}`,
				`{"jsonrpc":"2.0","method":"tools/call","params":{` + bash("make") + `}}`,
				`{"jsonrpc":"2.0","method":"notifications/cancelled"}`, cancellation("99"), cancellation("{}"),
			} {
				c.send(ignored)
			}
			c.ask("{\n\"jsonrpc\": \"2.0\",\n\"id\": 1.0,\n\"method\": \"ping\"\n}\r", request(-2, "ping"), request("", "ping"), request("<é>", "ping"))
			c.ask(`{"jsonrpc":"2.0","id":3,"method":"tools/list","params":null}`, `{"jsonrpc":"2.0","id":4,"method":"tools/list","params":[]}`)
			c.ask(`{"jsonrpc":"2.0","id":5,"method":"tools/call"}`, `{"jsonrpc":"2.0","id":6,"method":"other","params":[1]}`)
		},
		"calls side by side": func(c *client) {
			c.greet(lastStateful)
			first := c.open(request(1, "tools/call", `"_meta":{"progressToken":7}`, bash("make")))
			c.hear()
			second := c.open(request("1", "tools/call", `"_meta":{"progressToken":null}`, bash("make test")))
			c.open(request(3, "tools/call", bash("make clean")))
			c.send(request(1, "ping")) // its id is in use
			c.ask(request(4, "ping"), cancellation("3"))
			c.end(second, model.Denied)
			c.hear()
			c.end(first, model.Approved)
			c.hear()
			c.ask(request(1, "ping"))
		},
		"a batch": func(c *client) {
			c.greet("2025-03-26")
			c.ask("[" + request(1, "ping") + "]")
			c.end(c.open("["+request(2, "tools/call", bash("make"))+","+request(3, "tools/list")+","+request(4, "other")+"]"), model.Approved)
			c.hear()
		},
		"a huge line": func(c *client) { // a scenario sends one over the limit on requests
			c.greet(lastStateful)
			c.ask(request(1, "ping", `"padding":"`+strings.Repeat("x", 1<<20)+`"`), request(2, "ping"))
		},
		"the input ends during a call": func(c *client) {
			c.greet(lastStateful)
			c.open(request(1, "tools/call", bash("make")))
		},
	}
	for _, version := range append(sdk.SupportedProtocolVersions(), "2099-01-01", "2024-10-07", "") {
		all["greeted with "+version] = func(c *client) {
			if c.greet(protocolVersion(version)); protocolVersion(version) < firstStateless {
				askEverything(c, `"_meta":{"claudecode/toolUseId":"t"}`)
			}
		}
	}
	for _, bad := range []string{
		"hello", `{"jsonrpc":"2.0","id":2`, "7", "null", "{}", "[]", "[7]", `{"jsonrpc":"2.0"}`, `{"jsonrpc":"1.0","id":2,"method":"ping"}`,
		`{"jsonrpc":"2.0","id":{},"method":"ping"}`, `{"jsonrpc":"2.0","id":2,"method":7}`,
	} {
		all["bad line "+bad] = func(c *client) {
			c.greet("2025-03-26")
			c.open(request(1, "tools/call", bash("make")))
			c.send(bad)
		}
	}
	return all
}

func TestRepliesAreThoseOfTheSDKsServer(t *testing.T) {
	t.Parallel()
	for name, play := range exchanges() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			theirs, ours := connect(t, serveWithSDK), connect(t, serve)
			play(theirs)
			play(ours)
			if diff := cmp.Diff(theirs.leave(), ours.leave()); diff != "" {
				t.Errorf("(-the SDK's +ours)\n%s", diff)
			}
		})
	}
}

// The SDK ends the session at a batch in a later version, and never answers one that holds a notification.
func TestADecisionInABatchIsConfirmedOnlyOnceTheBatchIsWritten(t *testing.T) {
	t.Parallel()
	for name, delivered := range map[string]bool{"written": true, "never written": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := connect(t, serve)
			c.greet(lastStateful)
			listen := request(2, "subscriptions/listen", `"notifications":{"toolsListChanged":true}`)
			c.end(c.open("["+request(1, "tools/call", bash("make"))+","+listen+","+cancellation("9")+"]"), model.Approved)
			c.hear()
			if !delivered {
				c.output.Close()
			}
			c.send(cancellation("2"))
			wantReceipt(t, c.bridge, model.Receipt{Delivered: delivered})
		})
	}
}

func TestADecisionThatCannotBeWrittenIsNotConfirmed(t *testing.T) {
	t.Parallel()
	c := connect(t, serve)
	c.greet(lastStateful)
	id := c.open(request(1, "tools/call", bash("make")))
	c.output.Close()
	c.end(id, model.Approved)
	wantReceipt(t, c.bridge, model.Receipt{})
	if err := fakebridge.Next(t, c.ended); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("the server ended with %v", err)
	}
}

func TestAReplyThatComesAfterItsCancellationIsNotConfirmed(t *testing.T) {
	t.Parallel()
	confirmed := make(chan bool, 1)
	c := connect(t, func(ctx context.Context, _ *uplink.Link, in io.Reader, out io.Writer) error {
		return newConn(out).serve(ctx, in, func(message) task {
			return func(ctx context.Context) reply {
				<-ctx.Done()
				return reply{Result: "late", confirm: func(delivered bool) { confirmed <- delivered }}
			}
		})
	})
	c.send(request(1, "tools/call"))
	c.ask(cancellation("1"))
	if fakebridge.Next(t, confirmed) {
		t.Error("the reply counts as delivered")
	}
}
