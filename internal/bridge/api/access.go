package api

import (
	"context"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/model"
)

const maxDeviceBytes = 256

type callerKey struct{}

// WithCaller identifies a connection's caller as it is accepted, before anything can keep it waiting.
func WithCaller(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, callerKey{}, identity.Identify(conn))
}

func callerOf(r *http.Request) identity.Caller {
	if caller, ok := r.Context().Value(callerKey{}).(identity.Caller); ok {
		return caller
	}
	return identity.Caller{Err: identity.ErrOverTCP} // the least access that there is
}

// checkAccess is the first check, made on every route.
func checkAccess(r *http.Request, secret string) error {
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	overTCP := callerOf(r).IsOverTCP()
	switch {
	case !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(given), []byte(secret)) != 1:
		return bridge.Refuse(bridgeclient.CodeUnauthorized, "send `Authorization: Bearer SECRET`, with the secret now in endpoint.json")
	case overTCP && len(r.Header.Values("Origin")) > 0:
		return bridge.Refuse(bridgeclient.CodeForbidden, "a request with an Origin header comes from a browser, and is refused")
	case overTCP && !isLoopback(r.Host):
		return bridge.Refuse(bridgeclient.CodeForbidden, "the Host header must name the loopback address")
	default:
		return nil
	}
}

func isLoopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	address, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return host == "localhost" || (err == nil && address.IsLoopback())
}

// deviceOf returns the device that a call names, if any.
func deviceOf(r *http.Request) (string, error) {
	device, err := url.PathUnescape(r.Header.Get(bridgeclient.HeaderDevice))
	if err != nil || !utf8.ValidString(device) || len(device) > maxDeviceBytes {
		return "", bridge.Refuse(bridgeclient.CodeBadRequest,
			"the %s header must be a name of at most %d bytes, in percent-encoded UTF-8", bridgeclient.HeaderDevice, maxDeviceBytes)
	}
	return device, nil
}

// operatorOf says who the caller counts as. Only a process with a terminal can be the
// user, or one that serves the phone page to a device, which was paired at a terminal.
func operatorOf(r *http.Request) model.Operator {
	operator, caller := model.Operator{Actor: model.ActorScript, Via: model.ViaAPI}, callerOf(r)
	if caller.Err != nil {
		return operator
	}
	if via := model.Via(r.Header.Get(bridgeclient.HeaderVia)); via == model.ViaDashboard || via == model.ViaCommand || via == model.ViaWeb {
		operator.Via = via
	}
	if model.Actor(r.Header.Get(bridgeclient.HeaderActor)) != model.ActorUser {
		return operator
	}
	isUser := caller.Self().Terminal != 0 || r.Header.Get(bridgeclient.HeaderRelayed) != ""
	if operator.Via == model.ViaWeb {
		operator.Device, _ = deviceOf(r) // a call with a bad name has been refused
		isUser = operator.Device != ""
	}
	if isUser {
		operator.Actor = model.ActorUser
	}
	return operator
}

func (a *api) forOperators(serve handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if err := a.Service.CheckOperator(callerOf(r)); err != nil {
			return err
		}
		return serve(w, r)
	}
}
