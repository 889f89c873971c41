package bridge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

const (
	maxCommandBytes = 1 << 20
	// A report carries its payload twice: in base64, and decoded.
	maxEncodedReportBytes = 3 * model.MaxReportBytes
	// Bodies past smallBodyBytes take turns, so that many at once cannot exhaust memory.
	smallBodyBytes = 256 << 10
	maxLargeBodies = 2
)

var statuses = map[bridgeclient.Code]int{
	bridgeclient.CodeBadRequest:     http.StatusBadRequest,
	bridgeclient.CodeUnauthorized:   http.StatusUnauthorized,
	bridgeclient.CodeUnknownSession: http.StatusForbidden,
	bridgeclient.CodeForbidden:      http.StatusForbidden,
	bridgeclient.CodeNotFound:       http.StatusNotFound,
	bridgeclient.CodeUnknownRoute:   http.StatusNotFound,
	bridgeclient.CodeEnded:          http.StatusConflict,
	bridgeclient.CodeConflict:       http.StatusConflict,
	bridgeclient.CodeTooLarge:       http.StatusRequestEntityTooLarge,
	bridgeclient.CodeLimit:          http.StatusTooManyRequests,
	bridgeclient.CodeInternal:       http.StatusInternalServerError,
}

func failure(code bridgeclient.Code, format string, args ...any) error {
	return &bridgeclient.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// asConflict marks an error as the present state's fault rather than the bridge's.
func asConflict(err error) error {
	if err == nil || codeOf(err) != bridgeclient.CodeInternal {
		return err
	}
	return failure(bridgeclient.CodeConflict, "%v", err)
}

func codeOf(err error) bridgeclient.Code {
	if known, ok := errors.AsType[*bridgeclient.Error](err); ok {
		return known.Code
	}
	switch {
	case errors.As(err, new(*model.EndedError)):
		return bridgeclient.CodeEnded
	case errors.As(err, new(*notOwnError)), errors.Is(err, errStale):
		return bridgeclient.CodeUnknownSession
	case errors.Is(err, model.ErrNotFound):
		return bridgeclient.CodeNotFound
	case errors.Is(err, model.ErrInvalid):
		return bridgeclient.CodeBadRequest
	case errors.Is(err, model.ErrConflict):
		return bridgeclient.CodeConflict
	case errors.Is(err, model.ErrLimit):
		return bridgeclient.CodeLimit
	default:
		return bridgeclient.CodeInternal
	}
}

func (serve handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := serve(w, r)
	if errors.Is(err, errClosed) {
		panic(http.ErrAbortHandler) // a dropped connection is what makes clients look for the next bridge
	}
	if err != nil {
		code := codeOf(err)
		_ = writeJSON(w, statuses[code], bridgeclient.Error{Code: code, Message: err.Error()}) // it always encodes
	}
}

// readJSON decodes a request's body, and returns it as it came.
func readJSON[T any](b *bridge, w http.ResponseWriter, r *http.Request, limit int64, into *T) ([]byte, error) {
	tooLarge := failure(bridgeclient.CodeTooLarge, "the body is too large: the limit is %d MiB", min(limit, model.MaxReportBytes)>>20)
	if r.ContentLength > limit {
		return nil, tooLarge
	}
	var body bytes.Buffer
	_, err := io.CopyN(&body, r.Body, smallBodyBytes)
	if err == nil {
		select {
		case b.largeBodies <- struct{}{}:
			defer func() { <-b.largeBodies }()
		case <-time.After(bodyTimeout):
			return nil, failure(bridgeclient.CodeLimit, "the limit of %d large reports at once is reached", maxLargeBodies)
		}
		body.Grow(int(max(r.ContentLength, 0)))
		_, err = io.CopyN(&body, r.Body, limit-smallBodyBytes+1)
	}
	switch {
	case err == nil:
		return nil, tooLarge
	case !errors.Is(err, io.EOF):
		return nil, failure(bridgeclient.CodeBadRequest, "the body did not arrive whole: %v", err)
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Time{}) // the reply may be a long wait
	return body.Bytes(), decodeObject(body.Bytes(), into)
}

func decodeObject[T any](body []byte, into *T) error {
	trimmed := bytes.TrimSpace(body)
	switch {
	case len(trimmed) == 0:
		return failure(bridgeclient.CodeBadRequest, "the body is empty")
	case model.IsTooDeep(trimmed):
		return failure(bridgeclient.CodeBadRequest, "the body is nested too deep: the limit is %d levels", model.MaxReportDepth)
	case trimmed[0] != '{':
		return failure(bridgeclient.CodeBadRequest, "the body is not a JSON object")
	}
	err := json.Unmarshal(trimmed, into)
	if wrongType, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return failure(bridgeclient.CodeBadRequest, "%s cannot be a JSON %s", wrongType.Field, wrongType.Value)
	}
	if err != nil {
		return failure(bridgeclient.CodeBadRequest, "the body is malformed JSON: %v", err)
	}
	return nil
}

// respond sends the reply, unless there is an error to pass on instead.
func respond[T any](w http.ResponseWriter, reply T, err error) error {
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, reply)
}

func noContent(w http.ResponseWriter, err error) error {
	if err == nil {
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writeTimeout))
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

func writeJSON[T any](w http.ResponseWriter, status int, reply T) error {
	text, err := json.Marshal(reply)
	if err != nil {
		return fmt.Errorf("encode the reply: %w", err)
	}
	text = append(text, '\n')
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writeTimeout))
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(text)))
	w.WriteHeader(status)
	_, _ = w.Write(text) // the client has gone, and there is nobody to tell
	return nil
}
