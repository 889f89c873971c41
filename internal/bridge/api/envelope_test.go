package api

import (
	"testing"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

func FuzzAgentStateEnvelope(f *testing.F) {
	for _, seed := range []string{
		`{"event":"approval_request","request_id":"1","tool":"Bash","prompt_b64":"bWFrZSBidWlsZA=="}`,
		`{"event":"approval_request","request_id":"1","tool":"","prompt_b64":"eyJzZXNzaW9uX2lkIjoicWEzIn0="}`,
		`{"event":"approval_request","request_id":"1","tool":"Read","prompt_b64":"eyJwYXRoIjoieCJ9"}`,
		`{"event":"done","prompt_b64":"!"}`, `{"pid":"1"}`, `[`, ``,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		var state bridgeclient.AgentState
		if err := decodeObject(body, &state); err != nil {
			if codeOf(err) != bridgeclient.CodeBadRequest {
				t.Errorf("the refusal is %v", err)
			}
			return
		}
		if ask := stateEvent(state, body).Ask; ask != nil {
			content := ask.Content
			if model.IsEnvelope(content.Summary()) || model.IsEnvelope(content.Text) || model.IsEnvelope(content.Command) {
				t.Errorf("an envelope would be drawn: %+v", content)
			}
			if err := decodeObject(ask.Payload, &state); err != nil {
				t.Errorf("the payload for Show details is spoiled: %v", err)
			}
		}
	})
}
