package pane

import (
	"os"
	"slices"
	"testing"

	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// FuzzSavedBindings shows that whatever is read from the journal survives being saved again.
func FuzzSavedBindings(f *testing.F) {
	self, err := proc.Read(os.Getpid())
	if err != nil {
		f.Fatal(err)
	}
	var seed bindings
	seed.add(binding{
		Session: model.SessionKey{Agent: "claude", ID: "x"},
		place:   place{paneRef: paneRef{Socket: "/tmp/s", Started: 1, Pane: "%1"}, Source: model.SourcePin, Owner: self.Process},
	})
	f.Add(seed.encode())
	f.Add([]byte(`{"version":1,"bindings":[null,{"pane":"-t"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second bindings
		if first.load(data) != nil && len(first.list) > 0 {
			t.Fatal("bindings were kept from data that was refused")
		}
		if err := second.load(first.encode()); err != nil || !slices.Equal(first.list, second.list) {
			t.Fatalf("%+v came back as %+v, error %v", first.list, second.list, err)
		}
	})
}
