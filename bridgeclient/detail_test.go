package bridgeclient

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/model"
)

func TestADetailIsReadWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	want := model.Detail{
		ID: "r1", Content: model.Content{Tool: "Write", Command: "<b>"}, Diff: "+x\n", DiffNote: "new file",
		Warnings: []string{"outside the project"}, Payload: []byte(`{"a":1}`),
	}
	reply, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	reply = append([]byte(`{"later":{"field":[1]},`), reply[1:]...)
	got, err := decodeDetail(bytes.NewReader(reply))
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
	for length := range reply {
		if _, err := decodeDetail(bytes.NewReader(reply[:length])); err == nil {
			t.Errorf("%s passed for a whole reply", reply[:length])
		}
	}
}
