package api

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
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

func TestOnThePageOnlyADeviceIsTheUser(t *testing.T) {
	t.Parallel()
	const actor, via, device = bridgeclient.HeaderActor, bridgeclient.HeaderVia, bridgeclient.HeaderDevice
	script := model.Operator{Actor: model.ActorScript, Via: model.ViaWeb}
	for name, test := range map[string]struct {
		call *http.Request
		want model.Operator
	}{
		"with no terminal": {
			callBy(t, aScript, "bridge", actor, "user", via, "web", device, "Zo%C3%AB%27s%20a+b"),
			model.Operator{Actor: model.ActorUser, Via: model.ViaWeb, Device: "Zoë's a+b"},
		},
		"no device, at a terminal":   {callBy(t, atTerminal, "bridge", actor, "user", via, "web"), script},
		"no device, through a relay": {callBy(t, aScript, "bridge", actor, "user", via, "web", bridgeclient.HeaderRelayed, "1"), script},
		"not claiming it":            {callBy(t, aScript, "bridge", via, "web", device, "Pixel"), script},
		"by another means": {
			callBy(t, aScript, "bridge", actor, "user", via, "command", device, "Pixel"),
			model.Operator{Actor: model.ActorScript, Via: model.ViaCommand},
		},
		"over TCP": {
			callBy(t, overTCP, "localhost", actor, "user", via, "web", device, "Pixel"),
			model.Operator{Actor: model.ActorScript, Via: model.ViaAPI},
		},
	} {
		if got := operatorOf(test.call); got != test.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestADeviceHasAShortNameInUTF8(t *testing.T) {
	t.Parallel()
	longest := strings.Repeat("x", maxDeviceBytes)
	for header, isGood := range map[string]bool{"": true, longest: true, longest + "x": false, "100%": false, "%ff": false} {
		if _, err := deviceOf(callBy(t, aScript, "bridge", bridgeclient.HeaderDevice, header)); (err == nil) != isGood {
			t.Errorf("%q: got %v", header, err)
		}
	}
}

func TestAPageIsAWebAddressWithNoCredential(t *testing.T) {
	t.Parallel()
	for address, isGood := range map[string]bool{
		"http://127.0.0.1:7438": true, "https://desk.example/agents/": true,
		"desk.example": false, "https://": false, "javascript:alert(1)": false, "file:///notes": false, "https://me:hush@desk.example": false,
		"https://desk.example/\n": false, "https://desk.example/" + strings.Repeat("x", maxPageBytes): false,
	} {
		if err := checkPage(address); (err == nil) != isGood {
			t.Errorf("%.40q: got %v", address, err)
		}
	}
}
