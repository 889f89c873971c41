package api

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

var (
	overTCP    = identity.Caller{Err: identity.ErrOverTCP}
	aScript    = identity.Caller{Chain: []proc.Info{{}}}
	atTerminal = identity.Caller{Chain: []proc.Info{{Terminal: 1}}}
)

func callBy(t *testing.T, caller identity.Caller, host string, headers ...string) *http.Request {
	r := httptest.NewRequestWithContext(context.WithValue(t.Context(), callerKey{}, caller), http.MethodGet, "http://"+host+"/", nil)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	return r
}

func TestAccessNeedsTheSecretAndNoBrowser(t *testing.T) {
	t.Parallel()
	const authorization, right = "Authorization", "Bearer secret"
	for name, test := range map[string]struct {
		call *http.Request
		want bridgeclient.Code
	}{
		"the socket":     {callBy(t, aScript, "bridge", authorization, right), ""},
		"loopback":       {callBy(t, overTCP, "[::1]:7437", authorization, right), ""},
		"no secret":      {callBy(t, aScript, "bridge"), bridgeclient.CodeUnauthorized},
		"an old secret":  {callBy(t, aScript, "bridge", authorization, "Bearer old"), bridgeclient.CodeUnauthorized},
		"a page":         {callBy(t, overTCP, "localhost", authorization, right, "Origin", "null"), bridgeclient.CodeForbidden},
		"a foreign name": {callBy(t, overTCP, "rebound.example", authorization, right), bridgeclient.CodeForbidden},
	} {
		if err := checkAccess(test.call, "secret"); (err == nil) != (test.want == "") || (err != nil && codeOf(err) != test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
}

func TestOnlyACallerWithATerminalIsTheUser(t *testing.T) {
	t.Parallel()
	const actor, user = bridgeclient.HeaderActor, string(model.ActorUser)
	for name, test := range map[string]struct {
		call *http.Request
		want model.Actor
	}{
		"at a terminal":   {callBy(t, atTerminal, "bridge", actor, user), model.ActorUser},
		"not claiming it": {callBy(t, atTerminal, "bridge"), model.ActorScript},
		"with none":       {callBy(t, aScript, "bridge", actor, user), model.ActorScript},
		"through a relay": {callBy(t, aScript, "bridge", actor, user, bridgeclient.HeaderRelayed, "1"), model.ActorUser},
		"over TCP":        {callBy(t, overTCP, "localhost", actor, user, bridgeclient.HeaderRelayed, "1"), model.ActorScript},
	} {
		if got := operatorOf(test.call).Actor; got != test.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
