package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge"
	"github.com/agenttui/agenttui/model"
)

const (
	maxCommandBytes = 1 << 20
	// A report carries its payload twice: in base64, and decoded.
	maxEncodedReportBytes = 3 * model.MaxReportBytes
	// Bodies past smallBodyBytes take turns, so that many at once cannot exhaust memory.
	smallBodyBytes = 256 << 10
	maxLargeBodies = 2
	// releaseAfterBytes is the size of a body after which memory is given back at once, before the next step adds its own copies.
	releaseAfterBytes = 1 << 20
)

// bodies reads the bodies of calls.
type bodies struct{ largeTurns chan struct{} }

func newBodies() *bodies { return &bodies{largeTurns: make(chan struct{}, maxLargeBodies)} }

// read hands a whole body to use, during its turn if it is large.
func (b *bodies) read(w http.ResponseWriter, r *http.Request, limit int64, use func([]byte) error) error {
	tooLarge := func() error {
		return bridge.Refuse(bridgeclient.CodeTooLarge, "the body is too large: the limit is %d MiB", min(limit, model.MaxReportBytes)>>20)
	}
	if r.ContentLength > limit {
		return tooLarge()
	}
	var body bytes.Buffer
	_, err := io.CopyN(&body, r.Body, smallBodyBytes)
	if err == nil {
		select {
		case b.largeTurns <- struct{}{}:
			defer func() { <-b.largeTurns }()
		case <-time.After(bodyTimeout):
			return bridge.Refuse(bridgeclient.CodeLimit, "the limit of %d large reports at once is reached", maxLargeBodies)
		}
		body.Grow(int(max(r.ContentLength, 0)))
		_, err = io.CopyN(&body, r.Body, limit-smallBodyBytes+1)
	}
	switch {
	case err == nil:
		return tooLarge()
	case !errors.Is(err, io.EOF):
		return bridge.Refuse(bridgeclient.CodeBadRequest, "the body did not arrive whole: %v", err)
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Time{}) // the reply may be a long wait
	return use(body.Bytes())
}

// decode reads a body that is one JSON object.
func decode[T any](b *bodies, w http.ResponseWriter, r *http.Request, limit int64) (decoded T, err error) {
	err = b.read(w, r, limit, func(body []byte) error { return decodeObject(body, &decoded) })
	if r.ContentLength > releaseAfterBytes && err == nil {
		debug.FreeOSMemory()
	}
	return decoded, err
}

// decodeExactly is [decode] for a command that must not lose a field. It refuses one that T lacks.
func decodeExactly[T any](b *bodies, w http.ResponseWriter, r *http.Request) (decoded T, err error) {
	err = b.read(w, r, maxCommandBytes, func(body []byte) error {
		if err := decodeObject(body, &decoded); err != nil {
			return err
		}
		strict := json.NewDecoder(bytes.NewReader(body))
		strict.DisallowUnknownFields()
		if err := strict.Decode(new(T)); err != nil {
			return bridge.Refuse(bridgeclient.CodeBadRequest, "the body has more than this bridge knows: %v", err)
		}
		return nil
	})
	return decoded, err
}

func decodeObject[T any](body []byte, into *T) error {
	trimmed := bytes.TrimSpace(body)
	switch {
	case len(trimmed) == 0:
		return bridge.Refuse(bridgeclient.CodeBadRequest, "the body is empty")
	case model.IsTooDeep(trimmed):
		return bridge.Refuse(bridgeclient.CodeBadRequest, "the body is nested too deep: the limit is %d levels", model.MaxReportDepth)
	case trimmed[0] != '{':
		return bridge.Refuse(bridgeclient.CodeBadRequest, "the body is not a JSON object")
	}
	err := json.Unmarshal(trimmed, into)
	if wrongType, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return bridge.Refuse(bridgeclient.CodeBadRequest, "%s cannot be a JSON %s", wrongType.Field, wrongType.Value)
	}
	if err != nil {
		return bridge.Refuse(bridgeclient.CodeBadRequest, "the body is malformed JSON: %v", err)
	}
	return nil
}

func requestIn(r *http.Request) model.RequestID { return model.RequestID(r.PathValue("request")) }

func sessionIn(r *http.Request) model.SessionKey {
	return model.SessionKey{Agent: model.Agent(r.URL.Query().Get("agent")), ID: model.SessionID(r.PathValue("session"))}
}
