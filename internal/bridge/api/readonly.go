package api

import (
	"context"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge"
	"github.com/agenttui/agenttui/internal/bridge/identity"
)

// WithReader takes the place of [WithCaller] for a connection that may only read, and says why.
func WithReader(ctx context.Context, why string) context.Context {
	return context.WithValue(ctx, callerKey{}, identity.Caller{Err: bridge.Refuse(bridgeclient.CodeForbidden, "%s", why)})
}
