package agents_test

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/internal/agent/codex"
	"github.com/agenttui/agenttui/model"
)

func TestCodexSamplesAndRepliesFitItsSchemas(t *testing.T) {
	t.Parallel()
	schemas := scene.Shared(t, "protocols/codex-schemas")
	validate := func(event, direction string, document []byte) error {
		file := strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(event, "-$0")) + ".command." + direction + ".schema.json"
		schema, err := jsonschema.NewCompiler().Compile(filepath.Join(schemas, file))
		must(t, err)
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(document))
		must(t, err)
		return schema.Validate(value)
	}
	if validate("PermissionRequest", "output", []byte(`{"always":true}`)) == nil {
		t.Fatal("the schema accepts an unknown key, so it proves nothing")
	}

	for _, s := range samplesOf(t, "codex") {
		if s.Name == "future" || strings.HasPrefix(s.Name, "newer:") { // than the schemas
			continue
		}
		var payload struct {
			Event string `json:"hook_event_name"`
		}
		must(t, json.Unmarshal(s.Payload, &payload))
		if err := validate(payload.Event, "input", s.Payload); err != nil {
			t.Errorf("%s: %v", s.Name, err)
		}
		for _, ending := range []model.Ending{{Outcome: model.Approved, Grants: []int{0}}, {Outcome: model.Denied, Reason: "no", Stop: true}} {
			if s.isHeld() {
				must(t, validate(payload.Event, "output", codex.Adapter{}.Reply(s.call(), ending)))
			}
		}
	}
}
