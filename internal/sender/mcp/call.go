package mcp

import (
	"encoding/json"
	"slices"
)

// protocolVersion is a date, so versions compare as text.
type protocolVersion string

const (
	// From firstStateless on there is no initialize, and each call names its version.
	firstStateless protocolVersion = "2026-07-28"
	lastStateful   protocolVersion = "2025-11-25"
)

func versions() []protocolVersion {
	return []protocolVersion{firstStateless, lastStateful, "2025-06-18", "2025-03-26", "2024-11-05"}
}

// negotiate returns the version with which initialize is answered.
func negotiate(asked protocolVersion) protocolVersion {
	if asked < firstStateless && slices.Contains(versions(), asked) {
		return asked
	}
	return lastStateful
}

// call is a call of any method, with the parameters that one of ours reads.
type call struct {
	id     callID
	method string
	// hasParams says that parameters were given, and badParams why they did not all fit.
	hasParams bool
	badParams error

	Meta struct {
		Version       protocolVersion  `json:"io.modelcontextprotocol/protocolVersion"`
		Capabilities  *struct{}        `json:"io.modelcontextprotocol/clientCapabilities"`
		ProgressToken *json.RawMessage `json:"progressToken"`
	} `json:"_meta"`
	Version       protocolVersion `json:"protocolVersion"`
	Name          string          `json:"name"`
	Arguments     json.RawMessage `json:"arguments"`
	Cursor        string          `json:"cursor"`
	URI           string          `json:"uri"`
	Notifications *subscriptions  `json:"notifications"`
}

func decodeCall(m message) call {
	c := call{id: m.ID, method: *m.Method, hasParams: m.Params != nil && string(m.Params) != "null"}
	if c.hasParams {
		c.badParams = json.Unmarshal(m.Params, &c)
	}
	return c
}

func (c call) isStateless() bool { return c.Meta.Version >= firstStateless }

// checkParams leaves alone a method that we do not have, whose parameters can have any shape.
func (c call) checkParams() *rpcError {
	switch c.method {
	case methodInitialize, methodSetLevel, "tools/call", "subscriptions/listen", "prompts/get", "resources/read":
		if !c.hasParams {
			return errorf(codeInvalidRequest, "%s needs params", c.method)
		}
	case methodDiscover, methodPing, "tools/list", "prompts/list", "resources/list", "resources/templates/list":
	default:
		return nil
	}
	if c.badParams != nil {
		return errorf(codeInvalidParams, "bad params for %s: %v", c.method, c.badParams)
	}
	return nil
}
