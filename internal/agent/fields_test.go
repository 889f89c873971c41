package agent_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

func TestFieldsShowEveryArgumentAndNoJSON(t *testing.T) {
	t.Parallel()
	input := `{"z":1e3,"shown":{"x":1},"a":{"shown":[true,{"b":null}]},"none":[],"body":"{\"k\":\"v\"}"}`
	want := "[{z 1e3} {a.shown[0] true} {a.shown[1].b (none)} {none (empty)} {body.k v}]"
	if got := fmt.Sprint(agent.Fields([]byte(input), "shown")); got != want {
		t.Errorf("fields are %s, want %s", got, want)
	}
}

func TestFingerprint(t *testing.T) {
	t.Parallel()
	base := agent.Fingerprint("Bash", []byte(`{"a":1,"b":2,"note":"x"}`), "note")
	if agent.Fingerprint("Bash", []byte(`{ "b": 2, "a": 1 }`), "note") != base {
		t.Error("order, spacing or an ignored key changes the fingerprint")
	}
	if agent.Fingerprint("Bash", []byte(`{"a":2,"b":1}`)) == base || agent.Fingerprint("Read", []byte(`{"a":1,"b":2}`)) == base {
		t.Error("another call has the same fingerprint")
	}
}

func FuzzFields(f *testing.F) {
	for _, seed := range []string{`{"a":[1,{"b":"{\"c\":2}"}]}`, `"text"`, `{"a":`, `[[[]]]`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		for _, field := range agent.Fields(input) {
			if field.Label == "" || (model.IsEnvelope(field.Value) && json.Valid([]byte(field.Value))) {
				t.Errorf("%q gives the field %+v", input, field)
			}
		}
	})
}
