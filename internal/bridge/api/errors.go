package api

import (
	"errors"
	"net/http"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge"
	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

func (serve handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := serve(w, r)
	if errors.Is(err, bridge.ErrClosed) {
		panic(http.ErrAbortHandler) // a dropped connection is what makes clients look for the next bridge
	}
	if err != nil {
		code := codeOf(err)
		_ = writeJSON(w, statusOf(code), bridgeclient.Error{Code: code, Message: err.Error()}) // it always encodes
	}
}

func codeOf(err error) bridgeclient.Code {
	if known, ok := errors.AsType[*bridgeclient.Error](err); ok {
		return known.Code
	}
	switch {
	case errors.As(err, new(*model.EndedError)):
		return bridgeclient.CodeEnded
	case identity.IsNotOwn(err), errors.Is(err, identity.ErrEnded):
		return bridgeclient.CodeUnknownSession
	case errors.Is(err, identity.ErrOverTCP), errors.Is(err, identity.ErrCallerGone), errors.Is(err, bridge.ErrTakenLate):
		return bridgeclient.CodeForbidden
	case errors.Is(err, model.ErrNotFound):
		return bridgeclient.CodeNotFound
	case errors.Is(err, model.ErrInvalid):
		return bridgeclient.CodeBadRequest
	case errors.Is(err, model.ErrConflict):
		return bridgeclient.CodeConflict
	case errors.Is(err, model.ErrLimit), proc.IsOutOfFiles(err):
		return bridgeclient.CodeLimit
	default:
		return bridgeclient.CodeInternal
	}
}

func statusOf(code bridgeclient.Code) int {
	switch code {
	case bridgeclient.CodeBadRequest:
		return http.StatusBadRequest
	case bridgeclient.CodeUnauthorized:
		return http.StatusUnauthorized
	case bridgeclient.CodeUnknownSession, bridgeclient.CodeForbidden:
		return http.StatusForbidden
	case bridgeclient.CodeNotFound, bridgeclient.CodeUnknownRoute:
		return http.StatusNotFound
	case bridgeclient.CodeEnded, bridgeclient.CodeConflict, bridgeclient.CodeNoEdit:
		return http.StatusConflict
	case bridgeclient.CodeTooLarge:
		return http.StatusRequestEntityTooLarge
	case bridgeclient.CodeLimit:
		return http.StatusTooManyRequests
	default:
		return http.StatusInternalServerError
	}
}

// forSenders counts each failure. An operator reads the error that it gets, but a sender shows it to nobody.
func (a *api) forSenders(serve handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		err := serve(w, r)
		if cause, isDrop := causeOf(err); isDrop {
			a.Drops.Count(cause, r.Method+" "+r.URL.Path+": "+err.Error())
		}
		return err
	}
}

func causeOf(err error) (cause model.DropCause, isDrop bool) {
	switch {
	case err == nil, errors.Is(err, bridge.ErrClosed), errors.Is(err, bridge.ErrTakenLate), errors.As(err, new(bridge.CountedError)):
		return "", false
	case identity.IsNotOwn(err):
		return health.UnknownSession, true
	case errors.Is(err, identity.ErrEnded):
		return health.EndedSession, true
	case errors.Is(err, identity.ErrCallerGone):
		return health.SenderGone, true
	case proc.IsOutOfFiles(err):
		return health.OpenFiles, true
	}
	switch codeOf(err) {
	case bridgeclient.CodeForbidden:
		return health.Unauthorized, true
	case bridgeclient.CodeTooLarge:
		return health.TooLarge, true
	case bridgeclient.CodeLimit:
		return health.Limit, true
	case bridgeclient.CodeConflict, bridgeclient.CodeEnded, bridgeclient.CodeNotFound:
		return health.Conflict, true
	case bridgeclient.CodeInternal:
		return health.Journal, true
	default:
		return health.NotUnderstood, true
	}
}
