package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
)

const rpcVersion = "2.0"

// message is a JSON-RPC message from the client. One with a method and an id is a call.
type message struct {
	Version string          `json:"jsonrpc"`
	ID      callID          `json:"id"`
	Method  *string         `json:"method"`
	Params  json.RawMessage `json:"params"`
}

// decodeMessages reads one message, or a batch of them.
func decodeMessages(raw json.RawMessage) (messages []message, isBatch bool, err error) {
	if isBatch = raw[0] == '['; isBatch {
		err = json.Unmarshal(raw, &messages)
	} else {
		messages = make([]message, 1)
		err = json.Unmarshal(raw, &messages[0])
	}
	if err != nil {
		return nil, false, fmt.Errorf("read a message: %w", err)
	}
	if len(messages) == 0 {
		return nil, false, errors.New("a batch is empty")
	}
	for _, m := range messages {
		if m.Version != rpcVersion {
			return nil, false, fmt.Errorf("a message is not JSON-RPC %s: its version is %q", rpcVersion, m.Version)
		}
		if m.Method == nil && m.ID == "" {
			return nil, false, errors.New("a message has neither a method nor an id")
		}
	}
	return messages, isBatch, nil
}

// callID is a number or a string as JSON, in one spelling so that it can be a key.
type callID string

func (id callID) MarshalJSON() ([]byte, error) { return []byte(id), nil }

func (id *callID) UnmarshalJSON(data []byte) error {
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return err
	}
	switch value.(type) {
	case nil:
		return nil
	case float64, string:
		spelled, err := json.Marshal(value)
		*id = callID(spelled)
		return err
	default:
		return errors.New("an id is neither a number nor a string")
	}
}

// reply answers a call, with a result or an error.
type reply struct {
	Version string    `json:"jsonrpc"`
	ID      callID    `json:"id"`
	Result  any       `json:"result,omitempty"`
	Error   *rpcError `json:"error,omitempty"`
	// confirm, if set, learns whether the reply was written while the client still wanted it.
	confirm func(delivered bool)
}

type notification struct {
	Version string `json:"jsonrpc"`
	Method  string `json:"method"`
	Params  any    `json:"params"`
}

type rpcError struct {
	Code    errorCode `json:"code"`
	Message string    `json:"message"`
	Data    any       `json:"data,omitempty"`
}

type errorCode int

const (
	codeOther              errorCode = 0
	codeInvalidRequest     errorCode = -32600
	codeMethodNotFound     errorCode = -32601
	codeInvalidParams      errorCode = -32602
	codeUnsupportedVersion errorCode = -32022
)

func errorf(code errorCode, format string, args ...any) *rpcError {
	return &rpcError{Code: code, Message: fmt.Sprintf(format, args...)}
}

func methodNotFound(method string) *rpcError {
	return errorf(codeMethodNotFound, "method not found: %q", method)
}
