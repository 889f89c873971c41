package stream

import (
	"bytes"
	"encoding/json"
)

// Type is the kind of a line.
type Type string

// The kinds of line that matter for requests and turns.
const (
	TypeRequest  Type = "control_request"
	TypeResponse Type = "control_response"
	TypeCancel   Type = "control_cancel_request"
	TypeUser     Type = "user"
	TypeSystem   Type = "system"
	TypeResult   Type = "result"
)

// Peek returns the line's type if it is a wanted one, and otherwise nothing.
// Nearly all of a session's bytes are of no interest, so it parses a line only
// when the type is not its first key and a wanted one is mentioned further on.
func Peek(line []byte, wanted ...Type) Type {
	const usual = `{"type":"`
	if len(line) > len(usual) && string(line[:len(usual)]) == usual {
		return named(line[len(usual):], wanted)
	}
	if rest, ok := cutToken(line, "{"); ok {
		if rest, ok = cutToken(rest, `"type"`); ok {
			return typeAfterKey(rest, wanted)
		}
	}
	if !mentions(line, wanted) {
		return ""
	}
	var head map[string]json.RawMessage
	if json.Unmarshal(line, &head) != nil {
		return ""
	}
	return typeValue(head["type"], wanted)
}

func mentions(line []byte, wanted []Type) bool {
	// The search skips ahead by its first byte, and in JSON a y is far rarer than a quote.
	keyEnd := []byte(`ype"`)
	for found := true; found; {
		if _, line, found = bytes.Cut(line, keyEnd); found && typeAfterKey(line, wanted) != "" {
			return true
		}
	}
	return false
}

func typeAfterKey(rest []byte, wanted []Type) Type {
	rest, ok := cutToken(rest, ":")
	if !ok {
		return ""
	}
	return typeValue(rest, wanted)
}

func typeValue(value []byte, wanted []Type) Type {
	value, ok := cutToken(value, `"`)
	if !ok {
		return ""
	}
	return named(value, wanted)
}

// named returns the wanted type that text begins with, before a closing quote.
func named(text []byte, wanted []Type) Type {
	for _, t := range wanted {
		if len(text) > len(t) && text[len(t)] == '"' && string(text[:len(t)]) == string(t) {
			return t
		}
	}
	return ""
}

func cutToken(b []byte, token string) ([]byte, bool) {
	for len(b) > 0 && (b[0] == ' ' || b[0] == '\t') {
		b = b[1:]
	}
	if len(b) < len(token) || string(b[:len(token)]) != token {
		return nil, false
	}
	return b[len(token):], true
}
