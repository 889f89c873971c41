package spool

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/wire"
	"github.com/agenttui/agenttui/model"
)

func FuzzAFileIsTakenOrCountedOnce(f *testing.F) {
	ask := &model.Ask{Content: model.Content{Tool: "Bash", Command: "make"}, Payload: []byte(`{"a":1}`)}
	for _, entry := range []Entry{note(1), {Delivery: &Delivery{Request: "r1", Nonce: "n"}}, {Report: &wire.Report{Event: model.Event{Ask: ask}}}} {
		entry.Secret, entry.Chain = "s1", []model.Process{{PID: 7}}
		seed, err := json.Marshal(entry)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(seed)
	}
	folder := home.At(f.TempDir())
	f.Fuzz(func(t *testing.T, file []byte) {
		l := start(t, folder, "s1")
		must(t, os.WriteFile(filepath.Join(folder.Spool(), "1"+entrySuffix), file, 0o600))
		l.Drain()
		if !l.Drain() || len(l.entries)+l.invalid != 1 {
			t.Fatalf("%d entries came, and %d were counted", len(l.entries), l.invalid)
		}
		for _, entry := range l.entries {
			if entry.Secret != "s1" || len(entry.Chain) == 0 {
				t.Fatalf("%+v was taken", entry)
			}
		}
	})
}
