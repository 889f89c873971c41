package scene

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
)

// Request is a call to the scene's bridge that curl makes, as a shim would.
type Request struct {
	Path string
	// Body makes it a POST, even when it points to nothing.
	Body *string
	// Secret replaces the bridge's own. If it points to nothing, none is sent.
	Secret  *string
	Headers []string
	// TCP uses the loopback port rather than the socket.
	TCP bool
	// From is the agent that curl runs below, if any.
	From *Claude
}

// Response is the bridge's reply.
type Response struct {
	Status int
	Body   string

	scene *Scene
}

// Curl makes a call. Without curl the test is skipped.
func (s *Scene) Curl(request Request) Response {
	s.tb.Helper()
	endpoint := s.Endpoint()
	argv := []string{Tool(s.tb, "curl"), "-q", "-sS", "-w", "\n%{http_code}"}
	if request.TCP {
		argv = append(argv, "--url", endpoint.URL+request.Path)
	} else {
		argv = append(argv, "--unix-socket", endpoint.Socket, "--url", "http://bridge"+request.Path)
	}
	if request.Secret != nil {
		endpoint.Secret = *request.Secret
	}
	if endpoint.Secret != "" {
		argv = append(argv, "-H", "Authorization: Bearer "+endpoint.Secret)
	}
	for _, header := range request.Headers {
		argv = append(argv, "-H", header)
	}
	if request.Body != nil {
		path := filepath.Join(s.Dir, fmt.Sprint("body", s.next()))
		s.WriteFile(path, *request.Body)
		argv = append(argv, "--data-binary", "@"+path)
	}

	var output steer.Output
	if request.From != nil {
		output = request.From.Shell(shellquote.Line(argv...))
	} else {
		output = s.Run(argv...)
	}
	s.check(Unless(output.Code == 0, "curl %s: %+v", request.Path, output))
	cut := strings.LastIndexByte(output.Stdout, '\n')
	status, err := strconv.Atoi(output.Stdout[cut+1:])
	s.check(err)
	return Response{Status: status, Body: output.Stdout[:cut], scene: s}
}

// WantStatus checks the status, and that a refusal has a code and a message.
func (r Response) WantStatus(status int) Response {
	r.scene.tb.Helper()
	r.scene.check(Unless(r.Status == status, "want status %d, have %d %s", status, r.Status, r.Body))
	if status >= 400 {
		var refusal bridgeclient.Error
		err := json.Unmarshal([]byte(r.Body), &refusal)
		r.scene.check(Unless(err == nil && refusal.Code != "" && refusal.Message != "", "want a code and a message, have %q", r.Body))
	}
	return r
}

// WantBody checks that the body holds this text.
func (r Response) WantBody(text string) Response {
	r.scene.tb.Helper()
	r.scene.check(Unless(strings.Contains(r.Body, text), "want %q in the reply, have %d %s", text, r.Status, r.Body))
	return r
}
