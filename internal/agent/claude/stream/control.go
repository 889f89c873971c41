package stream

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/agenttui/agenttui/model"
)

// RequestID is the name that one side gives to what it asks of the other.
type RequestID string

// Request is a control request, in either direction, or the cancellation of one.
type Request struct {
	ID RequestID
	// Permission is set when the CLI asks whether it may use a tool.
	Permission *Permission
	// Interrupt is set when the host stops the turn.
	Interrupt bool
}

// DecodeRequest reads a line of [TypeRequest] or [TypeCancel].
func DecodeRequest(line []byte) (Request, bool) {
	var wire struct {
		ID      RequestID `json:"request_id"`
		Request struct {
			Subtype string `json:"subtype"`
			Permission
		} `json:"request"`
	}
	if !decode(line, &wire) || wire.ID == "" {
		return Request{}, false
	}
	request := Request{ID: wire.ID, Interrupt: wire.Request.Subtype == "interrupt"}
	if wire.Request.Subtype == "can_use_tool" {
		request.Permission = &wire.Request.Permission
	}
	return request, true
}

type response struct {
	Subtype  string          `json:"subtype"`
	ID       RequestID       `json:"request_id"`
	Response json.RawMessage `json:"response,omitempty"`
	Error    string          `json:"error,omitempty"`
}

type envelope struct {
	Type     Type      `json:"type"`
	ID       RequestID `json:"request_id,omitempty"`
	Response response  `json:"response,omitzero"`
}

// DecodeResponse reads a line of [TypeResponse], and says what it amounts to
// if it answers a permission request.
func DecodeResponse(line []byte) (RequestID, model.HostAct) {
	var wire envelope
	if !decode(line, &wire) {
		return "", model.HostFailed
	}
	var decision struct {
		Behavior string `json:"behavior"`
	}
	if wire.Response.Subtype == "success" && decode(wire.Response.Response, &decision) {
		switch decision.Behavior {
		case "allow":
			return wire.Response.ID, model.HostAllowed
		case "deny":
			return wire.Response.ID, model.HostDenied
		}
	}
	return wire.Response.ID, model.HostFailed
}

// Answer returns the line that gives the CLI a decision.
func Answer(id RequestID, decision json.RawMessage) []byte {
	return encode(envelope{Type: TypeResponse, Response: response{Subtype: "success", ID: id, Response: decision}})
}

// Failure returns the line that tells the CLI that nobody could answer. Unlike
// a denial or an interrupt, it is not recorded as the user's doing.
func Failure(id RequestID, message string) []byte {
	return encode(envelope{Type: TypeResponse, Response: response{Subtype: "error", ID: id, Error: message}})
}

// Cancel returns the line that tells the host to stop asking.
func Cancel(id RequestID) []byte { return encode(envelope{Type: TypeCancel, ID: id}) }

func encode(message envelope) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(message) // its only raw part was itself encoded
	return line.Bytes()
}

// decode keeps the rest of a line in which some field has changed its type.
func decode[T any](line []byte, into *T) bool {
	err := json.Unmarshal(line, into)
	return err == nil || errors.As(err, new(*json.UnmarshalTypeError))
}
