package mcp

import (
	"encoding/json"

	"github.com/agenttui/agenttui/internal/sys/version"
)

const capabilities = `{"logging": {}, "tools": {"listChanged": true}}`

type program struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

func identity() program { return program{"agenttui", version.String()} }

// stamp is what the stateless protocol adds to every result.
type stamp struct {
	Type string     `json:"resultType,omitempty"`
	Meta resultMeta `json:"_meta,omitzero"`
}

type resultMeta struct {
	Server       program `json:"io.modelcontextprotocol/serverInfo,omitzero"`
	Subscription callID  `json:"io.modelcontextprotocol/subscriptionId,omitzero"`
}

func (c call) stamp() stamp {
	if !c.isStateless() {
		return stamp{}
	}
	return stamp{"complete", resultMeta{Server: identity()}}
}

// cacheable begins a result that says how long a client may keep it.
type cacheable struct {
	stamp
	Milliseconds int    `json:"ttlMs"`
	Scope        string `json:"cacheScope"`
}

func (c call) cacheable() cacheable { return cacheable{c.stamp(), 0, "public"} }

type greeting struct {
	Version      protocolVersion `json:"protocolVersion"`
	Capabilities json.RawMessage `json:"capabilities"`
	Server       program         `json:"serverInfo"`
}

type discovery struct {
	cacheable
	Versions     []protocolVersion `json:"supportedVersions"`
	Capabilities json.RawMessage   `json:"capabilities"`
}

type versionMismatch struct {
	Supported []protocolVersion `json:"supported"`
	Requested protocolVersion   `json:"requested"`
}

// listing has the one list that was asked for.
type listing struct {
	cacheable
	Tools     []json.RawMessage `json:"tools,omitzero"`
	Prompts   []struct{}        `json:"prompts,omitzero"`
	Resources []struct{}        `json:"resources,omitzero"`
	Templates []struct{}        `json:"resourceTemplates,omitzero"`
}

type resource struct {
	URI string `json:"uri"`
}

type toolResult struct {
	stamp
	Content []textBlock `json:"content"`
	IsError bool        `json:"isError,omitempty"`
}

type textBlock struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type progress struct {
	Token   json.RawMessage `json:"progressToken"`
	Step    int             `json:"progress"`
	Message string          `json:"message"`
}

// subscriptions has the only one that we offer.
type subscriptions struct {
	ToolsChanged bool `json:"toolsListChanged,omitempty"`
}

type acknowledgement struct {
	Meta          resultMeta    `json:"_meta"`
	Notifications subscriptions `json:"notifications"`
}
